/* Profiles are put together byte by byte here, so that the reader is not tested against its own
 * writer. */
#include "support/answers.h"
#include "util/text.h"

static Slice kept(Text *text)
{
    Slice bytes = text_slice(text);

    until_test_ends(text->items);
    return bytes;
}

static void add_varint(Text *out, uint64_t value)
{
    for (; value >= 0x80; value >>= 7)
        array_push(out, (char)(value | 0x80));
    array_push(out, (char)value);
}

static Slice number(unsigned field, int64_t value)
{
    Text out = { 0 };

    add_varint(&out, field << 3);
    add_varint(&out, (uint64_t)value);
    return kept(&out);
}

static Slice joined(const Slice *parts)
{
    Text out = { 0 };

    for (; parts->data; parts++)
        text_add(&out, *parts);
    return kept(&out);
}

static Slice bytes(unsigned field, Slice content)
{
    Text out = { 0 };

    add_varint(&out, field << 3 | 2);
    add_varint(&out, content.length);
    text_add(&out, content);
    return kept(&out);
}

#define JOIN(...) joined((const Slice[]){ __VA_ARGS__, { 0 } })
#define MESSAGE(field, ...) bytes(field, JOIN(__VA_ARGS__))
#define STRING(text) bytes(6, slice_of(text))

enum { SAMPLES = 1, COUNT, WALL, MICROSECONDS, MAIN, OUTER, INLINED, MANGLED, THREAD, WORKER };

static Slice strings(void)
{
    return JOIN(STRING(""), STRING("samples"), STRING("count"), STRING("wall"),
                STRING("microseconds"), STRING("main"), STRING("outer"), STRING("inner"),
                STRING("_Z5innerv"), STRING("thread"), STRING("worker"));
}

static Slice tables(void)
{
    return JOIN(MESSAGE(1, number(1, SAMPLES), number(2, COUNT)),
                MESSAGE(1, number(1, WALL), number(2, MICROSECONDS)),
                MESSAGE(4, number(1, 70), MESSAGE(4, number(1, 900))),
                MESSAGE(4, number(1, 5), MESSAGE(4, number(1, 3)), MESSAGE(4, number(1, 20))),
                MESSAGE(4, number(1, 6), number(3, 0xbeef)),
                MESSAGE(5, number(1, 900), number(2, MAIN)),
                MESSAGE(5, number(1, 20), number(2, OUTER)),
                MESSAGE(5, number(1, 3), number(2, INLINED), number(3, MANGLED)));
}

/* Packed, unpacked with a label, and negative in code that has no name. */
static Slice samples(void)
{
    return JOIN(MESSAGE(2, bytes(1, slice_of("\x05\x46")), bytes(2, slice_of("\x03\x1e"))),
                MESSAGE(2, number(1, 70), number(2, 1), number(2, 12),
                        MESSAGE(3, number(1, THREAD), number(2, WORKER))),
                MESSAGE(2, number(1, 6), number(1, 70), number(2, -1), number(2, -2)));
}

Test(pprof, fields_come_in_any_order)
{
    const Slice orders[] = { JOIN(tables(), samples(), strings()),
                             JOIN(strings(), samples(), tables()) };

    for (size_t i = 0; i < LENGTH(orders); i++) {
        scratch_bytes("cpu", orders[i]);

        Answers answers = ask("cpu --view tree");
        expect_answer(answers, "", "total", 40000);
        expect_answer(answers, "main > outer > inner()", "self", 30000);
        expect_answer(answers, "main > 0xbeef", "self", -2000);
        expect_answer(ask("cpu --thread worker"), "", "total", 12000);
    }
}

Test(pprof, the_default_type_is_honoured)
{
    scratch_bytes("cpu", JOIN(number(14, SAMPLES), tables(), samples(), strings()));
    shell_ok("gzip cpu");
    expect_answer(ask("cpu.gz"), "", "total", 3);
}

Test(pprof, a_cut_keeps_what_it_can)
{
    Slice names_first = JOIN(strings(), tables(), samples());

    scratch_bytes("cut", slice_head(names_first, names_first.length - 3));

    Answers answers = ask("cut");
    expect_answer(answers, "", "total", 42000);
    expect_contains(warnings_of(answers), "cut or damaged at byte");

    Slice nameless = JOIN(tables(), samples());
    scratch_bytes("cut", slice_head(nameless, nameless.length - 3));
    expect_contains(shell("prowl report cut").err, "before its names");
}

Test(pprof, references_to_nothing_are_reported)
{
    scratch_bytes("cpu",
                  JOIN(tables(), MESSAGE(2, number(1, 99), number(2, 1), number(2, 7)), strings()));

    Answers answers = ask("cpu");
    expect_answer(answers, "[unknown]", "self", 7000);
    expect_contains(warnings_of(answers), "that it lacks");
}

Test(pprof, an_overflow_is_refused)
{
    scratch_bytes("cpu",
                  JOIN(tables(), MESSAGE(2, number(1, 70), number(2, 1), number(2, INT64_MAX / 10)),
                       strings()));
    expect_contains(shell("prowl report cpu").err, "more than 64 bits");
}

Test(pprof, appended_profiles_keep_their_own_names)
{
    Slice renamed = JOIN(STRING(""), STRING("samples"), STRING("count"), STRING("wall"),
                         STRING("milliseconds"), STRING("start"), STRING("outer"), STRING("inner"),
                         STRING("inner"), STRING("a"), STRING("b"));
    const Slice files[] = {
        JOIN(tables(), samples(), strings(), tables(), samples(), renamed),
        JOIN(strings(), tables(), samples(), renamed, tables(), samples()),
        JOIN(samples(), tables(), strings(), number(10, 1), samples(), tables(), renamed),
        JOIN(strings(), samples(), tables(), number(10, 1), number(10, 1), samples(), tables(),
             renamed),
    };

    for (size_t i = 0; i < LENGTH(files); i++) {
        scratch_bytes("both", files[i]);

        Answers answers = ask("both");
        expect_answer(answers, "main", "total", 40000);
        expect_answer(answers, "start", "total", 40000000);
    }
    scratch_bytes("cut", JOIN(tables(), samples(), strings(), tables(), samples()));
    expect_answer(ask("cut"), "", "total", 40000);
    expect_contains(warnings_of(ask("cut")), "cut or damaged");
}

Test(pprof, frames_are_dropped_as_the_file_asks)
{
    Slice profile =
        JOIN(tables(), samples(), strings(), STRING("main|(?:in|out)\\w+"), STRING("outer"));

    scratch_bytes("cpu", JOIN(profile, number(7, WORKER + 1), number(8, WORKER + 2)));

    Answers answers = ask("cpu --view tree");
    expect_answer(answers, "main > outer", "self", 30000);
    cr_expect_not(has_row(answers, "inner()"));
}

Test(pprof, a_pattern_may_have_classes_within_brackets)
{
    static const char *const patterns[] = { "[\\w:]+r", "[\\da-z]+r", "[^\\s]+r" };

    for (size_t i = 0; i < LENGTH(patterns); i++) {
        scratch_bytes("cpu", JOIN(tables(), samples(), strings(), STRING(patterns[i]),
                                  number(7, WORKER + 1)));
        expect_answer(ask("cpu --view tree"), "main", "self", 42000);
    }
}
