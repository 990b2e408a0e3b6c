/* Turns method pointers into frames, and backtraces into stacks. */
#ifndef PROWL_IMPORT_MLPD_METHODS_H
#define PROWL_IMPORT_MLPD_METHODS_H

#include "import/mlpd/classes.h"
#include "util/hash.h"

/* Set the first three fields and zero the rest. */
typedef struct {
    Builder *builder;
    Classes *classes;
    unsigned most_frames;
    Map names, frames;                /* by pointer */
    Map functions;                    /* by name */
    Map stacks;                       /* by a backtrace's hash */
    ARRAY(FunctionId) without_module; /* their classes are yet to come */
    bool saw_cut_stack;
    size_t nameless; /* methods that were used, and not yet named */
} Methods;

/* Returns the name. */
StringId methods_define(Methods *methods, uint64_t pointer, Slice name);
FrameId methods_frame(Methods *methods, uint64_t pointer);

/* The stack of a record's backtrace; 0 if that is empty. */
StackId methods_stack(Methods *methods, const Batch *batch, const MlpdRecord *record);

/* Adds a frame of prowl's own making, which flattening drops. */
StackId methods_remark(Methods *methods, StackId parent, Slice text);

/* Gives functions the modules that have become known since they were made. */
void methods_place(Methods *methods);
void methods_finish(Methods *methods);

#endif
