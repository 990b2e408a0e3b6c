/* The one file that knows libtermkey and its quirks. */
#include "ui/term/keyboard.h"

#include <termkey.h>

#include "util/clock.h"

enum { PASTE_BEGIN = 200, PASTE_END = 201, WHEEL_UP = 4, WHEEL_DOWN = 5 };

static const int64_t double_click_time = 400 * MILLISECOND;

struct Keyboard {
    TermKey *termkey;
    int64_t deadline;
    Key held; /* came with Alt, and follows the Esc that was given in its place */
    bool pasting;
    Mouse last_click;
    int64_t last_click_time;
};

/* With xterm's key_mouse, termkey parses SGR reports in the old encoding. */
static const char *hide_mouse_capability(const char *name, const char *value, void *context)
{
    (void)context;
    return strcmp(name, "key_mouse") == 0 ? NULL : value;
}

Keyboard *keyboard_new(int fd)
{
    TermKey *termkey = termkey_new(fd, TERMKEY_FLAG_NOTERMIOS | TERMKEY_FLAG_UTF8 |
                                           TERMKEY_FLAG_NOSTART | TERMKEY_FLAG_CONVERTKP);

    if (!termkey)
        return NULL;
    termkey_hook_terminfo_getstr(termkey, hide_mouse_capability, NULL);
    termkey_set_canonflags(termkey, TERMKEY_CANON_DELBS);

    Keyboard *keyboard = xcalloc(1, sizeof *keyboard);
    keyboard->termkey = termkey;
    keyboard->deadline = NEVER;
    return keyboard;
}

void keyboard_free(Keyboard *keyboard)
{
    if (keyboard)
        termkey_destroy(keyboard->termkey);
    free(keyboard);
}

void keyboard_start(Keyboard *keyboard)
{
    termkey_start(keyboard->termkey);
}

void keyboard_stop(Keyboard *keyboard)
{
    termkey_stop(keyboard->termkey);
}

void keyboard_read(Keyboard *keyboard)
{
    /* An error means that an endless sequence has filled the buffer. */
    keyboard->deadline = termkey_advisereadable(keyboard->termkey) == TERMKEY_RES_ERROR ? 0 : NEVER;
}

int64_t keyboard_deadline(const Keyboard *keyboard)
{
    return keyboard->deadline;
}

static Key key_of_symbol(const TermKeyKey *raw)
{
    /* xterm's entries call Home and End of other terminals Find and Select. */
    static const Key keys[TERMKEY_N_SYMS] = {
        [TERMKEY_SYM_BACKSPACE] = K_BACKSPACE, [TERMKEY_SYM_TAB] = K_TAB,
        [TERMKEY_SYM_ENTER] = K_ENTER,         [TERMKEY_SYM_KPENTER] = K_ENTER,
        [TERMKEY_SYM_ESCAPE] = K_ESCAPE,       [TERMKEY_SYM_UP] = K_UP,
        [TERMKEY_SYM_DOWN] = K_DOWN,           [TERMKEY_SYM_LEFT] = K_LEFT,
        [TERMKEY_SYM_RIGHT] = K_RIGHT,         [TERMKEY_SYM_HOME] = K_HOME,
        [TERMKEY_SYM_FIND] = K_HOME,           [TERMKEY_SYM_END] = K_END,
        [TERMKEY_SYM_SELECT] = K_END,          [TERMKEY_SYM_PAGEUP] = K_PAGE_UP,
        [TERMKEY_SYM_PAGEDOWN] = K_PAGE_DOWN,  [TERMKEY_SYM_DELETE] = K_DELETE,
    };
    Key key = raw->code.sym > 0 && raw->code.sym < TERMKEY_N_SYMS ? keys[raw->code.sym] : 0;

    return key == K_TAB && raw->modifiers & TERMKEY_KEYMOD_SHIFT ? K_BACK_TAB : key;
}

static Key key_of(const TermKeyKey *raw)
{
    if (raw->type == TERMKEY_TYPE_KEYSYM)
        return key_of_symbol(raw);
    if (raw->type == TERMKEY_TYPE_FUNCTION)
        return raw->code.number >= 1 && raw->code.number <= 12 ? K_F1 + (Key)raw->code.number - 1
                                                               : 0;
    if (raw->type != TERMKEY_TYPE_UNICODE || raw->code.codepoint < 0 || raw->code.codepoint >= K_UP)
        return 0;

    Key key = (Key)raw->code.codepoint;
    if (!(raw->modifiers & TERMKEY_KEYMOD_CTRL))
        return key;
    return key == 'h' ? K_BACKSPACE : key == 'j' ? K_ENTER : K_CTRL(key);
}

