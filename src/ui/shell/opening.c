/* Opens and follows logs. There are no threads: a reader's watcher keeps the screen alive. */
#include "ui/shell/app.h"

#include "ui/shell/running.h"
#include "user/history.h"

/* A large profile is slow to draw anew, so rest this many times as long as the drawing took. */
enum { REST_WHILE_LOADING = 12, REST_WHILE_FOLLOWING = 80 };

static const int64_t first_draw = 30 * MILLISECOND, look_interval = 20 * MILLISECOND;
static const int64_t draw_interval = 250 * MILLISECOND, follow_interval = 500 * MILLISECOND;

static int64_t cpu_time(void)
{
    struct timespec used;

    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used);
    return used.tv_sec * SECOND + used.tv_nsec;
}

void request_clear(OpenRequest *request)
{
    strings_free(&request->files);
    free(request->baseline);
    free(request->symbols);
    *request = (OpenRequest){ 0 };
}

void request_open(App *app, OpenKind kind, const char *path)
{
    request_clear(&app->request);
    app->request.kind = kind;
    if (path)
        strings_add(&app->request.files, path);
}

/* A baseline's samples cannot be taken out again, so the next one needs the files read anew. */
void request_baseline(App *app, const char *path)
{
    const Document *document = app->document;

    for (size_t i = 0; document->baseline && i < document->files.count; i++) {
        if (!can_read_again(document->files.items[i])) {
            if (path)
                browser_say(app_browser(app),
                            "This profile cannot be read again for another baseline");
            return;
        }
    }
    request_open(app, document->baseline ? OPEN_AGAIN : OPEN_BASELINE, NULL);
    for (size_t i = 0; i < document->files.count; i++)
        strings_add(&app->request.files, document->files.items[i]);
    app->request.baseline = path ? xstrdup(path) : NULL;
}

/* A long log's slices are too wide for a short range, but the log itself has finer times. */
void request_detail(App *app)
{
    enum { FEWEST_SLICES = 32 };
    const Document *document = app->document;
    const ViewOptions *options = &app_browser(app)->options;

    if (app->request.kind != OPEN_NOTHING || !document || document->builder || document->baseline ||
        !document_path(document) || !options->ranged ||
        (app->import.from == options->from && app->import.to == options->to))
        return;

    const Profile *profile = document->profile;

    if (profile->resolution != FINE_RESOLUTION ||
        profile_slice_width(profile, profile->start + options->from) <= FINE_RESOLUTION ||
        (options->to - options->from) / FEWEST_SLICES > profile->slice_width ||
        !can_read_again(document_path(document)))
        return;
    app->import.from = options->from;
    app->import.to = options->to;
    request_open(app, OPEN_AGAIN, document_path(document));
}

static void set_document(App *app, Document *document)
{
    dialogs_close_all(&app->dialogs);
    dialogs_sweep(&app->dialogs);
    app->document = document;
    app->frozen = false;
    app->next_follow = 0;
    tabs_set_profile(&app->tabs, document ? document->profile : NULL);
}

/* Put off until there is something to show, so that a mistyped name costs the user nothing. */
static void adopt_incoming(App *app)
{
    Loading *loading = &app->loading;

    if (!loading->incoming)
        return;
    if (app->document && !loading->same_program) {
        loading->earlier = tabs_take_options(&app->tabs);
        loading->earlier_metric = app->tabs.metric;
        app->tabs.metric = NULL;
    }
    app_browser(app)->options.compare &= is_narrowed(&app_browser(app)->options);
    set_document(app, loading->incoming);
    loading->incoming = NULL;
}

static void return_to(App *app, Document *before, bool compared)
{
    Loading *loading = &app->loading;

    set_document(app, before);
    if (before && !loading->same_program) {
        tabs_put_back_options(&app->tabs, loading->earlier);
        free(app->tabs.metric);
        app->tabs.metric = loading->earlier_metric;
    }
    app_browser(app)->options.compare = compared;
}

static void show_progress(App *app)
{
    Loading *loading = &app->loading;

    if (app->dirty || (clock_now() >= loading->next_draw && loading->done != loading->drawn)) {
        int64_t before = cpu_time();

        draw_screen(app);
        loading->drawn = loading->done;
        if (profile_has_data(app->document->profile))
            loading->next_draw =
                clock_now() + MAX(draw_interval, (cpu_time() - before) * REST_WHILE_LOADING);
    } else {
        draw_title(app, canvas_rows(terminal_canvas(app->terminal), 0, app->body.y > 0));
        terminal_show(app->terminal);
    }
}

