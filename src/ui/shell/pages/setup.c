/* The form that sets up a new profile or session. */
#include <unistd.h>

#include "control/session/file.h"
#include "control/session/keys.h"
#include "control/session/words.h"
#include "ui/shell/pages/pages.h"
#include "ui/shell/running.h"
#include "ui/widgets/editor.h"
#include "user/history.h"
#include "util/file.h"

typedef enum {
    PROGRAM,
    ARGUMENTS,
    FOLDER,
    ENVIRONMENT,
    MODES,
    LOGGING,
    WHEN,
    SESSION_FILE,
    FIELD_COUNT
} FieldId;

enum { VALUE_X = 16, FIELD_ROWS = 2, HELP_Y = 1 + FIELD_COUNT * FIELD_ROWS };

static const struct {
    const char *title, *help;
    bool is_path;
} fields[FIELD_COUNT] = {
    [PROGRAM] = { "Program",
                  "A .NET .exe, a project, an ASP.NET folder or page, a native program or a "
                  "script.",
                  true },
    [ARGUMENTS] = { "Arguments", "Quoted as for a shell; nothing is expanded.", false },
    [FOLDER] = { "Folder", "Where the program starts; by default the current folder.", true },
    [ENVIRONMENT] = { "Environment", "Variables to add, as NAME=VALUE with blanks between them.",
                      false },
    [MODES] = { "Modes", NULL, false },
    [LOGGING] = { "Logging", "Start with logging off to bring the program to the slow spot first.",
                  false },
    [WHEN] = { "Only when",
               "Log only while one of these holds: cpu>80% rss>2G request>500ms gc>100ms", false },
    [SESSION_FILE] = { "Session file",
                       "Also save this set-up, such as in app.ini, to run again or to commit.",
                       true },
};

static const struct {
    Mode mode;
    const char *name, *help;
} modes[] = {
    { MODE_SAMPLE, "sample", "Where CPU time goes, at almost no cost. Begin with this." },
    { MODE_CALLS, "calls",
      "Counts every call, and times them. The program runs several times slower." },
    { MODE_ALLOC, "alloc", "Who allocates what." },
    { MODE_HEAP, "heap", "Snapshots of a .NET heap, to find what holds the memory." },
    { MODE_LIFETIME, "lifetime", "How long .NET objects live." },
};

typedef struct {
    App *app;
    bool for_file;
    FieldId field;
    Editor texts[FIELD_COUNT];
    uint32_t modes;
    size_t mode; /* under the cursor */
    bool paused;
} Form;

static bool is_text(FieldId field)
{
    return field != MODES && field != LOGGING;
}

static int draw_box(Canvas row, int x, bool ticked, bool selected, const char *name)
{
    return canvas_print(row, x, 0, selected ? STYLE_SELECTED : STYLE_PLAIN, "[%c] %s",
                        ticked ? 'x' : ' ', name) +
           2;
}

static void draw_field(const Form *form, FieldId field, Canvas row)
{
    Canvas value = canvas_part(row, (Rect){ VALUE_X, 0, row.width - VALUE_X - 1, 1 });
    bool active = field == form->field;
    int x = 0;

    canvas_text(row, 2, 0, active ? STYLE_ACCENT | STYLE_BOLD : STYLE_PLAIN,
                slice_of(fields[field].title));
    if (is_text(field))
        editor_draw(&form->texts[field], value, active);
    if (field == LOGGING)
        draw_box(value, 0, !form->paused, active, "on from the start");
    for (size_t i = 0; field == MODES && i < LENGTH(modes); i++)
        x = draw_box(value, x, form->modes & modes[i].mode, active && i == form->mode,
                     modes[i].name);
}

static void draw(void *self, Canvas canvas)
{
    const Form *form = self;
    Canvas help = canvas_part(canvas, (Rect){ 2, HELP_Y, canvas.width - 4, canvas.height });
    const char *keys =
        !is_text(form->field)         ? "Space ticks a box. Up and Down go from field to field."
        : fields[form->field].is_path ? "Tab completes a path. Up and Down go from field to field."
                                      : "Up and Down go from field to field.";

    for (FieldId field = 0; field < FIELD_COUNT; field++)
        draw_field(form, field, canvas_rows(canvas, 1 + (int)field * FIELD_ROWS, 1));
    editor_draw_candidates(
        &form->texts[form->field],
        canvas_part(canvas, (Rect){ VALUE_X - 1, 2 + (int)form->field * FIELD_ROWS,
                                    canvas.width - VALUE_X, 1 }));

    int y = canvas_wrap(
        help, 0, STYLE_PLAIN,
        slice_of(form->field == MODES ? modes[form->mode].help : fields[form->field].help));
    canvas_wrap(help, y, STYLE_DIM, slice_of(keys));
}

