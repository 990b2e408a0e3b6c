#include "analysis/view/caveats.h"

#include "analysis/view/parked.h"
#include "analysis/view/sampling.h"
#include "analysis/view/view_steps.h"
#include "model/ending.h"
#include "util/facts.h"

enum {
    OF_SAMPLES = 1 << ROLE_COST,
    OF_CALLS = 1 << ROLE_TIMED | 1 << ROLE_CALLS,
    OF_MEMORY = 1 << ROLE_BYTES | 1 << ROLE_OBJECTS,
};

/* Readers and recorders know best what their figures lack, and leave that as facts. */
static const struct {
    const char *fact;
    unsigned roles;
    const char *lead_in; /* where the fact is no sentence */
} caveats[] = {
    { FACT_NO_SAMPLE_STACKS, OF_SAMPLES, NULL },
    { FACT_NO_ALLOCATION_STACKS, OF_MEMORY, NULL },
    { FACT_SAMPLED_CALLERS, OF_MEMORY, NULL },
    { FACT_CUT_STACKS, OF_SAMPLES | OF_MEMORY, NULL },
    { FACT_UNTRACED_CODE, OF_CALLS, NULL },
    { FACT_PROBE_COST, 1 << ROLE_TIMED, "The probes take" },
};

static void note_narrowing(Tree *tree, const View *view, int metric)
{
    const SingleCall *call = &view->call;
    const Profile *whole = view->unnarrowed->profile;
    const Scale time = { whole->clock_unit, 0 };
    const FigureStyle style = { .ascii = true };

    if (!call_tells(whole, call, metric))
        tree_add_note(
            tree, tree_keep_text(
                      tree, "Not tied to the %s: all that %s did in its time, in slices of %s%s.",
                      call->request ? "request" : "call",
                      call->kept || call->traced ? "its thread" : "any thread",
                      figure_amount(whole->slice_width, time, style).text,
                      view->options.compare ? ", against as much of the rest" : ""));
    else if (call->kept && call->kept->is_cut)
        tree_add_note(tree, "The call had too many stacks, so some count as their callers.");
    else if (call->traced && whole->shortest_span > 1)
        tree_add_note(tree, tree_keep_text(tree, "Calls under %s count as their callers.",
                                           figure_amount(whole->shortest_span, time, style).text));
}

/* Time without a processor is the machine's doing, and a wait for a child repeats the child's. */
static void note_waiting(Tree *tree, const View *view)
{
    StateTimes times = view_state_times(view);
    int64_t running = times.in[THREAD_RUNNING], waiting = 0;

    times.in[THREAD_RUNNING] = times.in[THREAD_RUNNABLE] = times.in[THREAD_AWAITS_CHILD] = 0;
    /* While some thread works, a wait of no known kind is most likely for that thread. */
    if (running > view_logged_time(view, SIDE_AFTER) / 4)
        times.in[THREAD_IN_OTHER_WAIT] = 0;
    for (int state = 0; state < THREAD_STATES; state++)
        waiting = add_capped(waiting, times.in[state]);
    if (waiting > running)
        tree_add_note(
            tree,
            tree_keep_text(
                tree, "Mostly waiting: %s, most in %s. The metric wall shows where.",
                figure_amount(waiting, (Scale){ UNIT_NS, 0 }, (FigureStyle){ .ascii = true }).text,
                activity_frame((ThreadActivity)main_state(&times))));
}

static void note_lengths(Tree *tree, const View *view)
{
    const Scale time = { UNIT_NS, 0 };
    const FigureStyle style = { .ascii = true };

    tree_add_note(
        tree, tree_keep_text(tree, "The sides lasted %s and %s; --per-second compares rates.",
                             figure_amount(view_logged_time(view, SIDE_BEFORE), time, style).text,
                             figure_amount(view_logged_time(view, SIDE_AFTER), time, style).text));
}

void add_caveats(Tree *tree, const View *view, int metric)
{
    const Profile *profile = view->profile;
    unsigned role = metric == NO_METRIC ? 0 : 1U << profile->metrics[metric].role;

    if (metric != NO_METRIC && metric == profile_find_metric(profile, metric_info(METRIC_CPU).name))
        note_waiting(tree, view);
    if (view->unnarrowed)
        note_narrowing(tree, view, metric);
    for (size_t i = 0; i < LENGTH(caveats); i++) {
        const char *fact = caveats[i].roles & role ? profile_fact(profile, caveats[i].fact) : NULL;

        if (fact && caveats[i].lead_in)
            fact = tree_keep_text(tree, "%s %s.", caveats[i].lead_in, fact);
        tree_add_note(tree, fact);
    }
    if (view_wants_rates(view))
        note_lengths(tree, view);
    if (tree->is_sampled)
        tree_add_note(tree, "A change within its margin may be chance.");
    else if (tree->margin_column)
        tree_add_note(tree, "~ marks an estimate.");
}

void warn_of_ending(View *view)
{
    ProgramEnding ending = view->profile->ending;

    if (ending_is_crash(ending))
        view_warn(view, "the program %s, so this is not a whole run", ending_words(ending).text);
    else if (view->options.compare && ending.kind == ENDING_EXITED && ending.code)
        view_warn(view, "the program %s", ending_words(ending).text);
}
