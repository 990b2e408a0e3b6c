/* Prints the hot path of a profile. Build: cc hot_path.c $(pkg-config --cflags --libs prowl) */
#include <prowl/prowl.h>
#include <stdio.h>

/* Prints a row beneath its callers, and returns its depth. */
static int print_path(ProwlTable *tree, ProwlRow row)
{
    if (!row)
        return 0;

    int depth = print_path(tree, prowl_row_parent(tree, row));
    printf("%10s %5.1f%%  %*s%s\n", prowl_row_text(tree, row, PROWL_TOTAL),
           100 * prowl_row_value(tree, row, PROWL_TOTAL) / prowl_row_value(tree, 0, PROWL_TOTAL),
           2 * depth, "", prowl_row_name(tree, row));
    return depth + 1;
}

int main(int argc, char **argv)
{
    const ProwlOption options[] = { { "collapse", NULL } };
    ProwlError error;
    ProwlProfile *profile =
        prowl_profile_read((const char *const *)argv + 1, (size_t)argc - 1, NULL, 0, &error);
    ProwlView *view = profile ? prowl_view_new(profile, options, 1, &error) : NULL;
    ProwlTable *tree = view ? prowl_table_new(view, "tree", NULL, &error) : NULL;
    int status = tree ? 0 : 1;

    if (tree)
        print_path(tree, prowl_row_hot_end(tree, 0));
    else
        fprintf(stderr, "%s\n", error.message);
    prowl_table_free(tree);
    prowl_view_free(view);
    prowl_profile_free(profile);
    return status;
}
