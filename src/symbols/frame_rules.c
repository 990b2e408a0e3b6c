#include "symbols/frame_rules.h"

#include <dwarf.h>

enum { MOST_OPERANDS = 8, FRAME_ADDRESS = UINT8_MAX };

/* A step of a DWARF expression, with its many spellings reduced to one each. */
typedef struct RuleOp {
    uint8_t code;   /* DW_OP_..., or 0, which ends an expression */
    uint8_t target; /* the register that the expression gives, or FRAME_ADDRESS */
    uint8_t source; /* for DW_OP_bregx */
    uint64_t number;
} RuleOp;

/* The expression for the frame's address, then one for each register that changes. */
typedef struct FrameRule {
    uint32_t first_op, op_count;
    uint8_t return_register;
    Step outcome;
} FrameRule;

void frame_rules_free(FrameRules *rules)
{
    map_free(&rules->by_address);
    array_free(&rules->rules);
    array_free(&rules->ops);
}

static RuleOp register_plus(uint64_t source, uint64_t offset)
{
    return (RuleOp){ .code = source < REGISTER_COUNT ? DW_OP_bregx : DW_OP_nop,
                     .source = (uint8_t)source,
                     .number = offset };
}

static RuleOp simplify(const Dwarf_Op *op)
{
    if (op->atom == DW_OP_bregx)
        return register_plus(op->number, op->number2);
    if (op->atom == DW_OP_regx)
        return register_plus(op->number, 0);
    if (op->atom >= DW_OP_breg0 && op->atom <= DW_OP_breg31)
        return register_plus(op->atom - (uint64_t)DW_OP_breg0, op->number);
    if (op->atom >= DW_OP_lit0 && op->atom <= DW_OP_lit31)
        return (RuleOp){ .code = DW_OP_constu, .number = op->atom - (uint64_t)DW_OP_lit0 };
    if (op->atom >= DW_OP_const1u && op->atom <= DW_OP_consts)
        return (RuleOp){ .code = DW_OP_constu, .number = op->number };
    return (RuleOp){ .code = op->atom, .number = op->number };
}

/* libdw gives where a register was saved, unless the last operation says that it is the value. */
static void add_expression(FrameRules *rules, uint8_t target, const Dwarf_Op *ops, size_t count)
{
    uint8_t last = ops[count - 1].atom;

    for (size_t i = 0; i < count; i++)
        if (ops[i].atom != DW_OP_stack_value)
            array_push(&rules->ops, simplify(&ops[i]));
    if (target != FRAME_ADDRESS && last != DW_OP_stack_value && last != DW_OP_regx)
        array_push(&rules->ops, (RuleOp){ .code = DW_OP_deref });
    array_push(&rules->ops, (RuleOp){ .target = target });
}

static FrameRule compile(FrameRules *rules, Dwarf_Frame *frame)
{
    FrameRule rule = { .first_op = (uint32_t)rules->ops.count, .outcome = STEP_NO_RULE };
    bool is_signal = false;
    int returns = dwarf_frame_info(frame, NULL, NULL, &is_signal);
    Dwarf_Op room[3], *ops;
    size_t count;

    if (returns < 0 || returns >= REGISTER_COUNT || dwarf_frame_cfa(frame, &ops, &count) != 0 ||
        count == 0)
        return rule;
    rule.return_register = (uint8_t)returns;
    rule.outcome = is_signal ? STEP_INTERRUPTED : STEP_CALLER;
    add_expression(rules, FRAME_ADDRESS, ops, count);
    for (int i = 0; i < REGISTER_COUNT; i++) {
        if (dwarf_frame_register(frame, i, room, &ops, &count) != 0)
            continue;
        if (count > 0)
            add_expression(rules, (uint8_t)i, ops, count);
        else if (ops && i == returns) /* undefined, as opposed to unchanged */
            rule.outcome = STEP_OUTERMOST;
    }
    rule.op_count = (uint32_t)rules->ops.count - rule.first_op;
    return rule;
}

static const FrameRule *rule_at(FrameRules *rules, ElfFile *file, uint64_t address)
{
    uint32_t number = map_get(&rules->by_address, address);

    if (number == 0) {
        Dwarf_Frame *frame = elf_file_frame(file, address);
        FrameRule rule = frame ? compile(rules, frame) : (FrameRule){ .outcome = STEP_NO_RULE };

        free(frame);
        array_push(&rules->rules, rule);
        number = (uint32_t)rules->rules.count;
        map_put(&rules->by_address, address, number);
    }
    return &rules->rules.items[number - 1];
}

static bool read_word(StackCopy stack, uint64_t address, uint64_t *word)
{
    Slice rest = slice_tail(stack.bytes, address - stack.start);

    if (rest.length < sizeof *word)
        return false;
    memcpy(word, rest.data, sizeof *word);
    return true;
}

typedef struct {
    const Registers *registers;
    StackCopy stack;
    uint64_t frame_address;
    uint64_t operands[MOST_OPERANDS];
    size_t depth;
} RuleMachine;

