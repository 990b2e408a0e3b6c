#include "analysis/catalog/summary.h"

#include "analysis/costs/trees.h"
#include "analysis/findings/findings.h"
#include "analysis/view/sampling.h"
#include "model/demangle.h"
#include "model/ending.h"

enum { USUAL_TOP = 5, LONGEST_PATH = 8 };

typedef struct {
    const View *view;
    Tree *tree;
    size_t top;
    FigureStyle style;
} Summary;

static NodeId add_words(Summary *s, NodeId parent, const char *name, const char *value)
{
    NodeId row = tree_add(s->tree, parent, tree_keep_label(s->tree, label_of_text(name)));

    tree_set_text(s->tree, row, SUMMARY_VALUE, tree_keep_text(s->tree, "%s", value));
    return row;
}

static NodeId add_section(Summary *s, Section section, const char *title, int64_t whole)
{
    Label label = label_of_text(title);

    label.id = section;

    NodeId row = tree_add(s->tree, 0, tree_keep_label(s->tree, label));
    tree_set(s->tree, row, COLUMN_TOTAL, whole);
    return row;
}

static void add_count(Summary *s, NodeId section, const char *name, size_t count)
{
    if (count > 1)
        add_words(s, section, name, figure_amount((int64_t)count, (Scale){ 0 }, s->style).text);
}

/* Of the selected period, or else of the latest ones. */
static void add_causes(Summary *s, NodeId section)
{
    enum { MOST_CAUSES = 20 };
    const Profile *profile = s->view->profile;
    size_t chosen = s->view->options.period, count = profile->periods.count;

    for (size_t number = 1; number <= count; number++) {
        StringId cause = profile->periods.items[number - 1].cause;

        if (cause && (chosen ? number == chosen : number + MOST_CAUSES > count))
            add_words(s, section, tree_keep_text(s->tree, "period %zu", number),
                      profile_string(profile, cause));
    }
}

static size_t shown_threads(const Profile *profile)
{
    size_t count = 0;

    for (ThreadId id = 1; id < profile->threads.count; id++)
        count += !profile->threads.items[id].hidden && !profile->threads.items[id].baseline;
    return count;
}

static void add_time(Summary *s, NodeId section, const char *name, int64_t time)
{
    if (time > 0)
        add_words(s, section, name,
                  figure_amount(time, (Scale){ s->view->profile->clock_unit, 0 }, s->style).text);
}

/* Such a fact has a line for each item: a symbol, a tab, and what is to be said of it. */
static bool is_list(const char *value)
{
    return slice_ends(slice_of(value), "\n") && strchr(value, '\t');
}

static void add_list(Summary *s, const char *title, Slice lines)
{
    NodeId section = add_section(s, SECTION_LIST, tree_keep_text(s->tree, "%s", title), 0);

    for (size_t count = 0; lines.length && count < s->top; count++) {
        Slice line = take_until(&lines, '\n'), item = take_until(&line, '\t');
        const char *symbol = tree_keep_text(s->tree, "%.*s", (int)item.length, item.data);
        char *name = demangle(symbol);

        add_words(s, section, name ? tree_keep_text(s->tree, "%s", name) : symbol,
                  tree_keep_text(s->tree, "%.*s", (int)line.length, line.data));
        free(name);
    }
    if (lines.length)
        add_words(s, section, "...", "--top lists more");
}

static void add_lists(Summary *s)
{
    const Profile *profile = s->view->profile;

    for (size_t i = 0; i < profile->facts.count; i++) {
        const char *value = profile_string(profile, profile->facts.items[i].value);

        if (is_list(value))
            add_list(s, profile_string(profile, profile->facts.items[i].key), slice_of(value));
    }
}

/* Of a native program's heap, as far as the view selects it. */
static void add_heap_figure(Summary *s, NodeId section, const char *name, StandardMetric which)
{
    const View *view = s->view;
    int metric = profile_standard_metric(view->profile, which);
    int64_t sum = 0;

    if (metric == NO_METRIC || metric == view->metric)
        return;
    for (size_t i = 0; i < view->profile->samples.count; i++) {
        const Sample *sample = &view->profile->samples.items[i];

        if (view_counts(view, sample))
            sum += sample_value(view->profile, i, metric);
    }
    add_words(s, section, name, figure_amount(sum, (Scale){ UNIT_BYTES, 0 }, s->style).text);
}

static void add_recording(Summary *s)
{
    const View *view = s->view;
    const Profile *profile = view->profile;
    NodeId section = add_section(s, SECTION_RECORDING, "Recording", 0);

    add_words(s, section, "format", profile->format);
    for (size_t i = 0; i < profile->facts.count; i++) {
        const char *key = profile_string(profile, profile->facts.items[i].key);
        const char *value = profile_string(profile, profile->facts.items[i].value);

        /* What a log lacks is for the pane that would have shown it to say. */
        if (!slice_starts(slice_of(key), "no ") && !is_list(value))
            add_words(s, section, key, value);
    }
    if (profile->ending.kind != ENDING_UNKNOWN)
        add_words(s, section, "program", ending_words(profile->ending).text);
    /* With a baseline, the profile's end is that of the longer run. */
    if (profile->end > profile->start && !view->options.compare)
        add_time(s, section, "duration", profile->end - profile->start);
    if (profile->periods.count)
        add_time(s, section, "logged", view_logged_time(view, SIDE_AFTER));
    if (profile->estimated)
        add_words(s, section, "call paths", "estimated from who called whom");
    add_count(s, section, "threads", shown_threads(profile));
    add_count(s, section, "periods", profile->periods.count);
    add_causes(s, section);
    add_count(s, section, "heap snapshots", profile->snapshots.count);
    if (view->metric != NO_METRIC)
        add_words(s, section, view_metric_name(view),
                  figure_amount(view->total, view_scale(view), s->style).text);
    add_heap_figure(s, section, "peak", METRIC_PEAK);
    add_heap_figure(s, section, "never freed", METRIC_LIVE);
    if (view->idle)
        add_words(s, section, "idle, left out",
                  figure_amount(view->idle, view_scale(view), s->style).text);
}

