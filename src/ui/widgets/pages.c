#include "ui/widgets/pages.h"

static int title_width(const char *title)
{
    return title ? slice_width(slice_of(title)) + 2 : 0;
}

int pages_draw(Pages *pages, Canvas canvas, int y)
{
    int needed = 0;

    pages->y = y;
    for (int i = 0; i <= pages->current; i++)
        needed += title_width(pages->titles[i]);

    int x = MIN(canvas.width - needed, 0);
    for (int i = 0; i < MOST_PAGES; i++) {
        if (pages->titles[i])
            canvas_text(canvas, x + 1, y,
                        i == pages->current ? STYLE_ACCENT | STYLE_BOLD | STYLE_UNDERLINE
                                            : STYLE_DIM,
                        slice_of(pages->titles[i]));
        x += title_width(pages->titles[i]);
        pages->ends[i] = x;
    }
    return x;
}

bool pages_act(Pages *pages, Action action)
{
    if (action != ACT_NEXT_PAGE && action != ACT_PREVIOUS_PAGE)
        return false;
    for (int tries = 0; tries < MOST_PAGES; tries++) {
        pages->current =
            (pages->current + (action == ACT_NEXT_PAGE ? 1 : MOST_PAGES - 1)) % MOST_PAGES;
        if (pages->titles[pages->current])
            break;
    }
    return true;
}

bool pages_point(Pages *pages, Mouse mouse)
{
    if (mouse.y != pages->y || !mouse_is_click(mouse))
        return false;
    for (int i = 0; i < MOST_PAGES; i++) {
        if (pages->titles[i] && mouse.x < pages->ends[i]) {
            pages->current = i;
            break;
        }
    }
    return true;
}
