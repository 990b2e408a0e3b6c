/* Finds what one profile's names and stacks are in another, and adds those that are new. */
#ifndef PROWL_MODEL_MATCH_H
#define PROWL_MODEL_MATCH_H

#include "model/builder.h"

/* Each is indexed by the ids of the profile that is added. */
typedef struct {
    StringId *strings;
    ModuleId *modules;
    FunctionId *functions;
    StackId *stacks;
    ThreadId *threads;
    TypeId *types;
} Matches;

Matches matches_find(Builder *into, const Profile *from);
void matches_free(Matches *matches);

#endif
