#include "symbols/unwind.h"

#include "symbols/lost_pointer.h"
#include "symbols/namer.h"

/* It ends the loop that a corrupt stack can describe. */
enum { MOST_FRAMES = 1 << 15 };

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

    if (shape.kind != SHAPE_FIXED && lacks_frame_pointer(&state->registers))
        find_pointer_above(state, shape.size);
    if (shape.saves_pointer)
        restore_frame_pointer(state->stack, &state->registers, shape.saved_at);
    if (shape.kind == SHAPE_FIXED)
        return step_past(state->stack, &state->registers, shape.size);
    if (shape.kind == SHAPE_REPLACED)
        return step_over_replaced(state->stack, &state->registers);
    /* Between the bodies lie stubs, which only jump. */
    if (shape.kind == SHAPE_UNKNOWN && step_if_just_called(state))
        return STEP_CALLER;
    return step_by_frame_pointer(state->stack, &state->registers);
}

static Step step_in_file(Unwinding *state, Location location)
{
    return step_by_rule(&location.module->rules, location.module->file, location.address,
                        state->stack, &state->registers);
}

static Step step(Unwinding *state, Location location)
{
    CodeModule *module = location.module;

    if (module->namer)
        return step_as_told(state, module->namer, location.address);

    GoFrame go = go_table_frame(&module->go, location.address);

    if (go.is_known)
        return go.is_outermost ? STEP_OUTERMOST
                               : step_past(state->stack, &state->registers, go.size);
    if (module->file) {
        Step outcome = step_in_file(state, location);

        if ((outcome == STEP_FAILED || outcome == STEP_NO_RULE) &&
            lacks_frame_pointer(&state->registers) && find_pointer_in_file(state, location))
            outcome = step_in_file(state, location);
        if (outcome != STEP_NO_RULE)
            return outcome;
        if (step_if_just_called(state))
            return STEP_CALLER;
        /* The dynamic loader's entry has none either, but the ABI marks it as outermost. */
        if (state->registers.value[REGISTER_FP] == 0 && !lacks_frame_pointer(&state->registers))
            return STEP_OUTERMOST;
    }
    return step_by_frame_pointer(state->stack, &state->registers);
}

Unwinding unwind_begin(const AddressSpace *space, Modules *modules, Registers registers,
                       Slice stack)
{
    return (Unwinding){
        space, modules, { registers.value[REGISTER_SP], stack }, registers, STEP_INTERRUPTED
    };
}

bool unwind(Unwinding *state, Backtrace *trace, FramePositions *positions)
{
    for (size_t depth = 0; depth < MOST_FRAMES; depth++) {
        uint64_t address = state->registers.value[REGISTER_PC] - (state->last_step == STEP_CALLER);
        Location location = space_locate(state->space, state->modules, address);

        if (!location.module)
            return false;
        array_push(trace, location);
        if (positions)
            array_push(positions, state->registers.value[REGISTER_SP]);

        Step outcome = step(state, location);

        if (outcome == STEP_OUTERMOST || outcome == STEP_FAILED)
            return outcome == STEP_OUTERMOST;
        state->last_step = outcome;
    }
    return false;
}
