/* The options of views and exports as a set, so that each view can say which of them it obeys. */
#ifndef PROWL_ANALYSIS_VIEW_CHOICES_H
#define PROWL_ANALYSIS_VIEW_CHOICES_H

#include "analysis/view/view.h"

/* `system`, `idle` and `raw-names` only ask that nothing be hidden, so every view obeys them. */
typedef enum {
    CHOICE_METRIC = 1 << 0,
    CHOICE_THREAD = 1 << 1,
    CHOICE_PROCESS = 1 << 2,
    CHOICE_TIME = 1 << 3,
    CHOICE_PERIOD = 1 << 4,
    CHOICE_FOCUS = 1 << 5,
    CHOICE_DROP = 1 << 6,
    CHOICE_MERGE = 1 << 7,
    CHOICE_COLLAPSE = 1 << 8,
    CHOICE_GROUP = 1 << 9,
    CHOICE_AS_SYSTEM = 1 << 10,
    CHOICE_AS_MINE = 1 << 11,
    CHOICE_INVERT = 1 << 12,
    CHOICE_THRESHOLD = 1 << 13,
    CHOICE_CALL = 1 << 14,
    CHOICE_SHARES = 1 << 15,
    CHOICE_BASELINE_FILE = 1 << 16,
    CHOICE_OF = 1 << 17,
    CHOICE_SNAPSHOT = 1 << 18,
    CHOICE_SINCE = 1 << 19,
    CHOICE_BASELINE_PERIOD = 1 << 20,
    CHOICE_PER_SECOND = 1 << 21,

    CHOICES_OF_THREADS = CHOICE_THREAD | CHOICE_PROCESS,
    CHOICES_OF_MOMENTS = CHOICE_TIME | CHOICE_PERIOD,
    CHOICES_OF_STACKS = CHOICE_FOCUS | CHOICE_DROP,
    CHOICES_OF_OWNERS = CHOICE_AS_SYSTEM | CHOICE_AS_MINE,
    CHOICES_OF_FRAMES = CHOICE_MERGE | CHOICE_COLLAPSE | CHOICE_GROUP | CHOICES_OF_OWNERS,
    CHOICES_OF_BASELINES = CHOICE_BASELINE_FILE | CHOICE_BASELINE_PERIOD,
    CHOICES_OF_VIEWS = CHOICE_SHARES - 1, /* all before that */
} Choice;

typedef uint32_t Choices;

Choice transform_choice(TransformKind kind);

/* Those that differ from the defaults. */
Choices choices_made(const ViewOptions *options);

/* The first of a set that is not empty, as the command line spells it. */
const char *choice_name(Choices choices);

#endif
