#include "ui/widgets/scroll.h"

enum { WHEEL_ROWS = 3 };

static size_t less(size_t value, size_t amount)
{
    return value > amount ? value - amount : 0;
}

static void settle(Scroll *scroll)
{
    scroll->cursor = MIN(scroll->cursor, less(scroll->count, 1));
    scroll->top = CLAMP(scroll->top, less(scroll->cursor + 1, scroll->height), scroll->cursor);
    scroll->top = MIN(scroll->top, less(scroll->count, scroll->height));
}

void scroll_fit(Scroll *scroll, size_t count, int height)
{
    scroll->count = count;
    scroll->height = (size_t)MAX(height, 1);
    settle(scroll);
}

static void shift(Scroll *scroll, size_t rows, bool down)
{
    scroll->cursor = down ? scroll->cursor + rows : less(scroll->cursor, rows);
    scroll->top = down ? scroll->top + rows : less(scroll->top, rows);
}

bool scroll_act(Scroll *scroll, Action action)
{
    scroll->height = MAX(scroll->height, 1);
    if (action == ACT_UP)
        scroll->cursor = less(scroll->cursor, 1);
    else if (action == ACT_DOWN)
        scroll->cursor++;
    else if (action == ACT_PAGE_UP || action == ACT_PAGE_DOWN)
        shift(scroll, MAX(scroll->height - 1, 1), action == ACT_PAGE_DOWN);
    else if (action == ACT_FIRST || action == ACT_LAST)
        scroll->cursor = action == ACT_FIRST ? 0 : scroll->count;
    else
        return false;
    settle(scroll);
    return true;
}

bool scroll_pan(Scroll *scroll, Action action)
{
    scroll->cursor = action == ACT_DOWN ? less(scroll->top + scroll->height, 1) : scroll->top;
    return scroll_act(scroll, action);
}

bool scroll_point(Scroll *scroll, Mouse mouse)
{
    if (mouse.kind == MOUSE_WHEEL_UP || mouse.kind == MOUSE_WHEEL_DOWN) {
        scroll->height = MAX(scroll->height, 1);
        shift(scroll, WHEEL_ROWS, mouse.kind == MOUSE_WHEEL_DOWN);
        settle(scroll);
        return true;
    }
    if (mouse.kind == MOUSE_RELEASE || mouse.y < 0 || (size_t)mouse.y >= scroll->height ||
        scroll->top + (size_t)mouse.y >= scroll->count)
        return false;
    scroll->cursor = scroll->top + (size_t)mouse.y;
    return true;
}
