/* Asks the runtime about modules, methods and classes. Names are as its events have them. */
#ifndef PROWL_RECORD_DOTNET_AGENT_METADATA_H
#define PROWL_RECORD_DOTNET_AGENT_METADATA_H

#include "record/dotnet/agent/runtime.h"
#include "record/spool/agent/tallies.h"

/* Whatever does not fit is cut off. */
typedef struct {
    char text[LONGEST_CLASS_NAME];
    size_t length;
} MetadataName;

/* Each of these appends. */
void name_add_module(MetadataName *name, ModuleId module);
void name_add_class(MetadataName *name, ClassId class);

/* The compiler turns an async method or an iterator into a stub, and a class whose MoveNext has the
 * code. */
typedef enum {
    METHOD_ORDINARY,
    METHOD_ASYNC_STUB,
    METHOD_ASYNC_BODY,
    METHOD_ITERATOR_STUB,
    METHOD_ITERATOR_BODY,
    METHOD_SCAFFOLD, /* the rest of such a class */
} MethodKind;

typedef struct {
    MethodKind kind;
    uint64_t family; /* the same for an iterator's stub and its body */
} MethodNature;

MethodNature describe_method(ModuleId module, MetadataToken method, MetadataName *name);

#endif
