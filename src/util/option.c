#include "util/option.h"

void list_choices(const char *(*choice)(size_t index), Text *out)
{
    for (size_t i = 0; choice(i); i++)
        text_format(out, "%s%s", i ? ", " : "", choice(i));
}

const char *option_meaning(const Option *option, Text *out)
{
    out->count = 0;
    text_format(out, "%s%s", option->help, option->choice ? ": " : "");
    if (option->choice)
        list_choices(option->choice, out);
    if (option->repeats)
        text_add(out, slice_of("; repeatable"));
    return text_string(out);
}
