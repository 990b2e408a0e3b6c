/* Findings about the functions that have the view's cost. */
#include "analysis/costs/trees.h"
#include "analysis/findings/rules.h"
#include "analysis/view/cost.h"
#include "analysis/view/sampling.h"
#include "model/classify.h"

#define HOT 0.10 /* of the whole */
#define NEARLY_ALL 0.80
#define MOSTLY 0.60 /* of one function's cost */
#define UNNAMED_PART 0.20

enum { MOST_HOT_FUNCTIONS = 3, FEWEST_SAMPLES = 20 };

static bool has_telling_costs(const View *view)
{
    double sample = sample_weight(view, SIDE_AFTER);

    return view->total > 0 && (double)view->total >= FEWEST_SAMPLES * sample;
}

static int64_t *self_costs(const View *view)
{
    int64_t *tally = new_tally(view);

    for (PlaceId place = 1; place < view->shape.places.count; place++)
        tally_add(view, tally, view->shape.places.items[place].label,
                  cost_at(view->costs, place).self[SIDE_AFTER]);
    return tally;
}

/* Such as [lock], [system] and a module that stands for its unnamed code. */
static bool is_placeholder(const Label *label)
{
    return label->name[0] == '[' && slice_ends(slice_of(label->name), "]");
}

/* Whose self cost other rules explain, or none can. */
static bool is_no_culprit(const Label *label)
{
    return is_placeholder(label) || is_collector(slice_of(label->name)) ||
           strcmp(label->name, "(program)") == 0 ||
           (label->system && is_unnamed(slice_of(label->name)));
}

/* The function of the user's that most of a function's own cost comes from, or NULL. */
static const Label *main_caller(const View *view, LabelId callee)
{
    const ShapePlace *places = view->shape.places.items;
    PlaceId *callers = xcalloc(view->shape.places.count, sizeof *callers);
    int64_t *tally = new_tally(view), whole = 0;

    for (PlaceId place = 1; place < view->shape.places.count; place++) {
        PlaceId above = callers[places[place].parent];
        bool is_callee = places[place].label == callee;

        callers[place] =
            is_callee || (view->flattened && view_label(view, place)->system) ? above : place;
        whole += is_callee ? cost_at(view->costs, place).self[SIDE_AFTER] : 0;
        if (is_callee && above)
            tally_add(view, tally, places[above].label,
                      cost_at(view->costs, place).self[SIDE_AFTER]);
    }

    LabelId caller = tally_largest(view, tally);
    bool is_main = part_of(tally[caller], whole) >= MOSTLY;
    free(callers);
    free(tally);
    return is_main && !is_placeholder(&view->labels.items[caller]) ? &view->labels.items[caller]
                                                                   : NULL;
}

/* Whether most of a function's own cost is that of system nodes hidden beneath it. */
static bool hides_cost(const View *view, LabelId label, int64_t self)
{
    int64_t hidden = 0;

    for (size_t i = 0; view->flattened && i < view->profile->samples.count; i++) {
        const Sample *sample = &view->profile->samples.items[i];
        Move move = view->stacks[sample->stack];

        if (move.place && !move.own && view->shape.places.items[move.place].label == label &&
            view_side(view, sample) == SIDE_AFTER)
            hidden += view_value(view, i);
    }
    return part_of(hidden, self) >= MOSTLY;
}

static const char *verb_for(const View *view)
{
    switch (view->profile->metrics[view->metric].role) {
    case ROLE_BYTES:
    case ROLE_OBJECTS:
        return "is allocated in";
    case ROLE_CALLS:
        return "of the calls are to";
    default:
        return "is in";
    }
}

static void report_hot(Inquiry *inquiry, LabelId id, int64_t self)
{
    const View *view = inquiry->view;
    const Label *label = &view->labels.items[id], *caller = main_caller(view, id);
    Finding finding = { .weight = part_of(self, view->total) * inquiry->cost_weight,
                        .evidence = caller ? SEE_CALLS : SEE_STATS,
                        .label_key = label->key };

    finding.inside =
        label->system && part_of(self, view->total) >= NEARLY_ALL && hides_cost(view, id, self);
    if (finding.inside)
        report_finding(inquiry, finding,
                       "%s is inside one library call, %s; system nodes show where.",
                       figure_share(self, view->total).text, name_and_place(inquiry, label));
    else
        report_finding(inquiry, finding, "%s %s %s%s%s.", figure_share(self, view->total).text,
                       verb_for(view), name_and_hottest_line(inquiry, label),
                       caller ? ", mostly from " : "", caller ? name_of(inquiry, caller) : "");
}

