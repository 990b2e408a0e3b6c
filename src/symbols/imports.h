/* The functions that a module calls in others, through the slots of its GOT. */
#ifndef PROWL_SYMBOLS_IMPORTS_H
#define PROWL_SYMBOLS_IMPORTS_H

#include "symbols/address_space.h"

/* Enters each slot whose calls are worth counting. */
void imports_find(const ElfFile *file, Map *slots);

typedef struct {
    Location location;
    const char *name; /* of its aliases, the one that was called; lives as long as the modules */
} Import;

/* The function that the call or jump at `site` leads to; it lies at `site` if that is not known. */
Import imports_resolve(Modules *modules, const AddressSpace *space, Location site);

#endif
