/* Numbers as people read them. */
#ifndef PROWL_ANALYSIS_TREE_FIGURE_H
#define PROWL_ANALYSIS_TREE_FIGURE_H

#include <stdbool.h>

#include "util/clock.h"
#include "util/terms.h"

/* A value counts units of 10^-decimals. */
typedef struct {
    Unit unit;
    uint8_t decimals;
} Scale;

typedef struct {
    TimeStyle time;
    bool ascii;
} FigureStyle;

typedef struct {
    char text[40];
} Figure;

/* "5.99 ms", "1.20 MB", "40,000"; counts of a million and more as "12.3 M". */
Figure figure_amount(int64_t value, Scale scale, FigureStyle style);

/* The same with its sign. */
Figure figure_change(int64_t value, Scale scale, FigureStyle style);

Figure figure_after(const char *mark, Figure figure);

/* "#606". */
Figure figure_serial(int64_t value);

/* "71.3%". */
Figure figure_share(int64_t part, int64_t whole);

/* Every digit and no unit, for programs: "1502000000", "12.5". */
Figure figure_exact(int64_t value, Scale scale);

#endif