/* The function with the least total that still has a third of all: the narrowest place to look. */
static void report_spread(Inquiry *inquiry, const Label *costliest, int64_t self)
{
    const View *view = inquiry->view;
    Tree *stats = view_stats(view);
    NodeId best = 0;

    for (NodeId row = 1; row < stats->nodes.count; row++) {
        const Label *label = tree_node(stats, row)->label;

        if (tree_total(stats, row) >= view->total / 3 && !is_no_culprit(label) &&
            !is_unnamed(slice_of(label->name)) && !(view->flattened && label->system) &&
            tree_total(stats, row) <= tree_total(stats, best))
            best = row;
    }

    const Label *holder = best && part_of(tree_total(stats, best), view->total) < NEARLY_ALL
                              ? tree_node(stats, best)->label
                              : NULL;
    Finding finding = { .weight = HOT * MOSTLY * inquiry->cost_weight,
                        .evidence = SEE_STATS,
                        .label_key = (holder ? holder : costliest)->key };
    if (holder)
        report_finding(inquiry, finding,
                       "%s is beneath %s, spread thin: no named function has over %s itself (%s).",
                       figure_share(tree_total(stats, best), view->total).text,
                       name_of(inquiry, holder), figure_share(self, view->total).text,
                       name_of(inquiry, costliest));
    else
        report_finding(inquiry, finding, "%s %s %s; no named function has more.",
                       figure_share(self, view->total).text, verb_for(view),
                       name_and_hottest_line(inquiry, costliest));
    tree_free(stats);
}

void find_hot_functions(Inquiry *inquiry)
{
    const View *view = inquiry->view;

    if (!has_telling_costs(view))
        return;

    int64_t *selves = self_costs(view);
    int64_t explained = 0;
    for (int found = 0; found < MOST_HOT_FUNCTIONS;) {
        LabelId id = tally_largest(view, selves);
        const Label *label = &view->labels.items[id];
        bool is_hot = part_of(selves[id], view->total) >= HOT;

        if (selves[id] <= 0)
            break;
        if (is_no_culprit(label)) {
            explained += selves[id];
        } else if (is_hot) {
            report_hot(inquiry, id, selves[id]);
            found++;
        } else {
            if (!found && part_of(explained, view->total) < MOSTLY)
                report_spread(inquiry, label, selves[id]);
            break;
        }
        selves[id] = 0;
    }
    free(selves);
}

void find_unnamed_code(Inquiry *inquiry)
{
    const View *view = inquiry->view;
    const Profile *profile = view->profile;

    if (!has_telling_costs(view))
        return;

    int64_t *selves = self_costs(view), *modules = xcalloc(profile->modules.count, sizeof *modules);
    ModuleId worst = 0;
    for (FunctionId id = 1; id < profile->functions.count; id++) {
        ModuleId module = profile->functions.items[id].module;

        if (selves[id] > 0 && module && is_unnamed(slice_of(view->labels.items[id].name)))
            modules[module] += selves[id];
        worst = modules[module] > modules[worst] ? module : worst;
    }
    /* It is an obstacle and no cause, so it follows the functions that are. */
    if (part_of(modules[worst], view->total) >= UNNAMED_PART)
        report_finding(inquiry,
                       (Finding){ .weight = HOT * MOSTLY * part_of(modules[worst], view->total) *
                                            inquiry->cost_weight,
                                  .evidence = SEE_STATS },
                       "%s is in code of %s that has no symbols; --symbols FOLDER names it from "
                       "its debug package or an unstripped build.",
                       figure_share(modules[worst], view->total).text,
                       profile_string(profile, profile->modules.items[worst].name));
    free(selves);
    free(modules);
}

static void report_change(Inquiry *inquiry, const Tree *stats, NodeId row, double weight)
{
    const Label *label = tree_node(stats, row)->label;
    int before = tree_find_column(stats, "self_before"),
        after = tree_find_column(stats, "self_after");

    report_finding(inquiry,
                   (Finding){ .weight = weight, .evidence = SEE_STATS, .label_key = label->key },
                   "%s %s, from %s to %s of its own.", name_and_place(inquiry, label),
                   tree_value(stats, row, COLUMN_SELF) > 0 ? "grew" : "shrank",
                   tree_figure(stats, row, before, inquiry->style).text,
                   tree_figure(stats, row, after, inquiry->style).text);
}

void find_change(Inquiry *inquiry)
{
    Tree *stats = view_stats(inquiry->view);
    int64_t whole = MAX(tree_value(stats, 0, tree_find_column(stats, "before")),
                        tree_value(stats, 0, tree_find_column(stats, "after")));

    for (NodeId row = 1; row < stats->nodes.count; row++) {
        double weight = part_of(llabs(tree_value(stats, row, COLUMN_SELF)), whole);

        if (weight >= HOT / 2 && !tree_is_noise(stats, row, COLUMN_SELF))
            report_change(inquiry, stats, row, weight);
    }
    tree_free(stats);
}

void find_late_start(Inquiry *inquiry)
{
    const View *view = inquiry->view;

    if (!has_telling_costs(view))
        return;

    int64_t *selves = self_costs(view), early = 0;

    for (FunctionId id = 1; id < view->profile->functions.count; id++)
        if (strcmp(view->labels.items[id].name, BEFORE_FLIGHT_RECORDER) == 0)
            early = add_capped(early, selves[id]);
    if (part_of(early, view->total) >= UNNAMED_PART)
        report_finding(inquiry,
                       (Finding){ .weight = part_of(early, view->total) * inquiry->cost_weight,
                                  .evidence = SEE_STATS },
                       "%s is Java's from before Flight Recorder had started, which takes a second "
                       "or more; record for longer.",
                       figure_share(early, view->total).text);
    free(selves);
}
