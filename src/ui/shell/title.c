/* The top row: what is open, and how its loading or its program stands. */
#include "ui/shell/app.h"

#include "ui/live/live.h"
#include "ui/shell/running.h"

static void add_file_name(const char *path, Text *out)
{
    text_add(out,
             strcmp(path, "-") == 0 ? slice_of("standard input") : slice_basename(slice_of(path)));
}

static void name_document(const Document *document, const Browser *browser, Text *out)
{
    if (document->baseline && browser->options.compare) {
        add_file_name(document->baseline, out);
        text_add(out, slice_of(" → "));
    }
    if (document->files.count)
        add_file_name(document->files.items[0], out);
    if (document->files.count > 1)
        text_format(out, " and %zu more", document->files.count - 1);
}

static void name_screen(App *app, Text *out)
{
    const DialogOps *page = dialogs_page(&app->dialogs).ops;

    if (page)
        text_add(out, slice_of(page->title));
    else if (app->document)
        name_document(app->document, app_browser(app), out);
}

static void describe_end(const RunStatus *status, Text *out)
{
    if (status->attached)
        text_add(out, slice_of("detached"));
    else if (status->exit_signal)
        text_format(out, "exited: %s", strsignal(status->exit_signal));
    else if (status->exit_status)
        text_format(out, "exited with status %d", status->exit_status);
    else
        text_add(out, slice_of("exited"));
}

static Style describe_run(const RunStatus *status, Text *out)
{
    long seconds = (long)((clock_now() - status->since) / SECOND);

    if (status->state == RUN_EXITED)
        describe_end(status, out);
    else if (status->state == RUN_FAILED)
        text_add(out, slice_of("failed"));
    else if (status->stopping)
        text_add(out, slice_of("stopping…"));
    else if (status->state == RUN_LOGGING)
        text_format(out, "● logging %ld:%02ld  period %u", seconds / 60, seconds % 60,
                    status->period);
    else
        text_add(out,
                 slice_of(status->state == RUN_PAUSED ? (status->armed ? "○ armed" : "○ paused")
                          : status->state == RUN_RUNNING ? "running"
                                                         : "starting"));
    if (status->switching && !run_is_over(status))
        text_add(out, slice_of(" …"));
    return status->state == RUN_LOGGING || status->state == RUN_FAILED ? STYLE_ALERT : STYLE_TITLE;
}

static Style describe_state(App *app, Text *out)
{
    const Loading *loading = &app->loading;

    if (app->frozen)
        text_add(out, slice_of("frozen  "));
    if (loading->active && loading->size)
        text_format(out, "loading %.0f%%", 100 * (double)loading->done / (double)loading->size);
    else if (loading->active)
        text_format(
            out, "loading %s",
            figure_amount((int64_t)loading->done, (Scale){ UNIT_BYTES, 0 }, (FigureStyle){ 0 })
                .text);
    else if (running_matters(app))
        return describe_run(&app_browser(app)->live->seen, out);
    else if (app->document && app->document->follower)
        text_add(out, slice_of("following"));
    return STYLE_TITLE;
}

void draw_title(App *app, Canvas row)
{
    Text name = { 0 }, state = { 0 };
    Style style = describe_state(app, &state);
    int end = row.width - (state.count ? slice_width(text_slice(&state)) + 2 : 0);

    name_screen(app, &name);
    canvas_fill(row, (Rect){ 0, 0, row.width, 1 }, STYLE_TITLE, " ");

    int x = canvas_text(row, 1, 0, STYLE_TITLE | STYLE_BOLD, slice_of("prowl")) + 2;
    canvas_fit(row, x, 0, end - x - 1, STYLE_TITLE, text_slice(&name));
    if (state.count)
        canvas_print(row, MAX(end, 0), 0, style, " %s ", text_string(&state));
    array_free(&name);
    array_free(&state);
}
