#include "record/perf/unwind.h"

/* More than fit in a copy of the stack; it ends the loop that a corrupt one can describe. */
enum { MOST_FRAMES = 4096 };

static Step step(Location location, StackCopy stack, Registers *registers)
{
    CodeModule *module = location.module;

    if (module->file) {
        Step outcome =
            step_by_rule(&module->rules, module->file, location.address, stack, registers);

        if (outcome != STEP_NO_RULE)
            return outcome;
        /* The dynamic loader's entry has no tables, but the ABI marks it as outermost this way. */
        if (registers->value[REGISTER_FP] == 0)
            return STEP_OUTERMOST;
    }
    return step_by_frame_pointer(stack, registers);
}

bool unwind(const AddressSpace *space, Modules *modules, Registers registers, Slice stack,
            Trace *trace)
{
    StackCopy copy = { registers.value[REGISTER_SP], stack };
    Step outcome = STEP_INTERRUPTED;

    for (size_t depth = 0; depth < MOST_FRAMES; depth++) {
        uint64_t address = registers.value[REGISTER_PC] - (outcome == STEP_CALLER);
        Location location = space_locate(space, modules, address);

        if (!location.module)
            return false;
        array_push(trace, location);
        outcome = step(location, copy, &registers);
        if (outcome == STEP_OUTERMOST || outcome == STEP_FAILED)
            break;
    }
    return outcome == STEP_OUTERMOST;
}
