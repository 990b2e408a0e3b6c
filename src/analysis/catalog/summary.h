/* A profile on one page. */
#ifndef PROWL_ANALYSIS_CATALOG_SUMMARY_H
#define PROWL_ANALYSIS_CATALOG_SUMMARY_H

#include "analysis/view/view.h"

/* The `id` of a section's label. */
typedef enum {
    SECTION_FINDINGS,
    SECTION_RECORDING,
    SECTION_WARNINGS,
    SECTION_HOT_PATH,
    SECTION_SELF,
    SECTION_TOTAL,
    SECTION_CALLS,
    SECTION_CLASSES,
    SECTION_LIST,
} Section;

/* Whether its rows' names are sentences. */
static inline bool section_is_prose(Section section)
{
    return section == SECTION_FINDINGS || section == SECTION_WARNINGS;
}

/* Sections differ in their units, so each row also says its figure, or a fact, in words. */
enum { SUMMARY_VALUE = COLUMN_SELF + 1 };

/*
 * Sections at depth 0, with up to `top` rows each beneath them. A row's total is the figure that
 * it is listed for, and its section's total the whole of that.
 */
Tree *view_summary(const View *view, size_t top, FigureStyle style);

#endif
