/* The form that sets up a new profile or session. */
#include <unistd.h>

#include "control/session/file.h"
#include "control/session/options.h"
#include "control/session/words.h"
#include "ui/pages/pages.h"
#include "ui/shell/running.h"
#include "ui/widgets/editor.h"
#include "user/history.h"
#include "util/file.h"

/* The usual fields come first, and then one for each other option of a run. */
enum { PROGRAM, ARGUMENTS, FOLDER, ENVIRONMENT, MODES, LOGGING, WHEN, SESSION_FILE, USUAL_FIELDS };
enum { MOST_FIELDS = USUAL_FIELDS + RUN_OPTIONS, VALUE_X = 18, FIELD_ROWS = 2, HELP_ROWS = 4 };

typedef struct {
    const char *title;
    const char *help;     /* NULL takes the option's */
    const Option *option; /* or NULL */
    bool is_path;
} FormField;

static const FormField usual_fields[USUAL_FIELDS] = {
    [PROGRAM] = { "Program",
                  "A .NET .exe, a project, an ASP.NET folder or page, a native program or a "
                  "script.",
                  .is_path = true },
    [ARGUMENTS] = { "Arguments", .help = "Quoted as for a shell; nothing is expanded." },
    [FOLDER] = { "Folder", "Where the program starts; by default the current folder.",
                 &run_options[OPTION_FOLDER], true },
    [ENVIRONMENT] = { "Environment", "Variables to add, as NAME=VALUE with blanks between them.",
                      .option = &run_options[OPTION_ENV] },
    [MODES] = { "Modes", .option = &run_options[OPTION_MODE] },
    [LOGGING] = { "Logging", "Start with logging off to bring the program to the slow spot first.",
                  .option = &run_options[OPTION_PAUSED] },
    [WHEN] = { "Only when",
               "Log only while one of these holds: cpu>80% rss>2G request>500ms gc>100ms",
               .option = &run_options[OPTION_WHEN] },
    [SESSION_FILE] = { "Session file",
                       "Also save this set-up, such as in app.ini, to run again or to commit.",
                       &run_options[OPTION_SAVE_SESSION], true },
};

/* In the order of mode_name. */
static const char *const mode_helps[] = {
    "Where CPU time goes, at almost no cost. Begin with this.",
    "Counts every call, and times them. The program runs several times slower.",
    "Who allocates what.",
    "Snapshots of a .NET heap, to find what holds the memory.",
    "How long .NET objects live.",
};

_Static_assert(EVERY_MODE == (1 << LENGTH(mode_helps)) - 1, "each mode has its help");

typedef struct {
    App *app;
    bool for_file;
    FormField fields[MOST_FIELDS];
    int count, field, top; /* `top` is the first in sight */
    int room;              /* for so many fields, as last drawn */
    Editor texts[MOST_FIELDS];
    bool ticks[MOST_FIELDS]; /* of flags */
    Modes modes;
    size_t mode; /* under the cursor */
} Form;

static bool is_flag(const Form *form, int field)
{
    return form->fields[field].option && !form->fields[field].option->argument;
}

static bool is_text(const Form *form, int field)
{
    return field != MODES && !is_flag(form, field);
}

/* Returns the column of the next box. An empty canvas only measures. */
static int draw_tick_box(Canvas row, int x, bool ticked, bool selected, const char *name)
{
    return canvas_print(row, x, 0, selected ? STYLE_SELECTED : STYLE_PLAIN, "[%c] %s",
                        ticked ? 'x' : ' ', name) +
           2;
}

static void draw_field(const Form *form, int field, Canvas row)
{
    Canvas value = canvas_part(row, (Rect){ VALUE_X, 0, row.width - VALUE_X - 1, 1 });
    bool active = field == form->field;
    int x = 0;

    canvas_text(row, 2, 0, active ? STYLE_ACCENT | STYLE_BOLD : STYLE_PLAIN,
                slice_of(form->fields[field].title));
    if (is_text(form, field))
        editor_draw(&form->texts[field], value, active);
    if (field == LOGGING)
        draw_tick_box(value, 0, !form->ticks[field], active, "on from the start");
    else if (is_flag(form, field))
        draw_tick_box(value, 0, form->ticks[field], active, "");
    for (size_t i = 0; field == MODES && i < LENGTH(mode_helps); i++)
        x = draw_tick_box(value, x, form->modes & 1U << i, active && i == form->mode, mode_name(i));
}