static const char *text_of(Form *form, FieldId field)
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

static bool add_environment(Form *form, Target *target, Error *err)
{
    StringList words = { 0 };
    bool added = words_split(slice_of(text_of(form, ENVIRONMENT)), &words, err);

    for (size_t i = 0; added && i < words.count; i++)
        added = target_set(target, "env", words.items[i], err);
    strings_free(&words);
    return added;
}

static bool add_conditions(Form *form, Session *session, Error *err)
{
    StringList words = { 0 };
    bool added = words_split(slice_of(text_of(form, WHEN)), &words, err);

    for (size_t i = 0; added && i < words.count; i++)
        added = session_set(session, "when", words.items[i], err);
    strings_free(&words);
    return added;
}

static bool fill_session(Form *form, Session *session, Error *err)
{
    Target *target = session_add_target(session, NULL);

    session->record.modes = form->modes;
    session->paused = form->paused;
    if (*text_of(form, FOLDER))
        target->folder = resolve_path(NULL, text_of(form, FOLDER));
    return add_program(form, target, err) &&
           words_split(slice_of(text_of(form, ARGUMENTS)), &target->command, err) &&
           add_environment(form, target, err) && add_conditions(form, session, err) &&
           (form->modes || fail(err, "tick a mode")) && session_check(session, err);
}

static bool save(const Session *session, const char *path, Error *err)
{
    if (access(path, F_OK) == 0)
        return fail(err, "%s exists; choose another name", path);
    return session_write(session, path, err);
}

static bool carry_out(Form *form, const Session *session, const char *path, Error *err)
{
    if (path && !save(session, path, err))
        return false;
    if (!form->for_file)
        return running_start(form->app, session, path, err);
    return path ? history_add(HISTORY_SESSION, path, err) : fail(err, "name the session's file");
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
    if (key == ' ' && form->field == LOGGING)
        form->paused = !form->paused;
    else if (key == ' ')
        form->modes ^= modes[form->mode].mode;
    else if (key == K_LEFT || key == K_RIGHT)
        form->mode = (form->mode + (key == K_LEFT ? LENGTH(modes) - 1 : 1)) % LENGTH(modes);
}

static bool take_key(void *self, Key key)
{
    Form *form = self;
    Editor *editor = &form->texts[form->field];

    if (key == K_TAB && fields[form->field].is_path && complete(editor))
        return true;
    if (key == K_TAB || key == K_DOWN)
        form->field = (form->field + 1) % FIELD_COUNT;
    else if (key == K_BACK_TAB || key == K_UP)
        form->field = (form->field + FIELD_COUNT - 1) % FIELD_COUNT;
    else if (is_text(form->field))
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

    if ((mouse.kind != MOUSE_CLICK && mouse.kind != MOUSE_DOUBLE_CLICK) || mouse.y < 1 ||
        mouse.y >= HELP_Y)
        return true;
    form->field = (FieldId)((mouse.y - 1) / FIELD_ROWS);
    for (size_t i = 0; form->field == MODES && i < LENGTH(modes) && x <= mouse.x; i++) {
        form->mode = i;
        x = draw_box((Canvas){ 0 }, x, false, false, modes[i].name);
    }
    if (!is_text(form->field) && mouse.x >= VALUE_X)
        tick(form, ' ');
    return true;
}

static void destroy(void *self)
{
    Form *form = self;

    for (FieldId field = 0; field < FIELD_COUNT; field++)
        editor_free(&form->texts[field]);
}

#define FORM_OPS(heading, verb)                                                                    \
    {                                                                                              \
        .kind = DIALOG_PAGE, .title = (heading),                                                   \
        .hints = { { ACT_ENTER, (verb) }, { ACT_BACK, "cancel" } }, .draw = draw, .key = take_key, \
        .takes_text = true, .act = act, .point = point, .destroy = destroy,                        \
    }

void setup_page_open(App *app, bool for_file)
{
    static const DialogOps to_run = FORM_OPS("New profile", "start");
    static const DialogOps to_save = FORM_OPS("New session", "save");
    Form *form = dialog_open(&app->dialogs, for_file ? &to_save : &to_run, sizeof *form);

    *form = (Form){ .app = app, .for_file = for_file, .modes = MODE_SAMPLE };
    if (for_file)
        editor_set(&form->texts[SESSION_FILE], "session.ini");
}
