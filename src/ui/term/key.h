/* Keys and the mouse, apart from any terminal library. */
#ifndef PROWL_UI_TERM_KEY_H
#define PROWL_UI_TERM_KEY_H

#include "util/text.h"

/* A character, a control code for Ctrl and a letter, or one of those below. 0 is no key. */
typedef uint32_t Key;

#define K_CTRL(letter) ((Key)(letter)&0x1f)

enum {
    K_TAB = '\t',
    K_ENTER = '\r',
    K_ESCAPE = 0x1b,
    K_BACKSPACE = 0x7f,
    K_UP = 0x110000,
    K_DOWN,
    K_RIGHT,
    K_LEFT,
    K_HOME,
    K_END,
    K_PAGE_UP,
    K_PAGE_DOWN,
    K_DELETE,
    K_BACK_TAB,
    K_F1,
    K_F12 = K_F1 + 11,
};

static inline bool key_is_text(Key key)
{
    return key < K_UP && !is_control(key);
}

/* From "x", "Ctrl-X", "PgUp" or "F5". 0 if there is no such key. */
Key key_from_name(Slice name);

/* These append: the key's name, and the bytes that a program on a terminal expects for it. */
void key_spell(Key key, Text *out);
void key_bytes(Key key, Text *out);

typedef enum {
    MOUSE_CLICK,
    MOUSE_DOUBLE_CLICK, /* follows the click of its first half */
    MOUSE_DRAG,
    MOUSE_RELEASE,
    MOUSE_WHEEL_UP,
    MOUSE_WHEEL_DOWN,
} MouseKind;

/* From 0. A drag may leave the area where it began. */
typedef struct {
    MouseKind kind;
    int x, y;
} Mouse;

static inline bool mouse_is_click(Mouse mouse)
{
    return mouse.kind == MOUSE_CLICK || mouse.kind == MOUSE_DOUBLE_CLICK;
}

#endif
