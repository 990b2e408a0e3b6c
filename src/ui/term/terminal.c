#include "ui/term/terminal.h"

#include <curses.h>
#include <errno.h>
#include <fcntl.h>
#include <langinfo.h>
#include <locale.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <sys/ioctl.h>
#include <sys/wait.h>
#include <term.h>
#include <unistd.h>

#include "ui/term/keyboard.h"
#include "ui/term/signals.h"
#include "util/clock.h"
#include "util/file.h"

#define MOUSE_ON "\033[?1002h\033[?1006h"
#define PASTE_ON "\033[?2004h"
#define CURSOR_ON "\033[?25h"
#define MODES_OFF "\033[?1002l\033[?1006l\033[?2004l"

/* Also undoes what curses and termkey did: colours, cursor, keypad and the second screen. */
static const char rescue_sequence[] = MODES_OFF "\033[m\033[?1l\033>\033[?1049l" CURSOR_ON;

struct Terminal {
    FILE *stream;
    int tty, signal_pipe;
    SCREEN *screen;
    Keyboard *keyboard;
    TerminalLook look;
    bool mouse;
    bool hung_up, ended;
};

/* A locale that ssh forwarded may not exist here, and a container often names none. */
static bool choose_utf8(void)
{
    static const char *const variables[] = { "LC_ALL", "LC_CTYPE", "LANG" };
    const char *name = NULL;

    for (size_t i = 0; i < LENGTH(variables) && !(name && *name); i++)
        name = getenv(variables[i]);
    if (setlocale(LC_CTYPE, "") && strcmp(nl_langinfo(CODESET), "UTF-8") == 0)
        return true;
    return (!name || !*name || strcasestr(name, "utf")) && setlocale(LC_CTYPE, "C.UTF-8");
}

/* The Linux console's fonts have neither thin blocks nor small triangles. */
static bool lacks_glyphs(const char *type)
{
    return slice_starts(slice_of(type), "linux") || slice_starts(slice_of(type), "vt");
}

/* Both libraries read TERM. The programs that we start get the user's own again. */
static bool start_libraries(Terminal *terminal)
{
    const char *type = getenv("TERM");
    char *original = type ? xstrdup(type) : NULL;
    int status;

    if (setupterm(NULL, terminal->tty, &status) == OK)
        del_curterm(cur_term);
    else
        setenv("TERM", "xterm-256color", 1);
    terminal->screen = newterm(NULL, terminal->stream, terminal->stream);
    terminal->keyboard = terminal->screen ? keyboard_new(terminal->tty) : NULL;
    if (terminal->keyboard)
        keyboard_start(terminal->keyboard);
    if (original)
        setenv("TERM", original, 1);
    else
        unsetenv("TERM");
    free(original);
    return terminal->keyboard;
}

void terminal_repaint(Terminal *terminal)
{
    struct winsize size;

    if (ioctl(terminal->tty, TIOCGWINSZ, &size) == 0 && size.ws_row && size.ws_col)
        resize_term(size.ws_row, size.ws_col);
    clearok(curscr, true);
}

static void take_over(Terminal *terminal)
{
    signals_set_rescue(rescue_sequence);
    reset_prog_mode();
    keyboard_start(terminal->keyboard);
    write_all(terminal->tty, slice_of(terminal->mouse ? MOUSE_ON PASTE_ON : PASTE_ON));
    terminal_repaint(terminal);
}

static void hand_back(Terminal *terminal)
{
    write_all(terminal->tty, slice_of(MODES_OFF));
    keyboard_stop(terminal->keyboard);
    endwin();
    /* In libvterm, as under Neovim, leaving the second screen can hide the cursor again. */
    write_all(terminal->tty, slice_of(CURSOR_ON));
    signals_set_rescue(NULL);
}

static int start_colors(void)
{
    const char *refused = getenv("NO_COLOR");

    if ((refused && *refused) || !has_colors() || start_color() == ERR ||
        use_default_colors() == ERR)
        return 0;
    /* Direct-colour entries read a number above 7 as red, green and blue. */
    return COLORS == 256 ? 256 : 8;
}

static bool start(Terminal *terminal, TerminalOptions options, Error *err)
{
    const char *type = getenv("TERM");

    terminal->look.ascii = !choose_utf8() || options.ascii || lacks_glyphs(type);
    terminal->mouse = options.mouse;
    if (slice_is(slice_of(type), "dumb"))
        return fail(err, "this terminal cannot move its cursor (TERM=dumb); try prowl report");
    terminal->stream = fopen("/dev/tty", "r+e");
    if (!terminal->stream)
        return fail(err, "there is no terminal to draw on; prowl report prints to a file or pipe");
    terminal->tty = fileno(terminal->stream);
    terminal->signal_pipe = signals_catch(terminal->tty);
    if (terminal->signal_pipe < 0)
        return fail_errno(err, "cannot set up the terminal");
    if (!start_libraries(terminal))
        return fail(err, "no description of this terminal is installed; install ncurses-base");

    terminal->look.colors = start_colors();
    raw();
    noecho();
    nonl();
    idlok(stdscr, true);
    leaveok(stdscr, true);
    typeahead(-1);
    curs_set(0);
    def_prog_mode();
    take_over(terminal);
    return true;
}

