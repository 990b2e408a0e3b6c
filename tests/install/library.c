/* The public interface, called as another front end would. */
#include <math.h>

#include "prowl/prowl.h"
#include "support/command.h"

Test(library, gives_the_rows_of_a_view)
{
    const char *path = scratch_text("a", "main;parse;scan 30\nmain;parse 10\nmain;draw 20\n");
    ProwlError error;
    ProwlProfile *profile = prowl_profile_read(&path, 1, NULL, 0, &error);
    ProwlView *view = prowl_view_new(profile, &(ProwlOption){ "merge", "scan" }, 1, &error);
    ProwlTable *table = prowl_table_new(view, "callees", "main", &error);
    ProwlRow row = prowl_row_first_child(table, 0);

    cr_expect_str_eq(prowl_profile_metric(profile, 0), "samples");
    cr_expect_null(prowl_profile_warning(profile, 0));
    cr_expect_str_eq(prowl_column_key(table, 1), "self");
    cr_expect_str_eq(prowl_column_unit(table, 1), "count");
    cr_expect_str_eq(prowl_row_name(table, row), "parse");
    cr_expect_eq(prowl_row_value(table, row, 1), 40);
    cr_expect(isnan(prowl_row_value(table, row, 99)));
    cr_expect_str_eq(prowl_row_text(table, prowl_row_next_sibling(table, row), 0), "20");
    cr_expect_null(prowl_table_new(view, "callers", NULL, &error));
    expect_contains(error.message, "needs a subject");
    cr_expect_null(prowl_view_new(profile, &(ProwlOption){ "focus", NULL }, 1, &error));
    expect_contains(error.message, "focus: it needs a value");
    prowl_table_free(table);
    prowl_view_free(view);
    prowl_profile_free(profile);
}

Test(library, marks_an_estimated_tree)
{
    const char *path =
        scratch_text("edges", "events: Ir\nfn=main\n1 5\ncfn=work\ncalls=1 1\n1 9\nfn=work\n1 9\n");
    ProwlProfile *profile = prowl_profile_read(&path, 1, NULL, 0, NULL);
    ProwlView *view = prowl_view_new(profile, NULL, 0, NULL);
    ProwlTable *table = prowl_table_new(view, "tree", NULL, NULL);

    expect_contains(prowl_table_note(table), "estimated");
    prowl_table_free(table);
    prowl_view_free(view);
    prowl_profile_free(profile);
}

Test(library, compares_with_a_baseline)
{
    const char *path = scratch_text("after", "main 30\n");
    ProwlError error;
    ProwlProfile *profile = prowl_profile_read(&path, 1, NULL, 0, &error);

    cr_assert(
        prowl_profile_add_baseline(profile, scratch_text("before", "main 50\n"), NULL, 0, &error));

    ProwlView *view = prowl_view_new(profile, NULL, 0, &error);
    ProwlTable *table = prowl_table_new(view, "stats", NULL, &error);
    cr_expect_eq(prowl_row_value(table, prowl_row_first_child(table, 0), 0), -20);
    prowl_table_free(table);
    prowl_view_free(view);
    prowl_profile_free(profile);
}

Test(library, takes_the_options_of_reading)
{
    const char *path = scratch_text("trace", "cycles,event,function\n900,enter,f\n400,exit,f\n");
    const ProwlOption options[] = { { "count-down", NULL }, { "clock-hz", "1MHz" } };
    ProwlError error;
    ProwlProfile *profile = prowl_profile_read(&path, 1, options, 2, &error);

    cr_assert_not_null(profile, "%s", error.message);

    ProwlView *view = prowl_view_new(profile, NULL, 0, &error);
    ProwlTable *table = prowl_table_new(view, "stats", NULL, &error);
    cr_expect_str_eq(prowl_row_text(table, 0, PROWL_TOTAL), "500 µs");
    cr_expect_null(prowl_profile_read(&path, 1, &(ProwlOption){ "focus", "f" }, 1, &error));
    expect_contains(error.message, "focus: there is no such option");
    prowl_table_free(table);
    prowl_view_free(view);
    prowl_profile_free(profile);
}