static void add_findings(Summary *s)
{
    Findings findings = view_findings(s->view, s->style);
    NodeId section = findings.count ? add_section(s, SECTION_FINDINGS, "Findings", 0) : 0;

    for (size_t i = 0; i < findings.count; i++)
        add_words(s, section, tree_keep_text(s->tree, "%s", findings.items[i].sentence), "");
    findings_free(&findings);
}

static void add_warnings(Summary *s)
{
    NodeId section = view_warning(s->view, 0) ? add_section(s, SECTION_WARNINGS, "Warnings", 0) : 0;

    for (size_t i = 0; view_warning(s->view, i); i++)
        add_words(s, section, view_warning(s->view, i), "");
}

static void copy_row(Summary *s, NodeId section, const Tree *from, NodeId row, int column)
{
    NodeId copy =
        tree_add(s->tree, section, tree_keep_label(s->tree, *tree_node(from, row)->label));

    tree_set(s->tree, copy, COLUMN_TOTAL, tree_value(from, row, column));
    tree_set_text(s->tree, copy, SUMMARY_VALUE,
                  tree_keep_text(s->tree, "%s", tree_figure(from, row, column, s->style).text));
}

/* Of a long path, the steps that cost almost what their callee does say least. */
static void add_hot_path(Summary *s)
{
    Tree *calls = view_call_tree(s->view);
    NodeId end = tree_hot_end(calls, 0);
    size_t length = end ? tree_node(calls, end)->depth + 1 : 0;
    NodeId *path = xcalloc(length + 1, sizeof *path);
    size_t most = MAX(s->top, LONGEST_PATH), skipped = length > most ? length - most + 1 : 0;
    NodeId section = end ? add_section(s, SECTION_HOT_PATH, "Hot path", tree_total(calls, 0)) : 0;

    for (NodeId node = end; node; node = tree_node(calls, node)->parent)
        path[tree_node(calls, node)->depth] = node;
    for (size_t i = 0; i < length; i++) {
        if (i == 1 && skipped) {
            add_words(s, section, tree_keep_text(s->tree, "... %zu more calls", skipped), "");
            i += skipped;
        }
        copy_row(s, section, calls, path[i], COLUMN_TOTAL);
    }
    free(path);
    tree_free(calls);
}

static void add_top(Summary *s, Section kind, const char *title, Tree *from, int column)
{
    int64_t whole = kind == SECTION_CALLS ? 0 : tree_total(from, 0);
    NodeId section = 0;
    size_t count = 0;

    if (column < 0)
        return;
    tree_sort(from, column, false);
    for (NodeId row = 0; kind == SECTION_CALLS && (row = tree_next(from, row, false));)
        whole += tree_value(from, row, column);
    for (NodeId row = 0; (row = tree_next(from, row, false)) && count++ < s->top &&
                         tree_value(from, row, column);) {
        section = section ? section : add_section(s, kind, title, whole);
        copy_row(s, section, from, row, column);
    }
}

Tree *view_summary(const View *view, size_t top, FigureStyle style)
{
    Tree *stats = view_stats(view), *classes = view_allocations(view);
    Tree *tree = tree_new(stats->metric, stats->columns[COLUMN_TOTAL].scale);
    Summary s = { view, tree, top ? top : USUAL_TOP, style };

    tree->title = "Summary";
    tree->columns[COLUMN_TOTAL].kind = stats->columns[COLUMN_TOTAL].kind;
    tree->columns[COLUMN_TOTAL].title = tree->columns[COLUMN_SELF].title = NULL;
    tree_add_column(tree, (Column){ "value", "Value", "The figure that a row is listed for.",
                                    .kind = CELL_TEXT });
    tree_sort(tree, SORT_AS_ADDED, false);
    tree_set(tree, 0, COLUMN_TOTAL, tree_total(stats, 0));
    add_findings(&s);
    add_recording(&s);
    add_warnings(&s);
    add_hot_path(&s);
    add_top(&s, SECTION_SELF, "Most self cost", stats, COLUMN_SELF);
    add_top(&s, SECTION_TOTAL, "Most total cost", stats, COLUMN_TOTAL);
    add_top(&s, SECTION_CALLS, "Most called", stats, tree_find_column(stats, "calls"));
    add_top(&s, SECTION_CLASSES, "Most allocated", classes, COLUMN_TOTAL);
    add_lists(&s);
    tree_free(stats);
    tree_free(classes);
    return tree;
}
