/*
 * A profile as the user chose to see it: selected, flattened and transformed. A view borrows the
 * profile, which must not change while the view lives; trees borrow the view and die first.
 * After any change, make a new view: it takes time in step with the stacks and samples.
 */
#ifndef PROWL_ANALYSIS_VIEW_VIEW_H
#define PROWL_ANALYSIS_VIEW_VIEW_H

#include "analysis/view/shape.h"
#include "analysis/view/transform.h"

/* All zeros is the default. A view borrows the strings and transforms only while it is made. */
typedef struct {
    const char *metric; /* by name */
    bool system, idle, raw_names;

    const char *thread;  /* a name, a unique part of one, or a thread id */
    ThreadId thread_id;  /* just this one */
    const char *process; /* likewise a name or a pid */
    uint16_t period;
    bool ranged;
    bool in_seconds;  /* the range was given so, and means nothing on another clock */
    int64_t from, to; /* since the profile's start; slices that begin in [from, to) count */

    size_t call;         /* narrows to this one of the slowest, from 1, */
    const char *call_of; /* among those of this name; or else */
    uint64_t call_key;   /* to this one, and then the range of time lies within it */

    bool compare;             /* with the samples marked as baseline or the usual call, or else: */
    uint16_t baseline_period; /* with this period */
    bool shares;              /* compare each side's percentages, */
    bool per_second;          /* or its rates */

    Transforms transforms;
} ViewOptions;

static inline bool is_comparison(const ViewOptions *options)
{
    return options->compare || options->baseline_period;
}

static inline bool is_narrowed(const ViewOptions *options)
{
    return options->call || options->call_key;
}

/* One call or request. What it points to is in the profile. */
typedef struct {
    Span span;
    const KeptCall *kept; /* its tree; or that is made of */
    const Span *traced;   /* this and the spans within it; or else only its time is known */
    const Event *request;
} SingleCall;

typedef enum { SIDE_AFTER, SIDE_BEFORE, SIDE_NONE } Side;

typedef struct ProgramStacks ProgramStacks;

typedef struct View {
    const Profile *profile; /* if it is narrowed, one that holds just that call */
    const Profile *given;   /* to view_new, and so the one that outlasts the view */
    ViewOptions options;    /* without its strings and transforms */
    int metric;             /* NO_METRIC if the profile has none */
    bool metric_was_named;
    bool flattened;
    bool no_user_code; /* so it is not flattened, though that was asked for */
    bool inverted;
    bool reshaped;          /* some transform changed the stacks */
    bool drops_stacks;      /* by focusing on functions, or dropping them */
    bool unmatched;         /* some pattern matched nothing */
    uint16_t period_before; /* selected in a baseline file; 0 if it lacks the one asked for */
    double threshold;

    int64_t wholes[SIDE_NONE]; /* the metric's total on each side */
    int64_t total;             /* the first of those */
    int64_t idle;              /* left out, and not part of `total` */
    int64_t unfocused;         /* the total before focus and drop */
    StringList warnings;       /* about the options, such as a pattern that matches nothing */

    ARRAY(Label) labels; /* by FunctionId, and then a few more */
    Shape shape;
    Move *stacks;            /* by StackId */
    bool *threads;           /* by ThreadId: selected */
    bool *types;             /* by TypeId: selected */
    struct CostTable *costs; /* by PlaceId */
    PlaceId *allocators;     /* likewise: the nearest user function, if flattened */
    /* The samples whose durations count at a place, as a chain of 1 + their indices. */
    uint32_t *first_timed; /* by PlaceId */
    uint32_t *next_timed;  /* by sample */
    Profile *reshaped_profile;
    Profile *narrowed_profile;
    ProgramStacks *programs; /* holds the profile, if it is grouped by process */
    struct View *unnarrowed; /* only selects */
    SingleCall call;
    Arena arena;
} View;

/* NULL if the options name something that the profile lacks; the message lists what it has. */
View *view_new(const Profile *profile, const ViewOptions *options, Error *err);
void view_free(View *view);

/* For its profile and what it selects, and nothing else. */
static inline const View *view_unnarrowed(const View *view)
{
    return view->unnarrowed ? view->unnarrowed : view;
}

/* Whether the call's own tree has the metric, which otherwise goes by the call's time. */
bool call_tells(const Profile *profile, const SingleCall *call, int metric);

void view_warn(View *view, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* The profile's warnings and then the view's; NULL after the last. */
const char *view_warning(const View *view, size_t index);

static inline const Label *view_label(const View *view, PlaceId place)
{
    return &view->labels.items[view->shape.places.items[place].label];
}

/* NULL if there is none. */
const Label *view_label_by_key(const View *view, uint64_t key);

/* SIDE_NONE if it is not selected; else SIDE_AFTER, unless it is a comparison's baseline. */
Side view_side(const View *view, const Sample *sample);

/* Whether it is part of the view's total: selected, no baseline, and not dropped by a transform. */
static inline bool view_counts(const View *view, const Sample *sample)
{
    return view->stacks[sample->stack].place && view_side(view, sample) == SIDE_AFTER;
}

/* A sample's value of the view's metric. Calls are no cost, so a hidden frame's are 0. */
int64_t view_value(const View *view, size_t sample);
Scale view_scale(const View *view);
const char *view_metric_name(const View *view);

/* Whether any sample, of whatever metric, is selected and not dropped. */
bool view_counts_anything(const View *view);

/* False if the view compares two files, and one of them lacks that metric. */
bool view_can_compare(const View *view, int metric, Error *err);

/* Makes a tree that was not built from costs leave out what the view's threshold hides. */
Tree *view_apply_threshold(const View *view, Tree *tree);

/* Whether something that happened then is within the selected threads, period and time. */
bool view_selects(const View *view, ThreadId thread, uint16_t period, int64_t time);
bool view_selects_moment(const View *view, uint16_t period, int64_t time);
bool view_selects_all_threads(const View *view);

/* The same for a baseline file, which is narrowed as far as it has such periods and times. */
bool view_selects_baseline(const View *view, uint16_t period, int64_t time);

/* Where an allocation made at `stack` is charged: when flattened, the nearest user function. */
PlaceId view_allocator(const View *view, StackId stack);

/* Makes the view's plain profile. False if that needs too much memory, as an inverted one can. */
bool view_make_profile(View *view, Error *err);

/*
 * The view as a plain profile with all its metrics, for exports, once it is made. It belongs to the
 * view, and is the view's own profile if nothing narrows or reshapes that. A baseline is left out.
 */
static inline const Profile *view_profile(const View *view)
{
    return view->reshaped_profile ? view->reshaped_profile : view->profile;
}

/* A thread's name, else its id, after its process where there are several. Replaces `out`. */
const char *thread_title(const Profile *profile, ThreadId id, Text *out);

#endif
