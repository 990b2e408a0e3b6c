#include "record/preload/agent/calls/apply_plan.h"

#include <link.h>
#include <string.h>
#include <sys/mman.h>

#include "record/preload/agent/calls/stub_frames.h"
#include "record/preload/agent/calls/thunks.h"

#ifdef __x86_64__

enum { PAGE_BYTES = 4096 };
#define SEARCH_STEP (UINT64_C(1) << 20)
#define REACH ((uint64_t)INT32_MAX - SEARCH_STEP)

static void *map_at(uintptr_t address, size_t size)
{
    void *got = mmap((void *)address, size, PROT_READ | PROT_WRITE,
                     MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED_NOREPLACE, -1, 0);

    if (got != MAP_FAILED && got != (void *)address)
        munmap(got, size);
    return got == (void *)address ? got : NULL;
}

/* Below if it can, and else as far above as it may, since the heap grows upward from a program. */
static void *map_near(uintptr_t start, uintptr_t end, size_t size)
{
    void *got = NULL;

    for (uintptr_t at = (start - size) & -(uintptr_t)PAGE_BYTES;
         !got && at >= SEARCH_STEP && at < start && end - at < REACH; at -= SEARCH_STEP)
        got = map_at(at, size);
    for (uintptr_t at = (start + REACH - size) & -SEARCH_STEP; !got && at > end; at -= SEARCH_STEP)
        got = map_at(at, size);
    return got;
}

static void add_to_distance(uint8_t *field, uintptr_t change)
{
    uint32_t distance;

    memcpy(&distance, field, sizeof distance);
    distance += (uint32_t)change;
    memcpy(field, &distance, sizeof distance);
}

/* It stays executable throughout, for the sake of whatever shares its pages. */
static bool allow_writing(uintptr_t start, uintptr_t end, bool allowed)
{
    start &= -(uintptr_t)PAGE_BYTES;
    return mprotect((void *)start, end - start,
                    PROT_READ | PROT_EXEC | (allowed ? PROT_WRITE : 0)) == 0;
}

static bool has_shadow_stack(void)
{
    uint64_t pointer = 0;

    __asm__ volatile("rdsspq %0" : "+r"(pointer));
    return pointer != 0;
}

static bool fits_code(const PlanHead *plan, uintptr_t bias)
{
    const PlanPatch *patches = (const PlanPatch *)(plan + 1);

    for (uint32_t i = 0; i < plan->patch_count; i++)
        if (memcmp((void *)(bias + patches[i].address), patches[i].before, patches[i].length) != 0)
            return false;
    return true;
}

static bool make_stubs(const PlanHead *plan, uintptr_t bias, uint8_t *stubs)
{
    const PlanFixup *fixups =
        (const PlanFixup *)((const PlanPatch *)(plan + 1) + plan->patch_count);

    memcpy(stubs, fixups + plan->fixup_count, plan->stub_bytes);
    memcpy(stubs, thunks, sizeof thunks);
    for (uint32_t i = 0; i < plan->fixup_count; i++)
        add_to_distance(stubs + fixups[i], bias - (uintptr_t)stubs);
    return mprotect(stubs, plan->stub_bytes, PROT_READ | PROT_EXEC) == 0;
}

static void write_patches(const PlanHead *plan, uintptr_t bias, uintptr_t stubs)
{
    for (uint32_t i = 0; i < plan->patch_count; i++) {
        PlanPatch patch = ((const PlanPatch *)(plan + 1))[i];

        if (patch.leads_to_stub)
            add_to_distance(patch.after + patch.length - sizeof(uint32_t), stubs - bias);
        /* Byte by byte, since memcpy may be the module's own. */
        for (uint8_t byte = 0; byte < patch.length; byte++)
            ((volatile uint8_t *)(bias + patch.address))[byte] = patch.after[byte];
    }
}

const char *patch_module(const PlanHead *plan, size_t size, uintptr_t bias, Region *stubs)
{
    uintptr_t start = bias + plan->code_start, end = bias + plan->code_end;

    if (has_shadow_stack())
        return "the program has a shadow stack";
    if (size != sizeof *plan + plan->patch_count * sizeof(PlanPatch) +
                    plan->fixup_count * sizeof(PlanFixup) + plan->stub_bytes ||
        !fits_code(plan, bias))
        return "its code is not that of its file";
    *stubs = (Region){ map_near(bias + plan->image_start, bias + plan->image_end, plan->stub_bytes),
                       plan->stub_bytes };
    if (!stubs->data)
        return "there is no room near it";
    if (!make_stubs(plan, bias, stubs->data) || !stub_frames_add(plan, bias, stubs->data) ||
        !allow_writing(start, end, true)) {
        stub_frames_remove(stubs->data);
        munmap(stubs->data, stubs->size);
        stubs->data = NULL;
        return "this process may not change its code";
    }
    thunks_prepare(plan->wide_states);
    write_patches(plan, bias, (uintptr_t)stubs->data);
    allow_writing(start, end, false);
    return NULL;
}

/* It is a ret, perhaps after an endbr64, and the rest of its sixteen bytes are padding. */
bool patch_loader(void (*hook)(void))
{
    enum { RET = 0xc3, ROOM = 16 };
    static const char endbr[] = "\xf3\x0f\x1e\xfa",
                      in_nops[] = "\x0f\x1f\x2e\x40\x44\x66\x80\x84\x90";
    uint8_t jump[] = { 0x48, 0xb8, 0, 0, 0, 0, 0, 0, 0, 0, 0xff, 0xe0 }; /* through rax */
    uint8_t *start = (uint8_t *)_r_debug.r_brk, *code = start;

    if (!start || (uintptr_t)start % ROOM != 0)
        return false;
    code += memcmp(code, endbr, strlen(endbr)) == 0 ? strlen(endbr) : 0;
    for (const uint8_t *at = code + 1; at < start + ROOM; at++)
        if (!memchr(in_nops, *at, sizeof in_nops))
            return false;
    if (*code != RET || !allow_writing((uintptr_t)start, (uintptr_t)start + ROOM, true))
        return false;
    memcpy(jump + 2, (const void *)&hook, sizeof hook);
    for (size_t i = sizeof jump; i-- > 0;)
        ((volatile uint8_t *)code)[i] = jump[i];
    allow_writing((uintptr_t)start, (uintptr_t)start + ROOM, false);
    return true;
}

#else

const char *patch_module(const PlanHead *plan, size_t size, uintptr_t bias, Region *stubs)
{
    (void)plan, (void)size, (void)bias, (void)stubs;
    return "only x86-64 code can be patched";
}

bool patch_loader(void (*hook)(void))
{
    (void)hook;
    return true;
}

#endif
