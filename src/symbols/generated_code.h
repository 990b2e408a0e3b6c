/*
 * The code that one process has generated. Compilers reuse addresses, so each body has a lifetime,
 * and an address is named by what was there at the time.
 */
#ifndef PROWL_SYMBOLS_GENERATED_CODE_H
#define PROWL_SYMBOLS_GENERATED_CODE_H

#include "util/arena.h"
#include "util/hash.h"
#include "util/memory.h"

typedef struct {
    uint64_t start, end;
    int64_t since, until; /* `until` is 0 unless it is known to have been unloaded */
    const char *symbol;
} CodeBody;

/* All zeros is empty. */
typedef struct {
    ARRAY(CodeBody) bodies;
    Map by_page; /* 1 + an index into `links` */
    ARRAY(struct BodyLink) links;
    Arena text;
} GeneratedCode;

void generated_free(GeneratedCode *code);

/* Copies the name. Bodies may come late, and in any order. */
void generated_add(GeneratedCode *code, uint64_t start, uint64_t size, int64_t since, Slice symbol);

/*
 * The newest body that was there at the time, or else the first to be told of afterwards. NULL if
 * there is neither. The pointer holds until the next body is added.
 */
CodeBody *generated_find(const GeneratedCode *code, uint64_t address, int64_t time);

#endif
