#include "record/agent/unwind/unwind.h"

#include <errno.h>
#include <signal.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "record/agent/track.h"
#include "util/memory.h"

#ifdef __x86_64__

enum { PAGE_SHIFT = 12, KERNEL_SIGSET_BYTES = 8, NO_SUCH_OPERATION = -1 };

UnwindFrame unwind_from_signal(const ucontext_t *context)
{
    const greg_t *registers = context->uc_mcontext.gregs;

    return (UnwindFrame){ (uintptr_t)registers[REG_RIP], (uintptr_t)registers[REG_RSP],
                          (uintptr_t)registers[REG_RBP], context };
}

/* Asking for the frame's address gives this function a frame pointer, and so a known layout. */
__attribute__((noinline)) UnwindFrame unwind_from_here(void)
{
    const uintptr_t *frame = __builtin_frame_address(0);

    return (UnwindFrame){ frame[1] - 1, (uintptr_t)&frame[2], frame[0], NULL };
}

void unwind_to_context(const UnwindFrame *frame, ucontext_t *context)
{
    greg_t *registers = context->uc_mcontext.gregs;

    context->uc_mcontext = frame->context ? frame->context->uc_mcontext : (mcontext_t){ 0 };
    registers[REG_RIP] = (greg_t)frame->address;
    registers[REG_RSP] = (greg_t)frame->sp;
    registers[REG_RBP] = (greg_t)frame->fp;
}

/* The kernel reads the signal set before it looks at the operation, and reports a bad address. */
static bool kernel_can_read(uintptr_t address)
{
    int programs_errno = errno;

    syscall(SYS_rt_sigprocmask, NO_SUCH_OPERATION, address, NULL, KERNEL_SIGSET_BYTES);

    bool readable = errno == EINVAL;
    errno = programs_errno;
    return readable;
}

static inline bool read_word(Unwinder *unwinder, uintptr_t address, uintptr_t *word)
{
    uintptr_t page = address >> PAGE_SHIFT, *known = &unwinder->readable_pages[page % UNWIND_PAGES];

    if (UNLIKELY(!page || address % sizeof *word || (*known != page && !kernel_can_read(address))))
        return false;
    *known = page;
    *word = *(const uintptr_t *)address;
    return true;
}

bool unwind_read(Unwinder *unwinder, uintptr_t address, uintptr_t *word)
{
    return read_word(unwinder, address, word);
}

static inline bool read_register(const UnwindFrame *frame, uint8_t number, uintptr_t *value)
{
    static const uint8_t places[] = { REG_RAX, REG_RDX, REG_RCX, REG_RBX, REG_RSI, REG_RDI,
                                      REG_RBP, REG_RSP, REG_R8,  REG_R9,  REG_R10, REG_R11,
                                      REG_R12, REG_R13, REG_R14, REG_R15 };

    if (LIKELY(number == REGISTER_SP || number == REGISTER_FP))
        *value = number == REGISTER_SP ? frame->sp : frame->fp;
    else if (frame->context && number < LENGTH(places))
        *value = (uintptr_t)frame->context->uc_mcontext.gregs[places[number]];
    else
        return false;
    return true;
}

static uintptr_t displaced(uintptr_t address, int32_t offset)
{
    return address + (uintptr_t)(intptr_t)offset;
}

static inline bool find_base(Unwinder *unwinder, const UnwindFrame *frame, const CfiRule *rule,
                             uintptr_t *base)
{
    if (!read_register(frame, rule->base_register, base))
        return false;
    *base = displaced(*base, rule->base_offset);
    if (UNLIKELY(rule->base == BASE_STORED)) {
        if (!read_word(unwinder, *base, base))
            return false;
        *base = displaced(*base, rule->addend);
    }
    return *base > frame->sp;
}

