/* Questions on the bottom line. Each closes before its function is called. */
#ifndef PROWL_UI_DIALOGS_PROMPT_H
#define PROWL_UI_DIALOGS_PROMPT_H

#include "ui/dialogs/dialog.h"

/* Only `label` and `entered` are needed. */
typedef struct {
    const char *label, *initial;
    bool is_path; /* Tab completes it, and ~ is expanded */
    void (*entered)(void *context, const char *text);
    void (*changed)(void *context, const char *text); /* on each key; with "" if cancelled */
    void *context;
} Prompt;

void prompt_open(Dialogs *dialogs, Prompt prompt);

/* One of the letters of `answers` is passed on; n and Esc only close the question. */
void question_open(Dialogs *dialogs, const char *text, const char *answers,
                   void (*answered)(void *context, char answer), void *context);

#endif
