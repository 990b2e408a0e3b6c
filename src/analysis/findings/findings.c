#include "analysis/findings/findings.h"

#include "analysis/findings/rules.h"

#define RULE_ROW(name, scope) { name, scope },

static const struct {
    FindingRule *rule;
    RuleScope scope;
} rules[] = { FINDING_RULES(RULE_ROW) };

Findings view_findings(const View *view, FigureStyle style)
{
    Inquiry inquiry = { view, style, .cost_weight = 1 };
    RuleScope scope = is_comparison(&view->options) ? OF_COMPARISONS : OF_ONE_PROFILE;

    for (size_t i = 0; i < LENGTH(rules); i++)
        if (rules[i].scope == scope)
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
