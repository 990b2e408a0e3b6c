#include "util/ini.h"

#include "support/command.h"
#include "util/text.h"

static bool list_entry(void *list, const IniEntry *entry, Error *err)
{
    (void)err;
    text_format(list, "%d %s.%s=<%s>\n", entry->line, entry->section, entry->name, entry->value);
    return true;
}

static const char *entries_of(const char *text)
{
    Text list = { 0 };
    Error err;

    if (!ini_read(scratch_text("a.ini", text), list_entry, &list, &err))
        text_format(&list, "%s", slice_basename(slice_of(err.message)).data);
    text_string(&list);
    return until_test_ends(list.items);
}

Test(ini, values_are_whole_however_inih_was_built)
{
    const char *wide = formatted("%05000d", 7);

    cr_expect_str_eq(
        entries_of(formatted("; %s\n[s]\na = x ; y # z\n  b: c=d\nlong = %s\n", wide, wide)),
        formatted("3 s.a=<x ; y # z>\n4 s.b=<c=d>\n5 s.long=<%s>\n", wide));
    expect_lacks(shell_ok("nm -D %s", plain_prowl_program()), "ini_max_line");
}

Test(ini, stops_at_the_first_mistake)
{
    cr_expect_str_eq(entries_of("[s]\na = 1\n[t\nb = 2\n"),
                     "2 s.a=<1>\na.ini:3: expected [section] or name = value");
}
