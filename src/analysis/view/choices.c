#include "analysis/view/choices.h"

Choice transform_choice(TransformKind kind)
{
    static const Choice choices[] = {
        [TRANSFORM_FOCUS] = CHOICE_FOCUS,         [TRANSFORM_SUBTREE] = CHOICE_FOCUS,
        [TRANSFORM_MERGE] = CHOICE_MERGE,         [TRANSFORM_DROP] = CHOICE_DROP,
        [TRANSFORM_INVERT] = CHOICE_INVERT,       [TRANSFORM_COLLAPSE] = CHOICE_COLLAPSE,
        [TRANSFORM_BY_MODULE] = CHOICE_GROUP,     [TRANSFORM_BY_CLASS] = CHOICE_GROUP,
        [TRANSFORM_THRESHOLD] = CHOICE_THRESHOLD, [TRANSFORM_SYSTEM] = CHOICE_AS_SYSTEM,
        [TRANSFORM_MINE] = CHOICE_AS_MINE,        [TRANSFORM_BY_PROCESS] = CHOICE_GROUP,
    };

    return choices[kind];
}

Choices choices_made(const ViewOptions *options)
{
    Choices made = (options->metric ? CHOICE_METRIC : 0U) |
                   (options->thread || options->thread_id ? CHOICE_THREAD : 0U) |
                   (options->process ? CHOICE_PROCESS : 0U) | (options->ranged ? CHOICE_TIME : 0U) |
                   (options->period ? CHOICE_PERIOD : 0U) | (options->shares ? CHOICE_SHARES : 0U) |
                   (options->per_second ? CHOICE_PER_SECOND : 0U) |
                   (is_narrowed(options) ? CHOICE_CALL : 0U) |
                   (options->compare ? CHOICE_BASELINE_FILE : 0U) |
                   (options->baseline_period ? CHOICE_BASELINE_PERIOD : 0U);

    for (size_t i = 0; i < options->transforms.count; i++)
        made |= transform_choice(options->transforms.items[i].kind);
    return made;
}

const char *choice_name(Choices choices)
{
    static const char *const names[] = {
        "--metric",          "--thread",     "--process", "--time",      "--period",
        "--focus",           "--drop",       "--merge",   "--collapse",  "--group",
        "--as-system",       "--as-mine",    "--invert",  "--threshold", "--call",
        "--shares",          "a baseline",   "--of",      "--snapshot",  "--since",
        "--baseline-period", "--per-second",
    };

    return names[__builtin_ctz(choices)];
}
