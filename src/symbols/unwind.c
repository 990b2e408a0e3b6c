#include "symbols/unwind.h"

#include "symbols/namer.h"

/* More than fit in a copy of the stack; it ends the loop that a corrupt one can describe. */
enum { MOST_FRAMES = 4096 };

typedef struct {
    const AddressSpace *space;
    Modules *modules;
    StackCopy stack;
    Registers registers;
    Step last_step;
} Unwinding;

/* A library's _init has no tables, and is often caught in the page fault at its first byte. */
static bool step_if_just_called(Unwinding *state)
{
    Registers caller = state->registers;

    if (state->last_step != STEP_INTERRUPTED ||
        step_past(state->stack, &caller, 0) == STEP_FAILED ||
        !space_locate(state->space, state->modules, caller.value[REGISTER_PC]).module)
        return false;
    state->registers = caller;
    return true;
}

static Step step_as_told(Unwinding *state, const CodeNamer *namer, uint64_t address)
{
    FrameShape shape = namer->shape(namer->context, address, state->last_step == STEP_INTERRUPTED);

    if (shape.kind == SHAPE_FIXED)
        return step_past(state->stack, &state->registers, shape.size);
    if (shape.kind == SHAPE_REPLACED)
        return step_over_replaced(state->stack, &state->registers);
    /* Between the bodies lie stubs, which only jump. */
    if (shape.kind == SHAPE_UNKNOWN && step_if_just_called(state))
        return STEP_CALLER;
    return step_by_frame_pointer(state->stack, &state->registers);
}

static Step step(Unwinding *state, Location location)
{
    CodeModule *module = location.module;

    if (module->namer)
        return step_as_told(state, module->namer, location.address);
    if (module->file) {
        Step outcome = step_by_rule(&module->rules, module->file, location.address, state->stack,
                                    &state->registers);

        if (outcome != STEP_NO_RULE)
            return outcome;
        if (step_if_just_called(state))
            return STEP_CALLER;
        /* The dynamic loader's entry has none either, but the ABI marks it as outermost. */
        if (state->registers.value[REGISTER_FP] == 0)
            return STEP_OUTERMOST;
    }
    return step_by_frame_pointer(state->stack, &state->registers);
}

bool unwind(const AddressSpace *space, Modules *modules, Registers registers, Slice stack,
            Backtrace *trace)
{
    Unwinding state = {
        space, modules, { registers.value[REGISTER_SP], stack }, registers, STEP_INTERRUPTED
    };

    for (size_t depth = 0; depth < MOST_FRAMES; depth++) {
        uint64_t address = state.registers.value[REGISTER_PC] - (state.last_step == STEP_CALLER);
        Location location = space_locate(space, modules, address);

        if (!location.module)
            return false;
        array_push(trace, location);
        state.last_step = step(&state, location);
        if (state.last_step == STEP_OUTERMOST || state.last_step == STEP_FAILED)
            break;
    }
    return state.last_step == STEP_OUTERMOST;
}
