#include "support/screen.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <pty.h>
#include <regex.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>
#include <vterm.h>

#include "util/clock.h"

static const int64_t patience = 30 * SECOND;

struct Screen {
    VTerm *terminal;
    VTermScreen *cells;
    int master; /* -1 after a hang-up */
    pid_t child;
    bool closed; /* nothing holds the other end any more */
    bool second_screen, mouse, cursor_hidden;
    Text received;
    struct Screen *older;
};

static Screen *newest;

static void close_screens(void)
{
    for (Screen *screen; (screen = newest); free(screen)) {
        newest = screen->older;
        if (screen->master >= 0)
            close(screen->master);
        vterm_free(screen->terminal);
        array_free(&screen->received);
    }
}

static int note_property(VTermProp property, VTermValue *value, void *context)
{
    Screen *screen = context;

    if (property == VTERM_PROP_ALTSCREEN)
        screen->second_screen = value->boolean;
    if (property == VTERM_PROP_MOUSE)
        screen->mouse = value->number != VTERM_PROP_MOUSE_NONE;
    if (property == VTERM_PROP_CURSORVISIBLE)
        screen->cursor_hidden = !value->boolean;
    return true;
}

static void become(const char *command)
{
    sigset_t none;

    for (int number = 1; number < NSIG; number++)
        signal(number, SIG_DFL);
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    setenv("TERM", "xterm-256color", 1);
    unsetenv("LINES");
    unsetenv("COLUMNS");
    execlp("bash", "bash", "-c", command, NULL);
    _exit(127);
}

Screen *screen_start(int columns, int rows, const char *format, ...)
{
    static const VTermScreenCallbacks callbacks = { .settermprop = note_property };
    Screen *screen = xcalloc(1, sizeof *screen);
    Text command = { 0 };
    va_list arguments;

    enter_scratch();
    if (!newest)
        atexit(close_screens);
    screen->older = newest;
    newest = screen;
    screen->terminal = vterm_new(rows, columns);
    vterm_set_utf8(screen->terminal, true);
    screen->cells = vterm_obtain_screen(screen->terminal);
    vterm_screen_enable_altscreen(screen->cells, true);
    vterm_screen_set_callbacks(screen->cells, &callbacks, screen);
    vterm_screen_reset(screen->cells, true);

    va_start(arguments, format);
    text_vformat(&command, format, arguments);
    va_end(arguments);
    screen->child = forkpty(&screen->master, NULL, NULL,
                            &(struct winsize){ .ws_row = rows, .ws_col = columns });
    if (screen->child == 0)
        become(text_string(&command));
    array_free(&command);
    cr_assert_gt(screen->child, 0, "cannot open a pty");
    fcntl(screen->master, F_SETFD, FD_CLOEXEC);
    fcntl(screen->master, F_SETFL, O_NONBLOCK);
    return screen;
}

void screen_wait_for_load(Screen *screen)
{
    wait_for_match(screen, "^ 1 [A-Z]");
    wait_until_gone(screen, "loading");
    wait_for(screen, " quit");
}

Screen *screen_browse(int columns, int rows, const char *arguments)
{
    Screen *screen = screen_start(columns, rows, "prowl %s", arguments);

    screen_wait_for_load(screen);
    return screen;
}

/* libvterm spoils a character that is split between two writes, so it gets only whole ones. */
static size_t whole_characters(Slice bytes)
{
    for (size_t back = 1; back <= MIN(bytes.length, 3); back++) {
        uint8_t byte = (uint8_t)bytes.data[bytes.length - back];

        if (byte < 0x80 || byte >= 0xc0)
            return bytes.length - (back < (byte >= 0xf0   ? 4U
                                           : byte >= 0xe0 ? 3
                                           : byte >= 0xc0 ? 2
                                                          : 1)
                                       ? back
                                       : 0);
    }
    return bytes.length;
}

/* False if nothing came in that many milliseconds. */
static bool receive(Screen *screen, int timeout)
{
    char bytes[1 << 16];

    if (poll(&(struct pollfd){ screen->closed ? -1 : screen->master, POLLIN, 0 }, 1, timeout) <= 0)
        return false;

    ssize_t count = read(screen->master, bytes, sizeof bytes);
    if (count <= 0) {
        screen->closed = count == 0 || errno == EIO;
        return false;
    }

    size_t shown = whole_characters(screen_received(screen));
    text_add(&screen->received, (Slice){ bytes, (size_t)count });
    vterm_input_write(screen->terminal, screen->received.items + shown,
                      whole_characters(screen_received(screen)) - shown);
    return true;
}

void screen_poll(Screen *screen)
{
    while (receive(screen, 0))
        continue;
}

