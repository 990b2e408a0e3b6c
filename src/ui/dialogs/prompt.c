#include "ui/dialogs/prompt.h"

#include "ui/widgets/editor.h"
#include "util/file.h"

typedef struct {
    Dialogs *dialogs;
    Prompt prompt;
    char *label;
    Editor editor;
} PromptDialog;

static void draw_prompt(void *self, Canvas canvas)
{
    const PromptDialog *dialog = self;
    int y = canvas.height - 1;
    int x = canvas_print(canvas, 1, y, STYLE_ACCENT | STYLE_BOLD, "%s: ", dialog->label);

    editor_draw(&dialog->editor, canvas_part(canvas, (Rect){ x, y, canvas.width - x, 1 }), true);
    editor_draw_candidates(&dialog->editor, canvas_rows(canvas, y - 1, 1));
}

/* Standard input and output are not to be had from the screen, so "-" is a file like any other. */
static char *path_of(const char *typed)
{
    return expand_home(strcmp(typed, "-") == 0 ? "./-" : typed);
}

static void enter(PromptDialog *dialog)
{
    const char *typed = text_string(&dialog->editor.text);
    char *text = dialog->prompt.is_path ? path_of(typed) : xstrdup(typed);

    dialog_close(dialog->dialogs, dialog);
    if (*text || !dialog->prompt.is_path)
        dialog->prompt.entered(dialog->prompt.context, text);
    free(text);
}

static bool take_prompt_key(void *self, Key key)
{
    PromptDialog *dialog = self;

    if (key == K_ENTER) {
        enter(dialog);
        return true;
    }
    if (key == K_ESCAPE || key == K_CTRL('C')) {
        editor_set(&dialog->editor, "");
        dialog_close(dialog->dialogs, dialog);
    } else if (key == K_TAB && dialog->prompt.is_path) {
        editor_complete(&dialog->editor);
    } else if (!editor_key(&dialog->editor, key)) {
        return false;
    }
    if (dialog->prompt.changed)
        dialog->prompt.changed(dialog->prompt.context, text_string(&dialog->editor.text));
    return true;
}

static void destroy_prompt(void *self)
{
    PromptDialog *dialog = self;

    editor_free(&dialog->editor);
    free(dialog->label);
}

void prompt_open(Dialogs *dialogs, Prompt prompt)
{
    static const DialogOps ops = {
        .kind = DIALOG_LINE,
        .draw = draw_prompt,
        .key = take_prompt_key,
        .takes_text = true,
        .destroy = destroy_prompt,
    };
    PromptDialog *dialog = dialog_open(dialogs, &ops, sizeof *dialog);

    *dialog =
        (PromptDialog){ .dialogs = dialogs, .prompt = prompt, .label = xstrdup(prompt.label) };
    editor_set(&dialog->editor, prompt.initial);
}

typedef struct {
    Dialogs *dialogs;
    char *text;
    const char *answers;
    void (*answered)(void *context, char answer);
    void *context;
} Question;

static void draw_question(void *self, Canvas canvas)
{
    const Question *question = self;

    canvas_fit_end(canvas, 1, canvas.height - 1, canvas.width - 1, STYLE_WARM | STYLE_BOLD,
                   slice_of(question->text));
}

static bool take_answer(void *self, Key key)
{
    const Question *question = self;
    bool offered = key < 0x80 && strchr(question->answers, (int)key);

    if (offered || key == 'n' || key == K_ESCAPE)
        dialog_close(question->dialogs, question);
    if (offered)
        question->answered(question->context, (char)key);
    return key != K_CTRL('Z');
}

static void destroy_question(void *self)
{
    const Question *question = self;

    free(question->text);
}

void question_open(Dialogs *dialogs, const char *text, const char *answers,
                   void (*answered)(void *context, char answer), void *context)
{
    static const DialogOps ops = {
        .kind = DIALOG_LINE,
        .draw = draw_question,
        .key = take_answer,
        .destroy = destroy_question,
    };
    Question *question = dialog_open(dialogs, &ops, sizeof *question);

    *question = (Question){ dialogs, xstrdup(text), answers, answered, context };
}
