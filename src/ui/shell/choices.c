/* What is counted: system nodes, idle time, and the menus of threads, metrics and baselines. */
#include "ui/shell/app.h"

#include <inttypes.h>

#include "analysis/costs/trees.h"
#include "analysis/view/sampling.h"
#include "ui/dialogs/menu.h"
#include "ui/dialogs/prompt.h"
#include "user/history.h"
#include "util/file.h"
#include "util/hash.h"

/* Menu values beside threads and periods. A process is the negative of its pid. */
enum { ALL = 0, A_LOG = -1, ANOTHER_FILE = -2 };

static ViewOptions *change_options(App *app)
{
    browser_reshape(app_browser(app));
    return &app_browser(app)->options;
}

static void thread_chosen(void *context, const MenuItem *item)
{
    App *app = context;
    ViewOptions *options = change_options(app);

    options->thread = options->process = NULL;
    options->thread_id = item->value > 0 ? (ThreadId)item->value : 0;
    if (item->value < 0)
        browser_choose_process(app_browser(app), (uint64_t)-item->value);
}

typedef struct {
    const Thread *first;
    int64_t total;
} Process;

const char *process_name(const Profile *profile, const Thread *thread)
{
    return profile_string(profile, thread->process ? thread->process : thread->name);
}

static void add_process(Menu *menu, const Browser *browser, const Tree *threads, Process process)
{
    Figure amount =
        figure_amount(process.total, threads->columns[COLUMN_TOTAL].scale, browser->figures);
    char pid[sizeof "18446744073709551615"];

    snprintf(pid, sizeof pid, "%" PRIu64, process.first->pid);

    char *text = xformat("Process %s (%s)", process_name(browser->profile, process.first), pid);
    menu_add(menu, (MenuItem){ -(int64_t)process.first->pid, text, amount.text,
                               slice_is(slice_of(browser->options.process), pid) });
    free(text);
}

static void add_processes(Menu *menu, const Browser *browser, Tree *threads)
{
    ARRAY(Process) processes = { 0 };
    Map numbers = { 0 }; /* by pid, from 1 */

    for (NodeId node = 0; (node = tree_next(threads, node, false));) {
        const Thread *thread =
            &browser->profile->threads.items[tree_node(threads, node)->label->id];

        if (thread->pid == 0 || thread->pid > INT64_MAX)
            continue;
        if (!map_get(&numbers, thread->pid)) {
            array_push(&processes, (Process){ thread, 0 });
            map_put(&numbers, thread->pid, (uint32_t)processes.count);
        }
        processes.items[map_get(&numbers, thread->pid) - 1].total += tree_total(threads, node);
    }
    for (size_t i = 0; processes.count > 1 && i < processes.count; i++)
        add_process(menu, browser, threads, processes.items[i]);
    array_free(&processes);
    map_free(&numbers);
}

static void add_threads(Menu *menu, const Browser *browser, Tree *threads)
{
    for (NodeId node = 0; (node = tree_next(threads, node, false));) {
        const Label *label = tree_node(threads, node)->label;
        Figure amount = tree_figure(threads, node, COLUMN_TOTAL, browser->figures);
        const Thread *thread = &view_unnarrowed(browser->view)->profile->threads.items[label->id];
        char *text = thread->name && thread->tid
                         ? xformat("%s (%" PRIu64 ")", label->name, thread->tid)
                         : xstrdup(label->name);

        if (label->id)
            menu_add(menu, (MenuItem){ label->id, text, amount.text,
                                       label->id == browser->options.thread_id });
        free(text);
    }
}

static void choose_thread(App *app)
{
    Browser *browser = app_browser(app);
    ViewOptions everyone = browser->options;
    Menu *menu = menu_open(&app->dialogs, "Thread", thread_chosen, app);
    Error ignored;

    menu_add(menu, (MenuItem){ ALL, "All threads", NULL,
                               !everyone.thread && !everyone.thread_id && !everyone.process });
    everyone.thread = everyone.process = NULL;
    everyone.thread_id = 0;
    everyone.compare = false;

    View *view = view_new(view_unnarrowed(browser->view)->profile, &everyone, &ignored);
    if (!view)
        return;

    Tree *threads = view_threads(view);
    add_processes(menu, browser, threads);
    add_threads(menu, browser, threads);
    tree_free(threads);
    view_free(view);
}

static void metric_chosen(void *context, const MenuItem *item)
{
    App *app = context;

    free(app->tabs.metric);
    app->tabs.metric = xstrdup(item->text);
    app->tabs.chosen = app->tabs.current;
    change_options(app)->metric = app->tabs.metric;
}

static void choose_metric(App *app)
{
    const Browser *browser = app_browser(app);
    const Profile *profile = browser->profile;

    if (profile->metric_count < 2) {
        browser_say(app_browser(app), "This profile has no other metric");
        return;
    }

    Menu *menu = menu_open(&app->dialogs, "Metric", metric_chosen, app);
    for (int i = 0; i < profile->metric_count; i++)
        menu_add(menu,
                 (MenuItem){ i, profile_string(profile, profile->metrics[i].name),
                             unit_name(profile->metrics[i].unit), i == browser->view->metric });
}

