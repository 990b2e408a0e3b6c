#include "record/mono/agent/overflow.h"

#include <unwind.h>

_Atomic(const void *) overflow_callers[OVERFLOW_PLACES];

#ifdef __x86_64__

enum { NEAR_STACK_BYTES = 16 << 10, MOST_CALLBACK_FRAMES = 2 };

static struct sigaction monos_handler;

static bool is_in_caller_of_callbacks(uintptr_t address)
{
    for (size_t i = 0; i < OVERFLOW_PLACES; i++)
        if (overflow_callers[i] &&
            cfi_function_start((uintptr_t)overflow_callers[i]) == cfi_function_start(address))
            return true;
    return false;
}

typedef struct {
    const greg_t *faulted;
    greg_t managed[NGREG];
    size_t frames; /* from the faulting one on */
    bool has_left_mono, is_found;
} Climb;

/* The compiler's unwinder, since it restores every register that a caller counts on. */
static _Unwind_Reason_Code climb_frame(struct _Unwind_Context *frame, void *context)
{
    static const int saved[][2] = { { 3, REG_RBX },  { 6, REG_RBP },  { 12, REG_R12 },
                                    { 13, REG_R13 }, { 14, REG_R14 }, { 15, REG_R15 } };
    Climb *climb = context;
    uintptr_t address = _Unwind_GetIP(frame);

    if (climb->has_left_mono) {
        for (size_t i = 0; i < sizeof saved / sizeof *saved; i++)
            climb->managed[saved[i][1]] = (greg_t)_Unwind_GetGR(frame, saved[i][0]);
        climb->managed[REG_RIP] = (greg_t)address - 1;
        climb->managed[REG_RSP] = (greg_t)_Unwind_GetCFA(frame);
        climb->is_found = true;
        return _URC_END_OF_STACK;
    }
    if (climb->frames == 0 && address != (uintptr_t)climb->faulted[REG_RIP])
        return _URC_NO_REASON;
    climb->has_left_mono = is_in_caller_of_callbacks(address);
    return climb->has_left_mono || ++climb->frames < MOST_CALLBACK_FRAMES ? _URC_NO_REASON
                                                                          : _URC_END_OF_STACK;
}

static void on_fault(int signal, siginfo_t *info, void *context)
{
    greg_t *registers = ((ucontext_t *)context)->uc_mcontext.gregs;
    uintptr_t address = (uintptr_t)registers[REG_RIP];
    uintptr_t depth = (uintptr_t)registers[REG_RSP] - (uintptr_t)info->si_addr;

    if (depth + NEAR_STACK_BYTES < 2 * NEAR_STACK_BYTES &&
        (cfi_module(address) == cfi_module((uintptr_t)on_fault) ||
         is_in_caller_of_callbacks(address))) {
        Climb climb = { .faulted = registers };

        memcpy(climb.managed, registers, sizeof climb.managed);
        _Unwind_Backtrace(climb_frame, &climb);
        if (climb.is_found)
            memcpy(registers, climb.managed, sizeof climb.managed);
    }
    monos_handler.sa_sigaction(signal, info, context);
}

void overflow_install(void)
{
    if (sigaction(SIGSEGV, NULL, &monos_handler) != 0 || !(monos_handler.sa_flags & SA_SIGINFO))
        return;

    struct sigaction own = monos_handler;

    own.sa_sigaction = on_fault;
    sigaction(SIGSEGV, &own, NULL);
}

#else

void overflow_install(void)
{
}

#endif
