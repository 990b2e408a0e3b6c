#include "import/perf/chain.h"

#include "import/perf/syntax.h"
#include "util/limits.h"

/* Lines differ by address, so there can be far more of them than there are functions. */
enum { MOST_REMEMBERED_BYTES = 32 << 20 };

/* A symbol that perf could not find is still the kernel's in the top half of a 64-bit space. */
static Language language_at(uint64_t address, Slice module)
{
    return module.length == 0 && address >> 48 == 0xffff ? LANGUAGE_KERNEL : LANGUAGE_UNKNOWN;
}

static uint32_t learn_line(Chains *chains, Slice text)
{
    PerfFrame frame;

    if (!parse_perf_frame(text, &frame))
        return 0;

    ChainLine line = { .text = text, .address = frame.address, .frame.inlined = frame.inlined };
    if (frame.inlined && frame.module.length == 0 && frame.symbol.length)
        line.inlined = builder_string(chains->out, frame.symbol);
    else
        line.frame.function = builder_function(
            chains->out, (FunctionInfo){ .symbol = frame.symbol,
                                         .module = builder_module(chains->out, frame.module),
                                         .language = language_at(frame.address, frame.module) });
    array_push(&chains->lines, line);
    return (uint32_t)chains->lines.count;
}

static ChainLine *line_of(const Chains *chains, uint32_t number)
{
    return &chains->lines.items[number - 1];
}

bool chain_add(Chains *chains, Slice line)
{
    /* One frame too many is enough for the builder to refuse the stack. */
    if (chains->chain.count > LIMIT_STACK_FRAMES)
        return true;

    DictionaryEntry *known = dictionary_entry(&chains->numbers, line);
    if (!known->value && builder_ok(chains->out, NULL))
        known->value = learn_line(chains, known->key);
    if (!known->value)
        return false;
    if (chains->chain.count)
        line_of(chains, *array_last(&chains->chain))->next = known->value;
    array_push(&chains->chain, known->value);
    return true;
}

void chain_place(Chains *chains, Slice file, uint32_t line, bool inlined)
{
    const Profile *profile = builder_profile(chains->out);
    ChainLine *last = chains->chain.count ? line_of(chains, *array_last(&chains->chain)) : NULL;

    if (!last || last->frame.line == line)
        return;
    if (inlined && !last->inlined && !profile->functions.items[last->frame.function].module)
        last->inlined = profile->functions.items[last->frame.function].symbol;
    last->frame.file = builder_string(chains->out, file);
    last->frame.line = line;
    last->frame.inlined |= inlined;
    last->stack = 0;
}

void chain_follow(Chains *chains, Source *in)
{
    uint32_t number = *array_last(&chains->chain);

    while ((number = line_of(chains, number)->next) && chains->chain.count <= LIMIT_STACK_FRAMES &&
           source_take_line(in, line_of(chains, number)->text))
        array_push(&chains->chain, number);
}

/* An inlined function lies in the module of the function with which it shares its address. */
static FunctionId inlined_function(Builder *out, const ChainLine *line, const ChainLine *caller)
{
    const Profile *profile = builder_profile(out);
    FunctionInfo info = { .symbol = profile->strings.items[line->inlined] };

    if (caller && caller->address == line->address)
        info.module = profile->functions.items[stack_function(profile, caller->stack)].module;
    return builder_function(out, info);
}

StackId chain_finish(Chains *chains)
{
    const ChainLine *caller = NULL;
    StackId stack = 0;

    while (chains->chain.count) {
        ChainLine *line = line_of(chains, chains->chain.items[--chains->chain.count]);

        if (!line->stack || line->parent != stack) {
            if (line->inlined)
                line->frame.function = inlined_function(chains->out, line, caller);
            line->stack =
                builder_stack(chains->out, stack, builder_frame(chains->out, line->frame));
            line->parent = stack;
        }
        stack = line->stack;
        caller = line;
    }
    if (dictionary_bytes(&chains->numbers) > MOST_REMEMBERED_BYTES)
        chains_free(chains);
    return stack;
}

void chains_free(Chains *chains)
{
    dictionary_free(&chains->numbers);
    array_free(&chains->lines);
    array_free(&chains->chain);
}
