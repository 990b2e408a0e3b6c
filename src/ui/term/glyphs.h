#ifndef PROWL_UI_TERM_GLYPHS_H
#define PROWL_UI_TERM_GLYPHS_H

#include <stdint.h>

/* What stands in for a character on a terminal without UTF-8: '-' for a rule, else '?'. */
char ascii_glyph(uint32_t character);

#endif
