/* What makes a flame graph zoom and search. It expects the constants that svg.c writes. */
#ifndef PROWL_EXPORT_SVG_SCRIPT_H
#define PROWL_EXPORT_SVG_SCRIPT_H

extern const char svg_script[];

#endif