/* Such as a sanitizer's report, which is longer than the screen. */
static void show_last_output(const Screen *screen)
{
    Slice rest = screen_received(screen), line;

    rest = slice_tail(rest, rest.length - MIN(rest.length, 8000));
    while (take_line(&rest, &line)) {
        write_plain(stderr, slice_head(line, 200));
        fputc('\n', stderr);
    }
}

static bool is_asleep(pid_t process)
{
    char path[64], status[512] = "";

    snprintf(path, sizeof path, "/proc/%d/stat", (int)process);

    int fd = open(path, O_RDONLY | O_CLOEXEC);
    bool asleep = read(fd, status, sizeof status - 1) > 0 && strstr(status, ") S ");
    close(fd);
    return asleep;
}

/* Asking the pty's other end for input also delivers what is still on its way there. */
static bool has_unread_input(const Screen *screen)
{
    int other_end = ioctl(screen->master, TIOCGPTPEER, O_RDONLY | O_NOCTTY | O_CLOEXEC);
    bool unread = poll(&(struct pollfd){ other_end, POLLIN, 0 }, 1, 0) > 0;

    close(other_end);
    return unread;
}

void screen_wait_until_idle(Screen *screen)
{
    int64_t deadline = clock_now() + patience;

    while (!screen->closed && (has_unread_input(screen) || !is_asleep(screen->child))) {
        cr_assert(clock_now() < deadline, "the command stays busy:\n%s", screen_text(screen));
        receive(screen, 1);
    }
    screen_poll(screen);
}

void screen_hold(Screen *screen)
{
    kill(screen->child, SIGSTOP);
    waitid(P_PID, (id_t)screen->child, &(siginfo_t){ 0 }, WSTOPPED | WEXITED | WNOWAIT);
}

void screen_release(Screen *screen)
{
    kill(screen->child, SIGCONT);
}

void screen_type(Screen *screen, const char *text)
{
    int64_t deadline = clock_now() + patience;

    for (Slice rest = slice_of(text); rest.length;) {
        ssize_t written = write(screen->master, rest.data, rest.length);

        if (screen->closed || (written < 0 && errno != EAGAIN) || clock_now() > deadline) {
            show_last_output(screen);
            cr_assert_fail("the command takes no input");
        }
        rest = slice_tail(rest, (size_t)MAX(written, 0));
        if (rest.length)
            receive(screen, 10);
    }
}

void screen_press(Screen *screen, const char *keys)
{
    Text bytes = { 0 };
    Slice rest = slice_of(keys);

    for (Slice name; (name = take_word(&rest)).length;) {
        Key key = key_from_name(name);

        cr_assert(key, "\"%.*s\" is no key", SLICE_SHOWN(name));
        /* A lone escape byte would join the next key, unless the test waited in between. */
        if (key == K_ESCAPE)
            text_add(&bytes, slice_of("\033[27u"));
        else
            key_bytes(key, &bytes);
    }
    screen_type(screen, text_string(&bytes));
    array_free(&bytes);
}

void screen_mouse(Screen *screen, MouseKind kind, int x, int y)
{
    static const int buttons[] = {
        [MOUSE_DRAG] = 32, [MOUSE_WHEEL_UP] = 64, [MOUSE_WHEEL_DOWN] = 65
    };
    const char *report = formatted("\033[<%d;%d;%d", buttons[kind], x + 1, y + 1);

    screen_type(screen, kind == MOUSE_DOUBLE_CLICK
                            ? formatted("%sM%sm%sM%sm", report, report, report, report)
                            : formatted("%s%c", report, kind == MOUSE_RELEASE ? 'm' : 'M'));
}

void screen_click_on(Screen *screen, const char *text)
{
    int x, y;

    wait_for(screen, text);
    screen_find(screen, text, &x, &y);
    screen_mouse(screen, MOUSE_CLICK, x, y);
    screen_mouse(screen, MOUSE_RELEASE, x, y);
}

void screen_resize(Screen *screen, int columns, int rows)
{
    screen_poll(screen);
    /* libvterm crashes on a wide character in a single column, or on a region beyond its rows. */
    vterm_input_write(screen->terminal, "\033[r", 3);
    vterm_set_size(screen->terminal, MAX(rows, 2), MAX(columns, 2));
    ioctl(screen->master, TIOCSWINSZ, &(struct winsize){ .ws_row = rows, .ws_col = columns });
}

ScreenCell screen_cell(Screen *screen, int x, int y)
{
    VTermScreenCell raw;

    cr_assert(vterm_screen_get_cell(screen->cells, (VTermPos){ y, x }, &raw));

    ScreenCell cell = {
        .text = " ",
        .foreground = VTERM_COLOR_IS_DEFAULT_FG(&raw.fg) ? -1 : raw.fg.indexed.idx,
        .background = VTERM_COLOR_IS_DEFAULT_BG(&raw.bg) ? -1 : raw.bg.indexed.idx,
        .bold = raw.attrs.bold,
        .underline = raw.attrs.underline,
        .reverse = raw.attrs.reverse,
    };
    /* The second half of a wide character holds nothing. */
    if (raw.chars[0] == UINT32_MAX)
        cell.text[0] = '\0';
    for (size_t i = 0, length = 0; cell.text[0] && i < VTERM_MAX_CHARS_PER_CELL && raw.chars[i];
         i++)
        length += encode_character(raw.chars[i], cell.text + length);
    return cell;
}

