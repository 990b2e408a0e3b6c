/* Saving and exporting: the format, how much, the path, and whether to replace what is there. */
#include "ui/shell/app.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

#include "ui/dialogs/menu.h"
#include "ui/dialogs/prompt.h"
#include "user/history.h"
#include "util/file.h"

static View *view_to_write(App *app, Error *err)
{
    const Browser *browser = app_browser(app);
    const ViewOptions whole = { .metric = browser->options.metric, .system = true, .idle = true };

    return view_new(app->document->profile, app->saving.whole ? &whole : &browser->options, err);
}

typedef struct {
    bool written;
    Error words; /* the error, or else any warning */
} SaveOutcome;

static bool write_file(App *app, Error *err)
{
    View *view = view_to_write(app, err);
    size_t earlier = view ? view->warnings.count : 0;
    Output output;
    bool written = view && output_open(&output, app->saving.path, err) &&
                   export_view(app->saving.exporter, view, &output, err);

    if (written)
        fail(err, "%s", view->warnings.count > earlier ? view->warnings.items[earlier] : "");
    view_free(view);
    return written;
}

/* A child process has the profile as it is now, so keys and a growing log need not wait. */
static bool start_writer(App *app, Error *err)
{
    int ends[2];

    if (pipe2(ends, O_CLOEXEC) != 0)
        return fail_errno(err, "cannot write %s", app->saving.path);

    pid_t child = fork();
    if (child == 0) {
        SaveOutcome outcome = { 0 };

        setsid(); /* a hang-up must not cost the file */
        signal(SIGTERM, SIG_DFL);
        signal(SIGXFSZ, SIG_IGN);
        outcome.written = write_file(app, &outcome.words);
        _exit(!write_all(ends[1], (Slice){ (const char *)&outcome, sizeof outcome }));
    }

    bool started = child > 0 || fail_errno(err, "cannot write %s", app->saving.path);
    close(ends[1]);
    if (!started)
        close(ends[0]);
    app->saving.writer = MAX(child, 0);
    app->saving.outcome = ends[0];
    return started;
}

static SaveOutcome await_writer(App *app)
{
    Saving *saving = &app->saving;
    SaveOutcome outcome;
    Error ignored;

    if (TEMP_FAILURE_RETRY(read(saving->outcome, &outcome, sizeof outcome)) != sizeof outcome)
        outcome.written =
            fail(&outcome.words, "writing %s was interrupted; is memory short?", saving->path);
    close(saving->outcome);
    TEMP_FAILURE_RETRY(waitpid(saving->writer, NULL, 0));
    saving->writer = 0;
    if (outcome.written && saving->exporter == exporter_find("prowl") &&
        can_read_again(saving->path))
        history_add(HISTORY_LOG, saving->path, &ignored);
    return outcome;
}

void saving_update(App *app)
{
    if (!app->saving.writer ||
        poll(&(struct pollfd){ .fd = app->saving.outcome, .events = POLLIN }, 1, 0) <= 0)
        return;

    SaveOutcome outcome = await_writer(app);
    if (outcome.written)
        browser_say(app_browser(app), "Wrote %s%s%s", app->saving.path,
                    *outcome.words.message ? "; " : "", outcome.words.message);
    else
        browser_complain(app_browser(app), &outcome.words);
    app->dirty = true;
}

bool saving_finish(App *app, Error *err)
{
    if (!app->saving.writer)
        return true;

    SaveOutcome outcome = await_writer(app);
    return outcome.written || fail(err, "%s", outcome.words.message);
}

static void write_confirmed(void *context, char answer)
{
    App *app = context;
    Error problem;

    (void)answer;
    if (start_writer(app, &problem))
        browser_say(app_browser(app), "Writing %s…", app->saving.path);
    else
        browser_complain(app_browser(app), &problem);
}

static void ask_to_replace(App *app)
{
    char *question = xformat("%s exists. Replace it?  y yes  n no", app->saving.path);

    question_open(&app->dialogs, question, "y", write_confirmed, app);
    free(question);
}

static void path_typed(void *context, const char *path)
{
    App *app = context;

    free(app->saving.path);
    app->saving.path = xstrdup(path);
    /* Its recorder would go on writing to a file that no longer has a name. */
    if (log_is_growing(path))
        browser_say(app_browser(app), "%s is being recorded; save a copy under another name", path);
    else if (access(path, F_OK) == 0)
        ask_to_replace(app);
    else
        write_confirmed(app, 'y');
}

static void ask_for_path(App *app, const Exporter *exporter, bool whole)
{
    const char *source = app->document->files.count ? app->document->files.items[0] : "-";
    Slice name = slice_basename(slice_of(strcmp(source, "-") == 0 ? "profile" : source));
    Slice stem = take_until(&name, '.');
    char *suggestion = xformat("%.*s%s", (int)stem.length, stem.data, exporter->extension);

    app->saving.exporter = exporter;
    app->saving.whole = whole;
    prompt_open(&app->dialogs, (Prompt){ "Save as", suggestion, .is_path = true,
                                         .entered = path_typed, .context = app });
    free(suggestion);
}

static void extent_chosen(void *context, const MenuItem *item)
{
    App *app = context;

    ask_for_path(app, app->saving.exporter, item->value);
}

static void format_chosen(void *context, const MenuItem *item)
{
    App *app = context;

    app->saving.exporter = &exporters[item->value];
    if (app->saving.exporter->is_picture) {
        ask_for_path(app, app->saving.exporter, false);
        return;
    }

    Menu *menu = menu_open(&app->dialogs, "Export", extent_chosen, app);
    menu_add(menu,
             (MenuItem){ true, "The whole profile", "with system nodes and idle time", false });
    menu_add(menu, (MenuItem){ false, "This view", "as selected and transformed", false });
}

static void choose_format(App *app)
{
    Menu *menu = menu_open(&app->dialogs, "Export as", format_chosen, app);
    Error ignored;

    for (int i = 0; exporters[i].name; i++)
        if (exporter_fits(&exporters[i], app->document->profile, &ignored))
            menu_add(menu, (MenuItem){ i, exporters[i].name, exporters[i].summary, false });
}

bool saving_act(App *app, Action action)
{
    if (action != ACT_SAVE && action != ACT_EXPORT)
        return false;
    if (app->loading.active)
        browser_say(app_browser(app), "The log is still loading; save once it is done");
    else if (app->saving.writer)
        browser_say(app_browser(app), "%s is still being written", app->saving.path);
    else if (!profile_has_data(app->document->profile))
        browser_say(app_browser(app), "There is nothing to save yet");
    else if (action == ACT_SAVE)
        ask_for_path(app, exporter_find("prowl"), true);
    else
        choose_format(app);
    return true;
}