static bool keep_loading(void *context, uint64_t done, uint64_t size)
{
    App *app = context;
    Loading *loading = &app->loading;

    if (clock_now() >= loading->next_look && !loading->cancelled) {
        adopt_incoming(app);
        loading->done = done;
        loading->size = size;
        browser_reshape(app_browser(app));
        terminal_wait(app->terminal, -1, 0);
        take_input(app);
        running_update(app);
        show_progress(app);
        loading->next_look = clock_now() + look_interval;
        loading->cancelled |= app->quitting || app->request.kind != OPEN_NOTHING;
    }
    return !loading->cancelled;
}

static void remember(const Document *document)
{
    Error ignored; /* a missing or read-only home is no reason to trouble the user */

    for (size_t i = document->files.count; i-- > 0;)
        if (can_read_again(document->files.items[i]))
            history_add(HISTORY_LOG, document->files.items[i], &ignored);
}

/* Shows the first of the warnings that came after the `known` ones. */
static void announce_warning(App *app, size_t known)
{
    const Profile *profile = app->document->profile;

    if (profile->warnings.count > known)
        browser_say(app_browser(app), "%s",
                    profile_string(profile, profile->warnings.items[known]));
}

/* What was read before the user stopped it is worth showing. */
static bool keep_part(App *app)
{
    static const char warning[] = "loading was stopped, so this is only a part of the log";
    Error ignored;

    if (!app->loading.cancelled || app->request.kind != OPEN_NOTHING ||
        !profile_has_data(app->document->profile) ||
        !profile_validate(app->document->profile, &ignored))
        return false;
    builder_warn_of_damage(app->document->builder, "%s", warning);
    browser_say(app_browser(app), "%s", warning);
    return true;
}

static bool replace_document(App *app, const OpenRequest *request, Error *err)
{
    Document *before = app->document, *document = document_new(&request->files);
    bool growing = running_writes(app, document_path(document));
    bool compared = app_browser(app)->options.compare;

    app->loading.incoming = document;
    app->loading.same_program = request->kind == OPEN_AGAIN;
    for (size_t i = 0; app->loading.same_program && before && i < before->symbols.count; i++)
        strings_add(&document->symbols, before->symbols.items[i]);
    if (request->symbols)
        strings_add(&document->symbols, request->symbols);
    if (!document_read(document, &app->import, growing, err) && !keep_part(app)) {
        if (app->document == document)
            return_to(app, before, compared);
        app->loading.incoming = NULL;
        document_free(document);
        return false;
    }
    adopt_incoming(app);
    transforms_free(&app->loading.earlier.transforms);
    free(app->loading.earlier_metric);
    document_free(before);
    if (request->kind == OPEN_NEW)
        remember(document);
    if (app_browser(app)->message.count == 0)
        announce_warning(app, 0);
    return true;
}

static bool compare_with(App *app, const char *path, Error *err)
{
    ViewOptions *options = &app_browser(app)->options;

    if (!document_add_baseline(app->document, path, &app->import, err))
        return false;
    options->compare = true;
    options->baseline_period = 0;
    return true;
}

static bool carry_out(App *app, const OpenRequest *request, Error *err)
{
    if (request->kind == OPEN_SYMBOLS)
        return name_code(app, request->symbols, err);
    return (request->kind == OPEN_BASELINE || replace_document(app, request, err)) &&
           (!request->baseline || compare_with(app, request->baseline, err));
}

bool open_requested(App *app, Error *err)
{
    OpenRequest request = app->request;

    app->request = (OpenRequest){ 0 };
    app->import.watcher = (Watcher){ keep_loading, app };
    app->loading = (Loading){ .active = true, .next_look = clock_now() + first_draw };
    app->tabs.filling = app->tabs.loading = app->dirty = true;

    bool opened = carry_out(app, &request, err);

    request_clear(&request);
    document_settle(app->document);
    app->loading.active = false;
    app->tabs.loading = false;
    app->tabs.filling = app->document && (app->document->follower || !app->document->files.count);
    app->dirty = true;
    browser_reshape(app_browser(app));
    return opened || app->loading.cancelled;
}

void follow_log(App *app)
{
    int64_t before = cpu_time(), limit = clock_now() + draw_interval;
    size_t warnings = app->document->profile->warnings.count;
    FollowState state;
    Error problem;

    do {
        state = document_follow(app->document, &problem);
        if (state.changed || state.ended)
            browser_reshape(app_browser(app));
    } while (state.behind && clock_now() < limit);
    document_settle(app->document);
    app->tabs.filling = !state.ended;
    if (state.failed)
        browser_complain(app_browser(app), &problem);
    else if (!app_browser(app)->message_is_error || app_browser(app)->message.count == 0)
        announce_warning(app, warnings);
    if (app_browser(app)->stale)
        draw_screen(app);

    int64_t rest = MAX(follow_interval, (cpu_time() - before) * REST_WHILE_FOLLOWING);
    app->next_follow = state.behind ? 0 : clock_now() + rest;
}
