/* Runs a command on a pty, with libvterm as its terminal, and reads the screen as a user would. */
#ifndef PROWL_TESTS_SCREEN_H
#define PROWL_TESTS_SCREEN_H

#include "support/command.h"
#include "ui/term/key.h"

typedef struct Screen Screen;

/*
 * Has bash run the command in the scratch folder, with TERM=xterm-256color; a simple command takes
 * the shell's place. Whatever still runs when the test ends is hung up on.
 */
Screen *screen_start(int columns, int rows, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* Runs prowl with these arguments, and waits until it has loaded and shows its tabs. */
Screen *screen_browse(int columns, int rows, const char *arguments);
void screen_wait_for_load(Screen *screen);

/* Keys by name, with blanks between them: "j j Enter Ctrl-U". */
void screen_press(Screen *screen, const char *keys);

/* Bytes as they are. */
void screen_type(Screen *screen, const char *text);

/* Positions count from 0. A double click is two clicks. */
void screen_mouse(Screen *screen, MouseKind kind, int x, int y);
void screen_click_on(Screen *screen, const char *text);
void screen_resize(Screen *screen, int columns, int rows);

/* Takes in what has come, without waiting. */
void screen_poll(Screen *screen);

/* Until the command, which must be prowl itself, has taken all input and sleeps; or has ended. */
void screen_wait_until_idle(Screen *screen);

/* What is sent between these two reaches the command at once, with no drawing in between. */
void screen_hold(Screen *screen);
void screen_release(Screen *screen);

/* These end the test if the screen does not come to that in half a minute. `pattern` is an ERE. */
#define wait_for(screen, text) screen_wait(screen, SCREEN_HOLDS, text, __FILE__, __LINE__)
#define wait_until_gone(screen, text) screen_wait(screen, SCREEN_LACKS, text, __FILE__, __LINE__)
#define wait_for_match(screen, pattern) \
    screen_wait(screen, SCREEN_MATCHES, pattern, __FILE__, __LINE__)
/* The last line but one, which names the selection. */
#define wait_for_detail(screen, text) screen_wait(screen, SCREEN_DETAIL, text, __FILE__, __LINE__)

typedef enum { SCREEN_HOLDS, SCREEN_LACKS, SCREEN_MATCHES, SCREEN_DETAIL } ScreenCondition;

void screen_wait(Screen *screen, ScreenCondition condition, const char *text, const char *file,
                 int line);

/* Each row ends with a line feed, and has no blanks before it. Both hold until the test ends. */
const char *screen_text(Screen *screen);
const char *screen_row(Screen *screen, int y);

/* Where the text first begins; false if nowhere. */
bool screen_find(Screen *screen, const char *text, int *x, int *y);

typedef struct {
    char text[32];
    int foreground, background; /* of the 256; -1 is the terminal's own */
    bool bold, underline, reverse;
} ScreenCell;

ScreenCell screen_cell(Screen *screen, int x, int y);

/* The first cell of that text, which must be there. */
ScreenCell screen_cell_of(Screen *screen, const char *text);

/* All that the terminal has received; holds until it receives more. */
Slice screen_received(const Screen *screen);

int screen_pid(const Screen *screen);

/* Whether the second screen, the mouse and raw input are off, and the cursor is shown. */
bool screen_is_restored(const Screen *screen);

/* Each waits for the command to end, and returns its status as a shell gives it. */
int screen_finish(Screen *screen);
int screen_hang_up(Screen *screen);

/* Expects status 0 and a restored terminal; the second presses q first. */
void screen_expect_clean_end(Screen *screen);
void screen_quit(Screen *screen);

#endif
