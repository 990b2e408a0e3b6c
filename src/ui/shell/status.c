/* The row that says what the figures count, with a breadcrumb of what has been applied. */
#include "ui/shell/app.h"

#include "analysis/catalog/catalog.h"
#include "analysis/view/single_calls.h"
#include "ui/live/live.h"
#include "ui/widgets/list.h"

static void begin_part(Text *out)
{
    if (out->count)
        text_add(out, slice_of(" · "));
}

static Choices obeyed_choices(App *app)
{
    const Tab *tab = app->tabs.current;
    const TreeKind *kind = tab && tab->pane.ops->view ? tree_kind_named(tab->pane.ops->view) : NULL;

    return kind ? tree_kind_obeys(kind, app_browser(app)->profile) : ~(Choices)0;
}

typedef struct {
    const char *metric;
    Scale scale;
    int64_t before, after; /* `before` is NO_VALUE unless two sides are compared */
} Whole;

/* A list may measure something of its own, as those of the allocations and the heap do. */
static Whole find_whole(App *app)
{
    const View *view = app_browser(app)->view;
    const List *list = tabs_list(&app->tabs);
    const Tree *tree = list ? list->tree : NULL;
    bool compared = is_comparison(&view->options) && obeyed_choices(app) & CHOICES_OF_BASELINES;
    int before = tree ? tree_find_column(tree, "before") : -1;

    if (!tree || !*tree->metric || tree_total(tree, 0) == NO_VALUE ||
        (compared && view->options.shares && obeyed_choices(app) & CHOICE_SHARES))
        return (Whole){ view_metric_name(view), view_scale(view),
                        compared ? view->wholes[SIDE_BEFORE] : NO_VALUE, view->total };

    Whole whole = { tree->metric, tree->columns[COLUMN_TOTAL].scale, NO_VALUE,
                    tree_total(tree, 0) };
    if (before >= 0 && tree_find_column(tree, "after") >= 0) {
        whole.before = tree_value(tree, 0, before);
        whole.after = tree_value(tree, 0, tree_find_column(tree, "after"));
    }
    return whole;
}

static void add_total(App *app, Text *out)
{
    const View *view = app_browser(app)->view;
    FigureStyle style = app_browser(app)->figures;
    Whole whole = find_whole(app);

    if (!*whole.metric)
        return;
    text_format(out, "%s ", whole.metric);
    if (whole.before != NO_VALUE)
        text_format(out, "%s → ", figure_amount(whole.before, whole.scale, style).text);
    text_add(out, slice_of(figure_amount(whole.after, whole.scale, style).text));
    if (whole.before != NO_VALUE && whole.before != 0)
        text_format(out, " (%+.1f%%)",
                    100 * ((double)whole.after - (double)whole.before) / (double)whole.before);
    else if (whole.after == view->total && view->total != view->unfocused)
        text_format(out, " (%s)", figure_share(view->total, view->unfocused).text);
}

/* What is at its default, and so may be left out where room is short. */
static void add_defaults(const Browser *browser, bool brief, Text *out)
{
    const ViewOptions *options = &browser->options;
    const View *view = browser->view;

    if (!options->thread && !options->thread_id && !options->process && !brief) {
        begin_part(out);
        text_add(out, slice_of("all threads"));
    }
    if (!view->flattened || !brief) {
        begin_part(out);
        text_add(out, slice_of(view->flattened      ? "system hidden"
                               : view->no_user_code ? "no user code, so system shown"
                                                    : "system shown"));
    }
    if (view->idle || options->idle)
        begin_part(out);
    if (view->idle)
        text_format(out, "%s idle left out",
                    figure_share(view->idle, view->idle + view->unfocused).text);
    else if (options->idle)
        text_add(out, slice_of("idle counted"));
}

static void add_range(const Browser *browser, Text *out)
{
    const Profile *profile = browser->profile;
    Scale scale = { profile->clock_unit, 0 };
    int64_t end = profile->start == TIME_NONE ? 0 : profile->end - profile->start;

    text_format(out, " · %s to %s",
                figure_amount(browser->options.from, scale, browser->figures).text,
                figure_amount(MIN(browser->options.to, end), scale, browser->figures).text);
}

/* One that was chosen by its id gets its name too. */
static void add_process(const Profile *profile, const char *process, Text *out)
{
    uint64_t pid;

    text_format(out, " · process %s", process);
    if (!parse_unsigned(slice_of(process), &pid))
        return;

    const Thread *named = NULL;

    /* Each exec gives it a new main thread. */
    for (size_t i = 1; i < profile->threads.count; i++) {
        const Thread *thread = &profile->threads.items[i];

        if (thread->pid == pid && (!named || thread->tid == pid))
            named = thread;
    }
    if (named)
        text_format(out, " %s", process_name(profile, named));
}

static void add_periods(const Browser *browser, Choices obeyed, Text *out)
{
    unsigned shown = browser->options.period, baseline = browser->options.baseline_period;

    if (!shown && baseline && obeyed & CHOICES_OF_BASELINES && browser->profile->periods.count == 2)
        shown = baseline == 1 ? 2 : 1;
    if (shown && obeyed & CHOICE_PERIOD)
        text_format(out, " · period %u", shown);
    if (baseline && obeyed & CHOICES_OF_BASELINES)
        text_format(out, "%s against period %u", shown ? "" : " · the other periods", baseline);
}