static inline UnwindStep step_to_caller(Unwinder *unwinder, UnwindFrame *frame, const CfiRule *rule)
{
    uintptr_t base, returns_to, fp = frame->fp;

    if (!find_base(unwinder, frame, rule, &base) ||
        !read_word(unwinder, base - sizeof base, &returns_to))
        return STEP_UNKNOWN;
    if (rule->fp != FP_UNCHANGED &&
        !read_word(unwinder, displaced(rule->fp == FP_FROM_BASE ? base : fp, rule->fp_offset), &fp))
        return STEP_UNKNOWN;
    if (!returns_to)
        return STEP_OUTERMOST;
    *frame = (UnwindFrame){ returns_to - 1, base, fp, NULL };
    return STEP_CALLER;
}

static UnwindStep step_over_signal(Unwinder *unwinder, UnwindFrame *frame)
{
    uintptr_t first = frame->sp + offsetof(ucontext_t, uc_mcontext), word;

    if (!read_word(unwinder, first, &word) ||
        !read_word(unwinder, first + REG_RIP * sizeof(greg_t), &word))
        return STEP_UNKNOWN;
    *frame = unwind_from_signal((const ucontext_t *)frame->sp);
    return STEP_CALLER;
}

/* A new generation means that code was unloaded. */
static inline const CfiRule *find_rule(Unwinder *unwinder, uintptr_t address)
{
    struct CachedRule *cached = &unwinder->rules[(address ^ address >> 12) % UNWIND_RULES];
    uint32_t generation = atomic_load_explicit(&current_generation, memory_order_relaxed);

    if (UNLIKELY(cached->address != address || cached->generation != generation))
        *cached = (struct CachedRule){ address, cfi_rule(address), generation };
    return &cached->rule;
}

UnwindStep unwind_step(Unwinder *unwinder, UnwindFrame *frame)
{
    const CfiRule *rule = find_rule(unwinder, frame->address);

    if (LIKELY(rule->base == BASE_OFFSET || rule->base == BASE_STORED))
        return step_to_caller(unwinder, frame, rule);
    if (rule->base == BASE_SIGNAL)
        return step_over_signal(unwinder, frame);
    return rule->base == BASE_OUTERMOST ? STEP_OUTERMOST : STEP_UNKNOWN;
}

UnwindStep unwind_by_frame_pointer(Unwinder *unwinder, UnwindFrame *frame, uintptr_t *hidden)
{
    enum { LARGEST_FRAME = 2048 };
    uintptr_t fp = frame->fp, callers, returns_to, word;

    *hidden = 0;
    if (fp < frame->sp || !read_word(unwinder, fp, &callers) ||
        !read_word(unwinder, fp + sizeof fp, &returns_to) || !returns_to)
        return STEP_UNKNOWN;
    *frame = (UnwindFrame){ returns_to - 1, fp + 2 * sizeof fp, callers, NULL };
    for (uintptr_t at = frame->sp;
         at < MIN(callers, fp + LARGEST_FRAME) && !*hidden && read_word(unwinder, at, &word);
         at += sizeof at)
        if (word == callers)
            read_word(unwinder, at + sizeof at, hidden);
    return STEP_CALLER;
}

#else

bool unwind_read(Unwinder *unwinder, uintptr_t address, uintptr_t *word)
{
    (void)unwinder, (void)address, (void)word;
    return false;
}

UnwindFrame unwind_from_signal(const ucontext_t *context)
{
    return (UnwindFrame){ .context = context };
}

UnwindFrame unwind_from_here(void)
{
    return (UnwindFrame){ .address = (uintptr_t)__builtin_return_address(0) - 1 };
}

void unwind_to_context(const UnwindFrame *frame, ucontext_t *context)
{
    *context = frame->context ? *frame->context : (ucontext_t){ 0 };
}

UnwindStep unwind_step(Unwinder *unwinder, UnwindFrame *frame)
{
    (void)unwinder;
    (void)frame;
    return STEP_UNKNOWN;
}

UnwindStep unwind_by_frame_pointer(Unwinder *unwinder, UnwindFrame *frame, uintptr_t *hidden)
{
    *hidden = 0;
    return unwind_step(unwinder, frame);
}

#endif