static bool push(RuleMachine *machine, uint64_t value)
{
    if (machine->depth == MOST_OPERANDS)
        return false;
    machine->operands[machine->depth++] = value;
    return true;
}

/* What compilers, linkers and OpenSSL's assembly use in unwind tables. */
static bool combine(uint8_t code, uint64_t *left, uint64_t right)
{
    switch (code) {
    case DW_OP_plus:
        *left += right;
        return true;
    case DW_OP_minus:
        *left -= right;
        return true;
    case DW_OP_mul:
        *left *= right;
        return true;
    case DW_OP_and:
        *left &= right;
        return true;
    case DW_OP_shl:
        *left <<= right & 63;
        return true;
    case DW_OP_ge:
        *left = (int64_t)*left >= (int64_t)right;
        return true;
    default:
        return code == DW_OP_drop;
    }
}

static bool execute(RuleMachine *machine, const RuleOp *op)
{
    uint64_t *top = machine->depth ? &machine->operands[machine->depth - 1] : NULL;

    switch (op->code) {
    case DW_OP_call_frame_cfa:
        return push(machine, machine->frame_address);
    case DW_OP_bregx:
        return !(machine->registers->unknown & REGISTER_BIT(op->source)) &&
               push(machine, machine->registers->value[op->source] + op->number);
    case DW_OP_constu:
        return push(machine, op->number);
    case DW_OP_deref:
        return top && read_word(machine->stack, *top, top);
    case DW_OP_plus_uconst:
        return top && combine(DW_OP_plus, top, op->number);
    default:
        return machine->depth-- >= 2 && combine(op->code, top - 1, *top);
    }
}

/* Moves `*op` to the mark that ends the expression. */
static bool evaluate(RuleMachine *machine, const RuleOp **op, uint64_t *result)
{
    bool sound = true;

    for (machine->depth = 0; (*op)->code != 0; ++*op)
        sound = sound && execute(machine, *op);
    if (!sound || machine->depth == 0)
        return false;
    *result = machine->operands[machine->depth - 1];
    return true;
}

Step step_by_rule(FrameRules *rules, ElfFile *file, uint64_t address, StackCopy stack,
                  Registers *registers)
{
    const FrameRule *rule = rule_at(rules, file, address);

    if (rule->outcome == STEP_NO_RULE || rule->outcome == STEP_OUTERMOST)
        return rule->outcome;

    const RuleOp *op = &rules->ops.items[rule->first_op], *end = op + rule->op_count;
    RuleMachine machine = { .registers = registers, .stack = stack };
    Registers caller = *registers;

    if (!evaluate(&machine, &op, &machine.frame_address))
        return STEP_FAILED;
    caller.value[REGISTER_SP] = machine.frame_address;
    while (++op < end) {
        uint64_t value;

        /* Tables still place a register that an epilogue has popped, above the copied bytes. */
        if (evaluate(&machine, &op, &value)) {
            caller.value[op->target] = value;
            caller.unknown &= ~REGISTER_BIT(op->target);
        } else if (op->target == rule->return_register) {
            return STEP_FAILED;
        }
    }
    caller.value[REGISTER_PC] = caller.value[rule->return_register];
    *registers = caller;
    return caller.value[REGISTER_PC] ? rule->outcome : STEP_OUTERMOST;
}

Step step_by_frame_pointer(StackCopy stack, Registers *registers)
{
    uint64_t *value = registers->value, frame = value[REGISTER_FP], outer;

    if (lacks_frame_pointer(registers) || frame < value[REGISTER_SP] ||
        !read_word(stack, frame, &outer) ||
        !read_word(stack, frame + sizeof frame, &value[REGISTER_PC]))
        return STEP_FAILED;
    value[REGISTER_FP] = outer;
    value[REGISTER_SP] = frame + 2 * sizeof frame;
    return STEP_CALLER;
}

Step step_past(StackCopy stack, Registers *registers, uint32_t pushed)
{
    if (!read_word(stack, registers->value[REGISTER_SP] + pushed, &registers->value[REGISTER_PC]))
        return STEP_FAILED;
    registers->value[REGISTER_SP] += pushed + sizeof(uint64_t);
    return STEP_CALLER;
}

void restore_frame_pointer(StackCopy stack, Registers *registers, uint32_t offset)
{
    if (read_word(stack, registers->value[REGISTER_SP] + offset, &registers->value[REGISTER_FP]))
        registers->unknown &= ~REGISTER_BIT(REGISTER_FP);
}

Step step_over_replaced(StackCopy stack, Registers *registers)
{
    uint64_t *value = registers->value, callers, word;

    if (!read_word(stack, value[REGISTER_FP], &callers))
        return STEP_FAILED;
    for (uint64_t at = value[REGISTER_FP] + sizeof at; at < callers && read_word(stack, at, &word);
         at += sizeof at) {
        if (word == callers) {
            value[REGISTER_FP] = at;
            break;
        }
    }
    return step_by_frame_pointer(stack, registers);
}