static void add_call(const Browser *browser, Text *out)
{
    const View *view = browser->view;
    const Profile *whole = view->unnarrowed->profile;
    Label label = call_label(view, &view->call);
    Text name = { 0 };

    label_name(&label, NAME_SHORT, &name);
    text_format(out, " · %s at %s", text_string(&name),
                figure_amount(view->call.span.start - whole->start, (Scale){ whole->clock_unit, 0 },
                              browser->figures)
                    .text);
    if (view->options.compare)
        text_add(out, slice_of(" against the usual"));
    array_free(&name);
}

static void add_transforms(App *app, Choices obeyed, Text *out)
{
    const Transforms *transforms = &app_browser(app)->options.transforms;
    const char *separator = " · ";

    for (size_t i = app->tabs.fixed_transforms; i < transforms->count; i++) {
        if (!(obeyed & transform_choice(transforms->items[i].kind)))
            continue;
        text_add(out, slice_of(separator));
        transform_describe(&transforms->items[i], out);
        separator = " › ";
    }
}

/* Names only what the pane obeys, and says where it shows more than the others do. */
static void add_breadcrumb(App *app, Text *out)
{
    const Browser *browser = app_browser(app);
    const ViewOptions *options = &browser->options;
    Choices obeyed = obeyed_choices(app), made = choices_made(options);
    Text title = { 0 };

    if (made & obeyed & CHOICE_THREAD)
        text_format(out, " · thread %s",
                    options->thread ? options->thread
                                    : thread_title(browser->profile, options->thread_id, &title));
    if (made & obeyed & CHOICE_PROCESS)
        add_process(browser->profile, options->process, out);
    add_periods(browser, obeyed, out);
    if (browser->view->unnarrowed)
        add_call(browser, out);
    if (is_comparison(options) && made & obeyed & CHOICE_SHARES)
        text_add(out, slice_of(" · shares"));
    if (is_comparison(options) && made & obeyed & CHOICE_PER_SECOND)
        text_add(out, slice_of(" · per second"));
    if (made & obeyed & CHOICE_TIME)
        add_range(browser, out);
    add_transforms(app, obeyed, out);
    if (made & ~obeyed & (CHOICES_OF_THREADS | CHOICES_OF_MOMENTS | CHOICES_OF_STACKS))
        text_add(out, slice_of(" · not narrowed here"));
    if (made & ~obeyed & CHOICES_OF_BASELINES)
        text_add(out, slice_of(" · not compared here"));
    array_free(&title);
}

/* Returns the column where it starts. */
static int draw_warning_count(App *app, Canvas row)
{
    const Browser *browser = app_browser(app);
    size_t count = browser->profile->warnings.count + browser->view->warnings.count;
    Text text = { 0 };

    if (count == 0)
        return row.width;
    keymap_spell(&app->keymap, ACT_WARNINGS, 1, &text);
    text_format(&text, ": %zu warning%s", count, count == 1 ? "" : "s");

    int x = canvas_right(row, row.width - 1, 0, STYLE_WARM, text_slice(&text));
    array_free(&text);
    return x - 1;
}

static void draw_emptiness(App *app, Canvas row)
{
    const Live *live = app_browser(app)->live;
    Text text = { 0 };

    text_add(&text,
             slice_of(app->tabs.filling                                    ? "Nothing yet"
                      : !live && app_browser(app)->profile->warnings.count ? "Nothing to show"
                                                                           : "Nothing was logged"));
    if (live && live->seen.state == RUN_PAUSED) {
        text_add(&text, slice_of(": bring the program to the spot, and press "));
        keymap_spell(&app->keymap, ACT_LOGGING, 1, &text);
        text_add(&text, slice_of(" to start logging"));
    }
    canvas_fit(row, 1, 0, row.width - 1, STYLE_DIM, text_slice(&text));
    array_free(&text);
}

void draw_status(App *app, Canvas row)
{
    Text plain = { 0 }, crumbs = { 0 };
    int end = draw_warning_count(app, row);

    if (!profile_has_data(app_browser(app)->profile)) {
        draw_emptiness(app, canvas_part(row, (Rect){ 0, 0, end, 1 }));
        return;
    }
    add_total(app, &plain);
    add_breadcrumb(app, &crumbs);

    size_t total_length = plain.count;
    add_defaults(app_browser(app), false, &plain);
    if (1 + slice_width(text_slice(&plain)) + slice_width(text_slice(&crumbs)) > end) {
        plain.count = total_length;
        add_defaults(app_browser(app), true, &plain);
    }

    int x = canvas_fit(row, 1, 0, end - 1 - MIN(slice_width(text_slice(&crumbs)), end / 2),
                       STYLE_DIM, text_slice(&plain));
    canvas_fit_end(row, x, 0, end - x, STYLE_ACCENT, text_slice(&crumbs));
    array_free(&plain);
    array_free(&crumbs);
}