Terminal *terminal_open(TerminalOptions options, Error *err)
{
    Terminal *terminal = xcalloc(1, sizeof *terminal);

    terminal->signal_pipe = -1;
    if (start(terminal, options, err))
        return terminal;
    terminal_close(terminal);
    return NULL;
}

void terminal_close(Terminal *terminal)
{
    if (!terminal)
        return;
    if (terminal->keyboard)
        hand_back(terminal);
    else if (terminal->screen)
        endwin();
    keyboard_free(terminal->keyboard);
    if (terminal->screen)
        delscreen(terminal->screen);
    if (terminal->signal_pipe >= 0)
        signals_release();
    if (terminal->stream)
        fclose(terminal->stream);
    free(terminal);
}

void terminal_wait(Terminal *terminal, int fd, int64_t deadline)
{
    struct pollfd watched[] = {
        { terminal->hung_up ? -1 : terminal->tty, POLLIN, 0 },
        { terminal->signal_pipe, POLLIN, 0 },
        { fd, POLLIN, 0 },
    };
    int64_t until = MIN(deadline, keyboard_deadline(terminal->keyboard));
    int64_t left = (until - clock_now()) / MILLISECOND + 1;

    poll(watched, LENGTH(watched), until <= clock_now() ? 0 : (int)MIN(left, INT32_MAX));
    if (watched[0].revents & (POLLHUP | POLLERR | POLLNVAL))
        terminal->hung_up = true;
    else if (watched[0].revents)
        keyboard_read(terminal->keyboard);
}

static bool next_signal(Terminal *terminal, Input *input)
{
    for (int number; (number = signals_next());) {
        if (number == SIGPIPE || number == SIGXFSZ)
            continue;
        if (number == SIGTSTP)
            terminal_suspend(terminal);
        if (number == SIGWINCH)
            terminal_repaint(terminal);
        input->kind = number == SIGTSTP || number == SIGWINCH ? INPUT_RESIZE : INPUT_END;
        return true;
    }
    return false;
}

bool terminal_next(Terminal *terminal, Input *input)
{
    *input = (Input){ .kind = INPUT_END };

    bool any = next_signal(terminal, input) || terminal->hung_up ||
               keyboard_next(terminal->keyboard, input);
    if (!any || terminal->ended)
        return false;
    terminal->ended = input->kind == INPUT_END;
    return true;
}

Canvas terminal_canvas(const Terminal *terminal)
{
    Rect all = { 0, 0, getmaxx(stdscr), getmaxy(stdscr) };

    return (Canvas){ all.width, all.height, terminal->look, 0, 0, all };
}

void terminal_show(Terminal *terminal)
{
    if (!terminal->hung_up)
        refresh();
}

void terminal_suspend(Terminal *terminal)
{
    hand_back(terminal);
    signals_stop_job();
    take_over(terminal);
}

static bool spawn_and_wait(int tty, const char *const argv[], Error *err)
{
    posix_spawn_file_actions_t files;
    pid_t child;
    int status = 0;

    posix_spawn_file_actions_init(&files);
    for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
        posix_spawn_file_actions_adddup2(&files, tty, fd);
    errno = posix_spawnp(&child, argv[0], &files, NULL, (char *const *)argv, environ);
    posix_spawn_file_actions_destroy(&files);
    if (errno)
        return fail_errno(err, "cannot run %s", argv[0]);
    while (waitpid(child, &status, WUNTRACED) == child && WIFSTOPPED(status))
        signals_stop_job();
    return status == 0 || fail(err, "it failed");
}

bool terminal_run(Terminal *terminal, const char *const argv[], Error *err)
{
    hand_back(terminal);

    bool succeeded = spawn_and_wait(terminal->tty, argv, err);
    /* Ctrl-C and Ctrl-Z were meant for that program. */
    for (int number; (number = signals_next());)
        terminal->hung_up |= number == SIGHUP || number == SIGTERM;
    take_over(terminal);
    return succeeded;
}

static void add_base64(Text *out, Slice bytes)
{
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

    for (; bytes.length; bytes = slice_tail(bytes, 3)) {
        uint32_t group = 0;

        for (size_t i = 0; i < 3; i++)
            group = group << 8 | (i < bytes.length ? (uint8_t)bytes.data[i] : 0U);
        for (size_t i = 0; i < 4; i++)
            text_format(out, "%c", i <= bytes.length ? digits[group >> (18 - 6 * i) & 63] : '=');
    }
}

void terminal_copy(Terminal *terminal, Slice text)
{
    Text sequence = { 0 };

    text_add(&sequence, slice_of("\033]52;c;"));
    add_base64(&sequence, text);
    text_add(&sequence, slice_of("\a"));
    write_all(terminal->tty, text_slice(&sequence));
    array_free(&sequence);
}