/*
 * They come first in a menu, so that each has its own number for a key. If the `shown` one becomes
 * the baseline, the others take its place.
 */
static void add_periods(Menu *menu, const Browser *browser, uint16_t current, uint16_t shown)
{
    const Profile *profile = browser->profile;

    for (size_t i = 0; i < profile->periods.count; i++) {
        Period period = profile->periods.items[i];
        char *text = xformat("Period %zu%s%s%s", i + 1, period.cause ? ", " : "",
                             profile_string(profile, period.cause),
                             i + 1 == shown ? ", and show the others" : "");
        Figure length = { "still logging" };

        if (period.start != TIME_NONE && period.end != TIME_NONE)
            length = figure_amount(period.end - period.start, (Scale){ profile->clock_unit, 0 },
                                   browser->figures);
        menu_add(menu, (MenuItem){ (int64_t)i + 1, text, length.text, i + 1 == current });
        free(text);
    }
}

static void period_chosen(void *context, const MenuItem *item)
{
    ViewOptions *options = change_options(context);

    options->period = (uint16_t)item->value;
    if (options->period == options->baseline_period)
        options->baseline_period = 0;
}

static void choose_period(App *app)
{
    Browser *browser = app_browser(app);

    if (browser->profile->periods.count == 0) {
        browser_say(browser, "Only prowl's own recordings have logging periods");
        return;
    }

    Menu *menu = menu_open(&app->dialogs, "Period", period_chosen, app);
    add_periods(menu, browser, browser->options.period, 0);
    menu_add(menu, (MenuItem){ ALL, "All periods", NULL, browser->options.period == 0 });
}

static void baseline_typed(void *context, const char *path)
{
    request_baseline(context, path);
}

static void baseline_chosen(void *context, const MenuItem *item)
{
    App *app = context;

    if (item->value == ANOTHER_FILE) {
        prompt_open(&app->dialogs, (Prompt){ "Compare with", .is_path = true,
                                             .entered = baseline_typed, .context = app });
    } else if (item->value == A_LOG) {
        request_baseline(app, item->aside);
    } else {
        ViewOptions *options = change_options(app);

        options->compare = false;
        options->baseline_period = (uint16_t)item->value;
        if (options->period == options->baseline_period)
            options->period = 0;
        if (app->document->baseline)
            request_baseline(app, NULL);
    }
}

static void add_other_logs(Menu *menu, const Document *document)
{
    StringList recent = history_list(HISTORY_LOG);
    char *own = absolute_path(document_path(document) ? document_path(document) : "");

    for (size_t i = 0; i < recent.count; i++) {
        const char *path = recent.items[i];

        if (strcmp(path, own) != 0)
            menu_add(menu, (MenuItem){ A_LOG, slice_basename(slice_of(path)).data, path,
                                       slice_is(slice_of(document->baseline), path) });
    }
    free(own);
    strings_free(&recent);
}

static void choose_baseline(App *app)
{
    const Browser *browser = app_browser(app);

    if (app->loading.active) {
        browser_say(app_browser(app), "The log is still loading");
        return;
    }

    Menu *menu = menu_open(&app->dialogs, "Compare with", baseline_chosen, app);
    if (browser->profile->periods.count > 1)
        add_periods(menu, browser, browser->options.baseline_period, browser->options.period);
    if (is_comparison(&browser->options))
        menu_add(menu, (MenuItem){ .value = ALL, .text = "Nothing" });
    add_other_logs(menu, app->document);
    menu_add(menu, (MenuItem){ .value = ANOTHER_FILE, .text = "Another file…" });
}

static void toggle_shares(App *app)
{
    ViewOptions *options = change_options(app);

    options->shares ^= true;
    options->per_second = false;
}

static void toggle_rates(App *app)
{
    Browser *browser = app_browser(app);
    const View *view = browser->view;

    if (!view || !is_comparison(&view->options)) {
        browser_say(browser, "Rates are for comparing; choose a baseline first");
    } else if (!view_has_rates(view)) {
        browser_say(browser, "It is not known how long each side was logged");
    } else {
        change_options(app)->per_second ^= true;
        browser->options.shares = false;
    }
}

bool choices_act(App *app, Action action)
{
    Browser *browser = app_browser(app);

    if (action == ACT_SYSTEM)
        change_options(app)->system ^= true;
    else if (action == ACT_IDLE)
        change_options(app)->idle ^= true;
    else if (action == ACT_PER_SECOND)
        toggle_rates(app);
    else if (action == ACT_SHARES && is_comparison(&browser->options))
        toggle_shares(app);
    else if (action == ACT_SHARES)
        browser->amounts ^= true;
    else if (action == ACT_THREAD)
        choose_thread(app);
    else if (action == ACT_METRIC)
        choose_metric(app);
    else if (action == ACT_PERIOD)
        choose_period(app);
    else if (action == ACT_BASELINE && is_narrowed(&browser->options))
        change_options(app)->compare ^= true;
    else if (action == ACT_BASELINE)
        choose_baseline(app);
    else
        return false;
    return true;
}
