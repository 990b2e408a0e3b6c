#include "util/source.h"

#include "support/command.h"
#include "util/text.h"

static const char *lines_of(const char *path, SourceState wanted)
{
    Error problem;
    Source *in = source_open(path, (Watcher){ 0 }, &problem);
    Text all = { 0 };

    cr_assert_not_null(in, "%s", problem.message);
    for (Slice line; source_line(in, &line);)
        text_format(&all, "<%.*s>", SLICE_SHOWN(line));
    cr_expect_eq(source_state(in, &problem), wanted);
    source_free(in);
    text_string(&all);
    return until_test_ends(all.items);
}

Test(source, splits_lines_of_either_ending)
{
    cr_expect_str_eq(lines_of(scratch_text("a", "one\r\n\ntwo"), SOURCE_SOUND), "<one><><two>");
}

Test(source, undoes_gzip_and_then_utf16)
{
    shell_ok("printf 'é\\nb\\n' | iconv -t UTF-16 | gzip > a");
    cr_expect_str_eq(lines_of("a", SOURCE_SOUND), "<é><b>");
}

Test(source, joins_gzip_members)
{
    shell_ok("echo a | gzip > a; echo b | gzip >> a");
    cr_expect_str_eq(lines_of("a", SOURCE_SOUND), "<a><b>");
}

Test(source, keeps_what_comes_before_a_cut)
{
    shell_ok("seq 100000 | gzip > whole; head -c 5000 whole > cut");
    expect_contains(lines_of("cut", SOURCE_DAMAGED), "<1><2><3>");
}

Test(source, ends_lines_wherever_they_were_saved)
{
    cr_expect_str_eq(lines_of(scratch_text("a", "one\rtwo\r\r\nthree\n\rfour\r"), SOURCE_SOUND),
                     "<one><two><three><><four>");
}

Test(source, reads_utf16_of_either_byte_order)
{
    shell_ok("printf '\\xff\\xfea\\0\\r\\0\\n\\0' >little; printf '\\xfe\\xff\\0a\\0\\n' >big");
    cr_expect_str_eq(lines_of("little", SOURCE_SOUND), "<a>");
    cr_expect_str_eq(lines_of("big", SOURCE_SOUND), "<a>");
}
