/* Names the native code that a log knows only by address. */
#ifndef PROWL_IMPORT_PROWL_ADDRESSES_H
#define PROWL_IMPORT_PROWL_ADDRESSES_H

#include "model/builder.h"

typedef struct {
    ModuleId module;
    StringId build_id;
    uint64_t address;
    bool is_entry;
} CodeAddress;

typedef struct Addresses Addresses;

Addresses *addresses_new(Builder *builder);
void addresses_free(Addresses *addresses);

/* `parent` with the frames at that address on top. */
StackId addresses_stack(Addresses *addresses, StackId parent, CodeAddress code);

#endif
