/* What the running program prints, and a way to type to it. */
#include "ui/dialogs/dialog.h"
#include "ui/live/live.h"
#include "ui/panes/panes.h"

typedef struct {
    size_t target;
    bool scrolled; /* else the last line follows the output */
    size_t bottom; /* the last line shown */
    int height;
} Screenful;

static bool available(const Browser *browser)
{
    return browser->live;
}

static const Transcript *shown_transcript(const Pane *pane)
{
    const Screenful *output = pane->state;

    return pane->browser->live->transcripts[output->target];
}

static void draw_silence(const Live *live, Canvas canvas)
{
    const RunStatus *status = run_status(live->run);

    if (status->state == RUN_FAILED)
        canvas_notice(canvas, status->problem.message);
    else if (status->attached)
        canvas_notice(canvas, "The program prints to its own terminal.");
    else
        canvas_notice(canvas, "The program has printed nothing.");
}

static int rows_of(const Transcript *transcript, size_t line, Canvas canvas)
{
    return canvas_break(canvas_rows(canvas, 0, 0), 0, STYLE_PLAIN,
                        transcript_line(transcript, line));
}

/* The last whole line on the canvas when it is scrolled to the very start. */
static size_t least_bottom(const Transcript *transcript, Canvas canvas)
{
    size_t line = transcript_first(transcript);
    int rows = rows_of(transcript, line, canvas);

    while (line < transcript->last &&
           (rows += rows_of(transcript, line + 1, canvas)) <= canvas.height)
        line++;
    return line;
}

/* In any case, as in the other panes. */
static bool matches(Browser *browser, Slice line)
{
    char *text = xstrndup(line.data, line.length);
    bool found = browser->search.count && strcasestr(text, text_string(&browser->search));

    free(text);
    return found;
}

static void draw_lines(Browser *browser, const Transcript *transcript, size_t bottom, Canvas canvas)
{
    size_t top = bottom + 1;
    int rows = 0;

    while (top > transcript_first(transcript) && rows < canvas.height)
        rows += rows_of(transcript, --top, canvas);
    for (int y = MIN(canvas.height - rows, 0); top <= transcript->last && y < canvas.height;
         top++) {
        Slice line = transcript_line(transcript, top);

        y += canvas_break(canvas, y, matches(browser, line) ? STYLE_MATCH : STYLE_PLAIN, line);
    }
}

static void draw(Pane *pane, Canvas canvas)
{
    Screenful *output = pane->state;
    const Transcript *transcript = shown_transcript(pane);
    Canvas text = canvas_part(canvas, (Rect){ 1, 0, canvas.width - 1, canvas.height });

    live_resize(pane->browser->live, text.width, text.height);
    output->height = MAX(canvas.height, 1);
    if (!transcript) {
        draw_silence(pane->browser->live, canvas);
        return;
    }
    output->bottom = MAX(output->bottom, least_bottom(transcript, text));
    output->scrolled &= output->bottom < transcript->last;
    if (!output->scrolled)
        output->bottom = transcript->last;
    draw_lines(pane->browser, transcript, output->bottom, text);
}

typedef struct {
    Browser *browser;
    size_t target;
} Typing;

static void draw_typing(void *self, Canvas canvas)
{
    (void)self;
    canvas_text(canvas, 1, canvas.height - 1, STYLE_WARM | STYLE_BOLD,
                slice_of("Keys go to the program, until Esc"));
}

static bool pass_key(void *self, Key key)
{
    const Typing *typing = self;
    Run *run = typing->browser->live->run;
    Text bytes = { 0 };

    if (key == K_ESCAPE) {
        dialog_close(typing->browser->dialogs, self);
        return true;
    }
    key_bytes(key, &bytes);
    run_send_keys(run, typing->target, text_slice(&bytes));
    array_free(&bytes);
    return true;
}

static const DialogOps typing_ops = {
    .kind = DIALOG_LINE,
    .draw = draw_typing,
    .key = pass_key,
    .takes_text = true,
};

