/* What the wrappers of allocators share. */
#ifndef PROWL_RECORD_PRELOAD_AGENT_ALLOC_ALLOCATIONS_H
#define PROWL_RECORD_PRELOAD_AGENT_ALLOC_ALLOCATIONS_H

#include <stddef.h>
#include <stdint.h>

/* Around the call of an allocator that may itself call malloc. The second returns the block. */
void allocation_begin(void);
void *allocation_end(void *block, size_t size);

/* Before a block is freed. It does no harm to say so twice. */
void allocation_release(const void *block);

/* A longjmp is about to take the stack pointer there. */
void allocations_before_jump(uintptr_t position);

/* Warns if the program has a malloc of its own, which no library can stand in front of. */
void allocations_check(void);

#endif