static void draw_help(const Form *form, Canvas canvas)
{
    const FormField *field = &form->fields[form->field];
    const char *help = form->field == MODES ? mode_helps[form->mode] : field->help;
    Text meaning = { 0 }, text = { 0 };

    if (help)
        text_add(&text, slice_of(help));
    else
        text_format(&text, "--%s%s%s: %s%s.", field->option->name,
                    field->option->argument ? " " : "",
                    field->option->argument ? field->option->argument : "",
                    option_meaning(field->option, &meaning),
                    field->option->repeats ? ", with blanks between" : "");

    int y = canvas_wrap(canvas, 0, STYLE_PLAIN, text_slice(&text));
    canvas_print(canvas, 0, y, STYLE_DIM, "%sUp and Down go from field to field.",
                 !is_text(form, form->field) ? "Space ticks a box. "
                 : field->is_path            ? "Tab completes a path. "
                                             : "");
    array_free(&meaning);
    array_free(&text);
}

static void draw(void *self, Canvas canvas)
{
    Form *form = self;

    form->room = CLAMP((canvas.height - 1 - HELP_ROWS) / FIELD_ROWS, 1, form->count);
    form->top = CLAMP(form->top, form->field - form->room + 1, form->field);
    form->top = CLAMP(form->top, 0, form->count - form->room);
    for (int row = 0; row < form->room; row++)
        draw_field(form, form->top + row, canvas_rows(canvas, 1 + row * FIELD_ROWS, 1));

    int end = form->room * FIELD_ROWS, below = form->count - form->top - form->room;
    if (below)
        canvas_print(canvas, 2, end, STYLE_DIM, "↓ %d more", below);
    editor_draw_candidates(
        &form->texts[form->field],
        canvas_part(canvas, (Rect){ VALUE_X - 1, 2 + (form->field - form->top) * FIELD_ROWS,
                                    canvas.width - VALUE_X, 1 }));
    draw_help(form, canvas_part(canvas, (Rect){ 2, end + 2, canvas.width - 4, canvas.height }));
}

static const char *text_of(Form *form, int field)
{
    return text_string(&form->texts[field].text);
}

/* A path that was completed here starts from here, whichever folder the program runs in. */
static bool add_program(Form *form, Target *target, Error *err)
{
    char *path = expand_home(text_of(form, PROGRAM));
    bool exists = access(path, F_OK) == 0;
    bool moves = *text_of(form, FOLDER) || strchr(text_of(form, SESSION_FILE), '/');
    char *program = exists && moves                ? absolute_path(path)
                    : exists && !strchr(path, '/') ? xformat("./%s", path)
                                                   : NULL;
    bool added = true;

    if (exists)
        strings_add(&target->command, program ? program : path);
    else
        added = words_split(slice_of(path), &target->command, err);
    free(program);
    free(path);
    return added && (target->command.count || fail(err, "name the program to profile"));
}

/* As the command line would, once for each word of an option that repeats. */
static bool take_field(Form *form, int field, Session *session, Target *target, Error *err)
{
    const Option *option = form->fields[field].option;
    RunOption id = (RunOption)option->id;
    StringList words = { 0 };
    bool taken = true;

    if (is_flag(form, field))
        return !form->ticks[field] || run_option_take(id, NULL, session, target, err);
    if (option->repeats)
        taken = words_split(slice_of(text_of(form, field)), &words, err);
    else if (*text_of(form, field))
        strings_add(&words, text_of(form, field));
    for (size_t i = 0; taken && i < words.count; i++)
        taken = run_option_take(id, words.items[i], session, target, err);
    strings_free(&words);
    return taken || fail_within(err, "%s", form->fields[field].title);
}

static bool fill_session(Form *form, Session *session, Error *err)
{
    Target *target = session_add_target(session, NULL);
    bool filled = add_program(form, target, err) &&
                  words_split(slice_of(text_of(form, ARGUMENTS)), &target->command, err);

    session->record.modes = form->modes;
    if (*text_of(form, FOLDER))
        target->folder = resolve_path(NULL, text_of(form, FOLDER));
    for (int field = ENVIRONMENT; filled && field < form->count; field++)
        if (field != MODES && field != SESSION_FILE)
            filled = take_field(form, field, session, target, err);
    return filled && (form->modes || fail(err, "tick a mode")) && session_check(session, err);
}

static bool save(const Session *session, const char *path, Error *err)
{
    if (access(path, F_OK) == 0)
        return fail(err, "%s exists; choose another name", path);
    return session_write(session, path, err);
}

static bool carry_out(Form *form, const Session *session, const char *path, Error *err)
{
    if (form->for_file && !path)
        return fail(err, "name the session's file");
    if (path && !save(session, path, err))
        return false;
    if (form->for_file)
        return history_add(HISTORY_SESSION, path, err);
    if (running_start(form->app, session, path, err))
        return true;
    /* The form stays open, and the file would be in the way of its next try. */
    if (path)
        unlink(path);
    return false;
}