static void add_row(Screen *screen, int y, Text *out)
{
    int rows, columns;

    vterm_get_size(screen->terminal, &rows, &columns);
    for (int x = 0; x < columns; x++)
        text_add(out, slice_of(screen_cell(screen, x, y).text));
    while (out->count && *array_last(out) == ' ')
        out->count--;
    text_add(out, slice_of("\n"));
}

static int row_count(const Screen *screen)
{
    int rows, columns;

    vterm_get_size(screen->terminal, &rows, &columns);
    return rows;
}

/* The caller frees it. */
static char *read_rows(Screen *screen, int from, int to)
{
    Text text = { 0 };

    for (int y = from; y < to; y++)
        add_row(screen, y, &text);
    text_string(&text);
    return text.items;
}

const char *screen_text(Screen *screen)
{
    return until_test_ends(read_rows(screen, 0, row_count(screen)));
}

const char *screen_row(Screen *screen, int y)
{
    return until_test_ends(read_rows(screen, y, y + 1));
}

static bool matches(const char *text, const char *pattern)
{
    regex_t compiled;

    cr_assert_eq(regcomp(&compiled, pattern, REG_EXTENDED | REG_NEWLINE | REG_NOSUB), 0, "%s",
                 pattern);

    bool found = regexec(&compiled, text, 0, NULL, 0) == 0;
    regfree(&compiled);
    return found;
}

static bool is_met(Screen *screen, ScreenCondition condition, const char *wanted)
{
    int rows = row_count(screen);
    char *text = condition == SCREEN_DETAIL ? read_rows(screen, rows - 2, rows - 1)
                                            : read_rows(screen, 0, rows);
    bool met = condition == SCREEN_MATCHES
                   ? matches(text, wanted)
                   : (strstr(text, wanted) != NULL) != (condition == SCREEN_LACKS);

    free(text);
    return met;
}

void screen_wait(Screen *screen, ScreenCondition condition, const char *text, const char *file,
                 int line)
{
    int64_t deadline = clock_now() + patience;

    for (screen_poll(screen); !is_met(screen, condition, text); screen_poll(screen)) {
        if (screen->closed || clock_now() > deadline) {
            /* Criterion cuts long messages short. */
            fputs(screen_text(screen), stderr);
            if (screen->closed)
                show_last_output(screen);
            cr_assert_fail("%s:%d: \"%s\" %s", file, line, text,
                           condition == SCREEN_LACKS ? "stays" : "does not come");
        }
        receive(screen, 100);
    }
}

bool screen_find(Screen *screen, const char *text, int *x, int *y)
{
    for (*y = 0; *y < row_count(screen); ++*y) {
        Slice row = slice_of(screen_row(screen, *y));
        size_t at = slice_find(row, text);

        if (at != SLICE_NOT_FOUND) {
            *x = slice_width(slice_head(row, at));
            return true;
        }
    }
    return false;
}

ScreenCell screen_cell_of(Screen *screen, const char *text)
{
    int x, y;

    wait_for(screen, text);
    screen_find(screen, text, &x, &y);
    return screen_cell(screen, x, y);
}

Slice screen_received(const Screen *screen)
{
    return text_slice(&screen->received);
}

int screen_pid(const Screen *screen)
{
    return screen->child;
}

bool screen_is_restored(const Screen *screen)
{
    struct termios modes;

    return !screen->second_screen && !screen->mouse && !screen->cursor_hidden &&
           tcgetattr(screen->master, &modes) == 0 && modes.c_lflag & ICANON && modes.c_lflag & ECHO;
}

int screen_finish(Screen *screen)
{
    int64_t deadline = clock_now() + patience;
    int status;

    while (waitpid(screen->child, &status, WNOHANG) == 0) {
        cr_assert(clock_now() < deadline, "the command does not end:\n%s", screen_text(screen));
        receive(screen, 5);
    }
    screen_poll(screen);
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

int screen_hang_up(Screen *screen)
{
    close(screen->master);
    screen->master = -1;
    return screen_finish(screen);
}

void screen_expect_clean_end(Screen *screen)
{
    int status = screen_finish(screen);

    if (status != 0)
        show_last_output(screen);
    cr_expect_eq(status, 0, "the command ended with %d", status);
    cr_expect(screen_is_restored(screen));
}

void screen_quit(Screen *screen)
{
    screen_press(screen, "q");
    screen_expect_clean_end(screen);
}