/* A program that was attached to has a terminal of its own, and no recorder of the heap. */
static bool offers(const Pane *pane, Action action)
{
    const RunStatus *status = run_status(pane->browser->live->run);

    return !run_is_over(status) && (action == ACT_STOP || !status->attached);
}

static void start_typing(Pane *pane)
{
    Screenful *output = pane->state;

    output->scrolled = false;
    if (!offers(pane, ACT_ENTER)) {
        browser_say(pane->browser, "There is no program to type to");
        return;
    }

    Typing *typing = dialog_open(pane->browser->dialogs, &typing_ops, sizeof *typing);
    *typing = (Typing){ pane->browser, output->target };
}

void output_stop_typing(Browser *browser)
{
    Dialog top = dialogs_top(browser->dialogs);

    if (top.ops == &typing_ops)
        dialog_close(browser->dialogs, top.self);
}

static void find(Pane *pane, bool backwards)
{
    Screenful *output = pane->state;
    const Transcript *transcript = shown_transcript(pane);
    size_t first = transcript ? transcript_first(transcript) : 0;
    size_t count = transcript ? transcript->last - first + 1 : 0;

    for (size_t step = 1; step <= count; step++) {
        size_t line =
            first +
            (MAX(output->bottom, first) - first + (backwards ? count - step : step)) % count;

        if (matches(pane->browser, transcript_line(transcript, line))) {
            output->bottom = line;
            output->scrolled = true;
            return;
        }
    }
    browser_say(pane->browser, "The output does not hold \"%s\"",
                text_string(&pane->browser->search));
}

static bool scroll(Screenful *output, Action action)
{
    size_t lines = action == ACT_UP || action == ACT_DOWN ? 1 : (size_t)output->height;

    if (action == ACT_UP || action == ACT_PAGE_UP || action == ACT_FIRST)
        output->bottom -= action == ACT_FIRST ? output->bottom : MIN(lines, output->bottom);
    else if (action == ACT_DOWN || action == ACT_PAGE_DOWN)
        output->bottom += lines;
    else if (action != ACT_LAST)
        return false;
    output->scrolled = action != ACT_LAST;
    return true;
}

static bool act(Pane *pane, Action action)
{
    Screenful *output = pane->state;
    size_t targets = MAX(run_session(pane->browser->live->run)->targets.count, 1);

    if (action == ACT_ENTER)
        start_typing(pane);
    else if (action == ACT_NEXT_PROGRAM)
        *output = (Screenful){ .target = (output->target + 1) % targets };
    else if ((action == ACT_NEXT_MATCH || action == ACT_PREVIOUS_MATCH) &&
             pane->browser->search.count)
        find(pane, action == ACT_PREVIOUS_MATCH);
    else
        return scroll(output, action);
    return true;
}

static void describe(Pane *pane, Text *out)
{
    const Screenful *output = pane->state;
    const Run *run = pane->browser->live->run;
    const Session *session = run_session(run);

    if (output->target < session->targets.count)
        text_add(out, slice_of(target_name(&session->targets.items[output->target])));
    if (session->targets.count > 1)
        text_format(out, " (%zu of %zu)", output->target + 1, session->targets.count);
    if (*run_status(run)->address)
        text_format(out, "   %s", run_status(run)->address);
    if (output->scrolled)
        text_add(out, slice_of("   scrolled back"));
}

const PaneOps output_pane = {
    .title = "Output",
    .help = "What the program prints, as plain text. After Enter, your keys go to the program, "
            "until Esc.",
    .scopes = IN(SCOPE_OUTPUT),
    .hints = { { ACT_ENTER, "type" }, { ACT_SNAPSHOT, NULL }, { ACT_STOP, NULL } },
    .state_size = sizeof(Screenful),
    .available = available,
    .draw = draw,
    .act = act,
    .offers = offers,
    .describe = describe,
};
