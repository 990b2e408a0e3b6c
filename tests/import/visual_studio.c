#include "import/common/csv.h"
#include "samples.h"
#include "support/answers.h"

Test(visual_studio, reads_samples_rather_than_their_percentages)
{
    Answers tree = ask(SAMPLES "sampled.csv --view tree");

    expect_answer(tree, "", "total", 8735);
    expect_answer(tree, "main > Map<int,char>::find > malloc", "self", 535);
    cr_expect_not(has_row(tree, "shop.exe"));
}

Test(visual_studio, reads_percentages_and_calls)
{
    Answers tree = ask(SAMPLES "instrumented.csv --view tree");

    expect_answer(tree, "", "total", 100);
    expect_answer(tree, "Shop.Cart.Add(class Shop.Item,int32)", "calls", 2893824);
    expect_answer(tree, "System.String.Concat(string,string)", "self", 50);
    expect_contains(shell_ok("prowl report " SAMPLES "instrumented.csv --format csv"), ",10.25,");
}

Test(visual_studio, reads_a_spreadsheets_copy_in_another_locale)
{
    const char *path =
        scratch_text("tree", "Run 7\r\n;;;\r\n"
                             "function name;Elapsed Exclusive Time;LEVEL;Number of Calls\r\n"
                             "\"say \"\"hi\"\"\";1.234,5;1;2.893.824\r\n;;;\r\n"
                             "put;1,250;2;1.000\r\n");
    Answers tree = ask("%s --view tree", path);

    expect_answer(tree, "say \"hi\"", "self", 1234500000);
    expect_answer(tree, "say \"hi\"", "calls", 2893824);
    expect_answer(tree, "say \"hi\" > put", "self", 1250000);
    expect_answer(tree, "put", "calls", 1000);
    cr_expect_str_eq(warnings_of(tree), "");
}

Test(visual_studio, warns_of_rows_that_it_cannot_place)
{
    Answers tree = ask("<(sed 's/\"1,200\"/many/' " SAMPLES "sampled.csv)");

    expect_contains(warnings_of(tree), "line 3 ");
    expect_contains(warnings_of(tree), "levels skip");
}

Test(csv, reads_numbers_of_any_locale)
{
    static const struct {
        const char *text;
        char mark;
        int64_t hundredths;
    } rows[] = {
        { "1,234", '.', 123400 },         { "1,234", ',', 123 },
        { "1.234", '\0', 123400 },        { "0,125", '.', 13 },
        { "1,234.5", ',', 123450 },       { "1.234.567", ',', 123456700 },
        { "1\u00a0234,5", '.', 123450 },  { "1'234", '.', 123400 },
        { "1234,567", '.', 123457 },      { "-12,5", '.', -1250 },
        { "2.893E+06", '\0', 289300000 }, { "12,34,567", '.', 123456700 },
    };
    int64_t value;

    for (size_t i = 0; i < LENGTH(rows); i++)
        cr_expect(parse_grouped(slice_of(rows[i].text), rows[i].mark, 2, &value) &&
                      value == rows[i].hundredths,
                  "%s", rows[i].text);
    cr_expect_not(parse_grouped(slice_of("1 2"), '.', 2, &value));
    cr_expect_not(parse_grouped(slice_of("n/a"), '.', 2, &value));
}

Test(visual_studio, takes_the_decimal_mark_from_later_rows)
{
    scratch_text("tree",
                 "Level\tFunction Name\tElapsed Exclusive Time\n1\tmain\t1,250\n2\tstep\t0,5\n");
    expect_answer(ask("tree"), "main", "self", 1250000);
}
