/* Cuts a name to a width, and knows it again when it has been cut. */
#include "analysis/tree/label.h"

static const char ellipsis[] = "…";

/* The length of the longest start that is no wider. */
static size_t length_within(Slice text, int width)
{
    Slice rest = text;

    for (Slice next = rest; next.length && (width -= character_width(take_character(&next))) >= 0;)
        rest = next;
    return text.length - rest.length;
}

/* Keeps the last `kept` columns, and as much of the start as `width` then allows. */
static void cut_middle(Text *name, int width, int kept)
{
    Slice whole = text_slice(name);
    Text cut = { 0 };

    text_add(&cut, slice_head(whole, length_within(whole, width - kept - 1)));
    text_add(&cut, slice_of(ellipsis));
    text_add(&cut, slice_tail(whole, length_within(whole, slice_width(whole) - kept)));
    array_free(name);
    *name = cut;
    text_string(name);
}

Slice label_fit(const Label *label, NameForm longest, int width, Text *out)
{
    enum { LEAST_OF_CLASS = 5, LEAST_WORTH_CUTTING = 16 };

    for (NameForm form = label->has_twin ? NAME_SHORT : longest; form <= NAME_SHORT; form++)
        if (slice_width(label_name(label, form, out)) <= width)
            return text_slice(out);

    /* What tells it apart comes last, and gives way before the name itself. */
    Slice name = label_name(&(Label){ .name = label->name, .kind = label->kind }, NAME_SHORT, out);
    int spare = width - slice_width(name);
    if (label->distinct && spare >= 2 && slice_starts(slice_of(label->distinct), name.data)) {
        label_name(label, NAME_SHORT, out);
        cut_middle(out, width, spare - 2);
        return text_slice(out);
    }

    int method = slice_width(label_name(label, NAME_METHOD, out));
    if (width < method + LEAST_OF_CLASS && width < LEAST_WORTH_CUTTING)
        return text_slice(out);
    label_name(label, NAME_SHORT, out);
    cut_middle(out, width, width >= method + LEAST_OF_CLASS ? (width + method) / 2 : width * 2 / 3);
    return text_slice(out);
}

bool label_shows_as(const Label *label, NameForm form, const char *shown, Text *scratch)
{
    Slice name = label_name(label, form, scratch);
    const char *gap = strstr(shown, ellipsis);

    /* What a terminal without Unicode shows; a destructor's follows "::". */
    if (!gap && (gap = strchr(shown, '~')) && (gap == shown || gap[-1] == ':'))
        gap = NULL;
    if (!gap || slice_is(name, shown))
        return slice_is(name, shown);

    Slice start = { shown, (size_t)(gap - shown) };
    return slice_equal(slice_head(name, start.length), start) &&
           slice_ends(slice_tail(name, start.length), gap + (*gap == '~' ? 1 : strlen(ellipsis)));
}
