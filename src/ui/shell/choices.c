/* What is counted: system nodes, idle time, and the menus of threads, metrics and baselines. */
#include "ui/shell/app.h"

#include "analysis/trees.h"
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
    if (item->value < 0) {
        snprintf(app->tabs.process, sizeof app->tabs.process, "%lld", (long long)-item->value);
        options->process = app->tabs.process;
    }
}

static void add_processes(Menu *menu, const Profile *profile)
{
    ARRAY(const Thread *) firsts = { 0 };
    Map seen = { 0 };

    for (size_t i = 1; i < profile->threads.count; i++) {
        const Thread *thread = &profile->threads.items[i];

        if (thread->pid > 0 && thread->pid <= INT64_MAX && !map_get(&seen, thread->pid))
            array_push(&firsts, thread);
        map_put(&seen, thread->pid, true);
    }
    for (size_t i = 0; firsts.count > 1 && i < firsts.count; i++) {
        const Thread *thread = firsts.items[i];
        char *text = xformat("Process %s (%llu)", profile_string(profile, thread->process),
                             (unsigned long long)thread->pid);

        menu_add(menu, (MenuItem){ .value = -(int64_t)thread->pid, .text = text });
        free(text);
    }
    array_free(&firsts);
    map_free(&seen);
}

static void add_threads(Menu *menu, const Browser *browser, const View *view)
{
    Tree *tree = view_threads(view);

    for (NodeId node = tree_next(tree, 0, true); node; node = tree_next(tree, node, false)) {
        const Label *label = tree_node(tree, node)->label;
        Figure amount = tree_figure(tree, node, COLUMN_TOTAL, browser->figures);

        if (label->id)
            menu_add(menu, (MenuItem){ label->id, label->name, amount.text,
                                       label->id == browser->options.thread_id });
    }
    tree_free(tree);
}

static void choose_thread(App *app)
{
    Browser *browser = app_browser(app);
    ViewOptions everyone = browser->options;
    Menu *menu = menu_open(&app->dialogs, "Thread", thread_chosen, app);
    Error ignored;

    menu_add(menu, (MenuItem){ ALL, "All threads", NULL,
                               !everyone.thread && !everyone.thread_id && !everyone.process });
    add_processes(menu, browser->profile);
    everyone.thread = everyone.process = NULL;
    everyone.thread_id = 0;

    View *view = view_new(browser->profile, &everyone, &ignored);
    if (view)
        add_threads(menu, browser, view);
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

static void add_periods(Menu *menu, const Browser *browser, uint16_t current)
{
    const Profile *profile = browser->profile;

    for (size_t i = 0; i < profile->periods.count; i++) {
        Period period = profile->periods.items[i];
        char *text = xformat("Period %zu", i + 1);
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
    menu_add(menu, (MenuItem){ ALL, "All periods", NULL, browser->options.period == 0 });
    add_periods(menu, browser, browser->options.period);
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
    if (is_comparison(&browser->options))
        menu_add(menu, (MenuItem){ .value = ALL, .text = "Nothing" });
    if (browser->profile->periods.count > 1)
        add_periods(menu, browser, browser->options.baseline_period);
    add_other_logs(menu, app->document);
    menu_add(menu, (MenuItem){ .value = ANOTHER_FILE, .text = "Another file…" });
}

bool choices_act(App *app, Action action)
{
    Browser *browser = app_browser(app);

    if (action == ACT_SYSTEM)
        change_options(app)->system ^= true;
    else if (action == ACT_IDLE)
        change_options(app)->idle ^= true;
    else if (action == ACT_SHARES && is_comparison(&browser->options))
        change_options(app)->shares ^= true;
    else if (action == ACT_SHARES)
        browser->amounts ^= true;
    else if (action == ACT_THREAD)
        choose_thread(app);
    else if (action == ACT_METRIC)
        choose_metric(app);
    else if (action == ACT_PERIOD)
        choose_period(app);
    else if (action == ACT_BASELINE)
        choose_baseline(app);
    else
        return false;
    return true;
}