static MouseKind kind_of_click(Keyboard *keyboard, Mouse click)
{
    int64_t now = clock_now();
    bool second = click.x == keyboard->last_click.x && click.y == keyboard->last_click.y &&
                  now - keyboard->last_click_time < double_click_time;

    keyboard->last_click = click;
    keyboard->last_click_time = second ? 0 : now;
    return second ? MOUSE_DOUBLE_CLICK : MOUSE_CLICK;
}

static bool decode_mouse(Keyboard *keyboard, const TermKeyKey *raw, Input *input)
{
    TermKeyMouseEvent event;
    int button, line, column;

    termkey_interpret_mouse(keyboard->termkey, raw, &event, &button, &line, &column);

    Mouse mouse = { .x = column - 1, .y = line - 1 };
    if (event == TERMKEY_MOUSE_RELEASE)
        mouse.kind = MOUSE_RELEASE;
    else if (event == TERMKEY_MOUSE_DRAG && button == 1)
        mouse.kind = MOUSE_DRAG;
    else if (event == TERMKEY_MOUSE_PRESS && button == 1)
        mouse.kind = kind_of_click(keyboard, mouse);
    else if (event == TERMKEY_MOUSE_PRESS && (button == WHEEL_UP || button == WHEEL_DOWN))
        mouse.kind = button == WHEEL_UP ? MOUSE_WHEEL_UP : MOUSE_WHEEL_DOWN;
    else
        return false;
    *input = (Input){ .kind = INPUT_MOUSE, .mouse = mouse };
    return true;
}

static void note_paste_marker(Keyboard *keyboard, const TermKeyKey *raw)
{
    long arguments[16];
    size_t count = LENGTH(arguments);
    unsigned long command;

    if (termkey_interpret_csi(keyboard->termkey, raw, arguments, &count, &command) ==
            TERMKEY_RES_KEY &&
        command == '~' && count == 1 && (arguments[0] == PASTE_BEGIN || arguments[0] == PASTE_END))
        keyboard->pasting = arguments[0] == PASTE_BEGIN;
}

static bool decode(Keyboard *keyboard, const TermKeyKey *raw, Input *input)
{
    if (raw->type == TERMKEY_TYPE_MOUSE)
        return decode_mouse(keyboard, raw, input);
    if (raw->type == TERMKEY_TYPE_UNKNOWN_CSI)
        note_paste_marker(keyboard, raw);

    Key key = key_of(raw);
    /* The way out, should a paste's closing mark get lost. */
    if (key == K_CTRL('C'))
        keyboard->pasting = false;
    /* Nothing is bound to Alt, so this is a quick Esc and then a key. */
    if (key && raw->modifiers & TERMKEY_KEYMOD_ALT) {
        keyboard->held = key;
        key = K_ESCAPE;
    }
    *input = (Input){ .kind = keyboard->pasting ? INPUT_PASTED : INPUT_KEY, .key = key };
    return key != 0;
}

static TermKeyResult take_raw(Keyboard *keyboard, TermKeyKey *raw)
{
    TermKeyResult result = termkey_getkey(keyboard->termkey, raw);

    if (result == TERMKEY_RES_AGAIN && clock_now() >= keyboard->deadline)
        result = termkey_getkey_force(keyboard->termkey, raw);
    if (result != TERMKEY_RES_AGAIN)
        keyboard->deadline = NEVER;
    else if (keyboard->deadline == NEVER)
        keyboard->deadline = clock_now() + termkey_get_waittime(keyboard->termkey) * MILLISECOND;
    return result;
}

bool keyboard_next(Keyboard *keyboard, Input *input)
{
    TermKeyKey raw;
    TermKeyResult result;

    if (keyboard->held) {
        *input = (Input){ keyboard->pasting ? INPUT_PASTED : INPUT_KEY, .key = keyboard->held };
        keyboard->held = 0;
        return true;
    }
    while ((result = take_raw(keyboard, &raw)) == TERMKEY_RES_KEY)
        if (decode(keyboard, &raw, input))
            return true;
    *input = (Input){ .kind = INPUT_END };
    return result == TERMKEY_RES_EOF;
}
