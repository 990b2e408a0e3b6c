#include "ui/term/style.h"

#include <math.h>

#include "util/hash.h"
#include "util/memory.h"

enum { OWN = -1, BLACK, RED, GREEN, YELLOW, BLUE, MAGENTA, CYAN, WHITE, INK = 16, PAPER = 231 };
enum { SHADES = 3, STYLE_MASK = 0xff };

/* Text on the terminal's own background takes middle tones, since that may be light or dark. */
static const struct {
    Paint rich, basic, plain;
} paints[STYLE_FIRST_CELL] = {
    [STYLE_PLAIN] = { { OWN, OWN, 0 }, { OWN, OWN, 0 }, { OWN, OWN, 0 } },
    [STYLE_DIM] = { { 244, OWN, 0 }, { OWN, OWN, PAINT_DIM }, { OWN, OWN, PAINT_DIM } },
    [STYLE_ACCENT] = { { 32, OWN, 0 }, { CYAN, OWN, 0 }, { OWN, OWN, PAINT_BOLD } },
    [STYLE_HOT] = { { 167, OWN, 0 }, { RED, OWN, 0 }, { OWN, OWN, 0 } },
    [STYLE_WARM] = { { 172, OWN, 0 }, { MAGENTA, OWN, 0 }, { OWN, OWN, 0 } },
    [STYLE_GOOD] = { { 35, OWN, 0 }, { GREEN, OWN, 0 }, { OWN, OWN, 0 } },
    [STYLE_SELECTED] = { { PAPER, 25, 0 },
                         { WHITE, BLUE, PAINT_BOLD },
                         { OWN, OWN, PAINT_REVERSE } },
    [STYLE_MARKED] = { { PAPER, 242, 0 }, { BLACK, WHITE, 0 }, { OWN, OWN, PAINT_UNDERLINE } },
    [STYLE_MATCH] = { { INK, 226, 0 },
                      { BLACK, YELLOW, 0 },
                      { OWN, OWN, PAINT_BOLD | PAINT_UNDERLINE } },
    [STYLE_TITLE] = { { 254, 237, 0 }, { OWN, OWN, PAINT_REVERSE }, { OWN, OWN, PAINT_REVERSE } },
    [STYLE_ALERT] = { { PAPER, 160, 0 }, { WHITE, RED, PAINT_BOLD }, { OWN, OWN, PAINT_BOLD } },
};

/* Cells have black text. Each row is a hue in three shades, and its 8-colour form. */
static const struct {
    int16_t rich[SHADES], basic;
} hues[] = {
    { { 250, 252, 248 }, WHITE }, /* system code, and no change */
    { { 224, 217, 210 }, RED },   /* growth */
    { { 195, 153, 111 }, CYAN },  /* savings */
    { { 215, 216, 222 }, GREEN },   { { 114, 150, 151 }, GREEN }, { { 110, 117, 153 }, CYAN },
    { { 182, 183, 176 }, MAGENTA }, { { 174, 181, 217 }, RED },   { { 116, 115, 152 }, CYAN },
    { { 179, 180, 186 }, MAGENTA },
};

enum { HUE_GREY, HUE_GROWTH, HUE_SAVING, FIRST_MODULE_HUE };

static Style cell_style(size_t hue, size_t shade)
{
    return (Style)(STYLE_FIRST_CELL + hue * SHADES + shade);
}

Style style_of_share(double share)
{
    return share >= 0.25 ? STYLE_HOT : share >= 0.05 ? STYLE_WARM : STYLE_PLAIN;
}

Style style_of_module(const char *module, bool system, uint64_t shade)
{
    size_t hue = *module ? hash_slice(slice_of(module)) % (LENGTH(hues) - FIRST_MODULE_HUE) : 0;

    return cell_style(system ? HUE_GREY : FIRST_MODULE_HUE + hue, shade % SHADES);
}

Style style_of_change(double change)
{
    double size = fabs(change);

    if (!(size >= 0.02))
        return cell_style(HUE_GREY, 0);
    return cell_style(change > 0 ? HUE_GROWTH : HUE_SAVING, size < 0.15 ? 0 : size < 0.5 ? 1 : 2);
}

static Paint paint_of_cell(size_t cell, int colors)
{
    if (colors == 0)
        return paints[STYLE_PLAIN].plain;
    return colors > 8
               ? (Paint){ .foreground = INK, .background = hues[cell / SHADES].rich[cell % SHADES] }
               : (Paint){ .foreground = BLACK, .background = hues[cell / SHADES].basic };
}

Paint style_paint(Style style, int colors)
{
    size_t base = style & STYLE_MASK;
    Paint paint = base >= STYLE_FIRST_CELL ? paint_of_cell(base - STYLE_FIRST_CELL, colors)
                  : colors > 8             ? paints[base].rich
                  : colors > 0             ? paints[base].basic
                                           : paints[base].plain;

    if (style & STYLE_BOLD)
        paint.effects |= PAINT_BOLD;
    if (style & STYLE_UNDERLINE)
        paint.effects |= PAINT_UNDERLINE;
    return paint;
}