static void submit(Form *form)
{
    char *path =
        *text_of(form, SESSION_FILE) ? resolve_path(NULL, text_of(form, SESSION_FILE)) : NULL;
    Session session = { 0 };
    Error problem;

    if (fill_session(form, &session, &problem) && carry_out(form, &session, path, &problem))
        dialog_close(&form->app->dialogs, form);
    else
        browser_complain(app_browser(form->app), &problem);
    session_clear(&session);
    free(path);
}

/* False once there is nothing more to complete or to offer, so that Tab moves on. */
static bool complete(Editor *editor)
{
    size_t length = editor->text.count;
    bool offered = editor->candidates.count > 0;

    return length && editor_complete(editor) &&
           (editor->text.count > length || (editor->candidates.count && !offered));
}

static void tick(Form *form, Key key)
{
    if (key == ' ' && is_flag(form, form->field))
        form->ticks[form->field] ^= true;
    else if (key == ' ')
        form->modes ^= 1U << form->mode;
    else if (key == K_LEFT || key == K_RIGHT)
        form->mode =
            (form->mode + (key == K_LEFT ? LENGTH(mode_helps) - 1 : 1)) % LENGTH(mode_helps);
}

static bool take_key(void *self, Key key)
{
    Form *form = self;
    Editor *editor = &form->texts[form->field];

    if (key == K_TAB && form->fields[form->field].is_path && complete(editor))
        return true;
    if (key == K_TAB || key == K_DOWN)
        form->field = (form->field + 1) % form->count;
    else if (key == K_BACK_TAB || key == K_UP)
        form->field = (form->field + form->count - 1) % form->count;
    else if (is_text(form, form->field))
        return editor_key(editor, key);
    else if (key_is_text(key) || key == K_LEFT || key == K_RIGHT || key == K_BACKSPACE)
        tick(form, key);
    else
        return false;
    return true;
}

static bool act(void *self, Action action)
{
    if (action == ACT_ENTER)
        submit(self);
    return action == ACT_ENTER;
}

static bool point(void *self, Mouse mouse)
{
    Form *form = self;
    int x = VALUE_X;

    if (!mouse_is_click(mouse) || mouse.y < 1 || mouse.y > form->room * FIELD_ROWS)
        return true;
    form->field = form->top + (mouse.y - 1) / FIELD_ROWS;
    for (size_t i = 0; form->field == MODES && i < LENGTH(mode_helps) && x <= mouse.x; i++) {
        form->mode = i;
        x = draw_tick_box((Canvas){ 0 }, x, false, false, mode_name(i));
    }
    if (!is_text(form, form->field) && mouse.x >= VALUE_X)
        tick(form, ' ');
    return true;
}

static void destroy(void *self)
{
    Form *form = self;

    for (int field = 0; field < form->count; field++)
        editor_free(&form->texts[field]);
}

#define FORM_OPS(heading, verb)                                                                    \
    {                                                                                              \
        .kind = DIALOG_PAGE, .title = (heading),                                                   \
        .hints = { { ACT_ENTER, (verb) }, { ACT_BACK, "cancel" } }, .draw = draw, .key = take_key, \
        .takes_text = true, .act = act, .point = point, .destroy = destroy,                        \
    }

/* `quiet` is for runs without a screen, and `session` has a page of its own. */
static bool needs_field(const Option *option)
{
    for (int field = 0; field < USUAL_FIELDS; field++)
        if (usual_fields[field].option == option)
            return false;
    return option->id != OPTION_QUIET && option->id != OPTION_SESSION;
}

void setup_page_open(App *app, bool for_file)
{
    static const DialogOps to_run = FORM_OPS("New profile", "start");
    static const DialogOps to_save = FORM_OPS("New session", "save");
    Form *form = dialog_open(&app->dialogs, for_file ? &to_save : &to_run, sizeof *form);

    *form = (Form){ .app = app, .for_file = for_file, .modes = MODE_SAMPLE, .count = USUAL_FIELDS };
    memcpy(form->fields, usual_fields, sizeof usual_fields);
    for (const Option *option = run_options; option < run_options + RUN_OPTIONS; option++)
        if (needs_field(option))
            form->fields[form->count++] =
                (FormField){ option->name, NULL, option,
                             option->id == OPTION_OUTPUT || option->id == OPTION_REPORTS };
    if (for_file)
        editor_set(&form->texts[SESSION_FILE], "session.ini");
}
