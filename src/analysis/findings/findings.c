#include "analysis/findings/findings.h"

#include "analysis/findings/rules.h"

/* Waits come first, since they say how much the others weigh. */
static const struct {
    FindingRule *rule;
    bool of_comparisons;
} rules[] = {
    { find_waits, false },        { find_hot_functions, false }, { find_collector, false },
    { find_exceptions, false },   { find_growing_class, false }, { find_unfreed_blocks, false },
    { find_unnamed_code, false }, { find_late_start, false },    { find_change, true },
};

Findings view_findings(const View *view, FigureStyle style)
{
    Inquiry inquiry = { view, style, .cost_weight = 1 };

    for (size_t i = 0; i < LENGTH(rules); i++)
        if (rules[i].of_comparisons == is_comparison(&view->options))
            rules[i].rule(&inquiry);
    arena_free(&inquiry.words);
    return inquiry.findings;
}

void findings_free(Findings *findings)
{
    for (size_t i = 0; i < findings->count; i++)
        free(findings->items[i].sentence);
    array_free(findings);
}
