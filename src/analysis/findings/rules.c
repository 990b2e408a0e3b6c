#include "analysis/findings/rules.h"

#include "analysis/costs/lines.h"

enum { NAME_WIDTH = 50 };

void report_finding(Inquiry *inquiry, Finding finding, const char *format, ...)
{
    Findings *findings = &inquiry->findings;
    Text sentence = { 0 };
    size_t at = 0;
    va_list arguments;

    va_start(arguments, format);
    text_vformat(&sentence, format, arguments);
    va_end(arguments);
    text_string(&sentence);
    finding.sentence = sentence.items;
    while (at < findings->count && findings->items[at].weight >= finding.weight)
        at++;
    array_insert(findings, at, finding);
    if (findings->count > MOST_FINDINGS)
        free(findings->items[--findings->count].sentence);
}

static const char *describe(Inquiry *inquiry, const Label *label, bool with_place)
{
    Text text = { 0 };

    label_fit(label, NAME_SHORT, NAME_WIDTH, &text);
    if (with_place && !slice_contains(slice_of(label->distinct), " (") &&
        (label->system ? strchr(label->module, '.') != NULL : *label->file)) {
        text_add(&text, slice_of(" ("));
        label_add_place(label->system ? &(Label){ .module = label->module, .file = "" } : label,
                        &text);
        text_add(&text, slice_of(")"));
    }

    const char *kept = arena_copy(&inquiry->words, text_slice(&text));
    array_free(&text);
    return kept;
}

const char *name_of(Inquiry *inquiry, const Label *label)
{
    return describe(inquiry, label, false);
}

const char *name_and_place(Inquiry *inquiry, const Label *label)
{
    return describe(inquiry, label, true);
}

const char *name_and_hottest_line(Inquiry *inquiry, const Label *label)
{
    LineCosts costs =
        label->kind == LABEL_FUNCTION ? view_lines(inquiry->view, label->id) : (LineCosts){ 0 };
    Label placed = *label;
    int64_t most = 0;

    for (size_t i = 0; i < costs.count; i++) {
        const LineCost *cost = &costs.items[i];

        if (cost->line && *cost->file && cost->self > most) {
            most = cost->self;
            placed.file = cost->file;
            placed.line = cost->line;
        }
    }
    array_free(&costs);
    return name_and_place(inquiry, &placed);
}

int64_t *new_tally(const View *view)
{
    return xcalloc(view->labels.count + 1, sizeof(int64_t));
}

void tally_add(const View *view, int64_t *tally, LabelId label, int64_t amount)
{
    tally[label] = add_capped(tally[label], amount);
    tally[view->labels.count] = add_capped(tally[view->labels.count], amount);
}

int64_t tally_sum(const View *view, const int64_t *tally)
{
    return tally[view->labels.count];
}

LabelId tally_largest(const View *view, const int64_t *tally)
{
    LabelId largest = 0;

    for (LabelId label = 1; label < view->labels.count; label++)
        largest = tally[label] > tally[largest] ? label : largest;
    return largest;
}
