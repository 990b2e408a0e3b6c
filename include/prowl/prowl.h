/*
 * libprowl: reads profiles, and gives the rows that prowl's panes and reports show.
 *
 * Link with `pkg-config --cflags --libs prowl`, or with the CMake target prowl::prowl.
 *
 * A profile outlives its views, and a view its tables. Each *_free accepts NULL. Strings are UTF-8
 * as the file had it, may hold control characters, and live as long as what they came from. A
 * profile and all that is made from it belong to one thread at a time.
 */
#ifndef PROWL_PROWL_H
#define PROWL_PROWL_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#pragma GCC visibility push(default)

/* Such as "0.1.0". */
const char *prowl_version(void);

/* A function that fails returns NULL or false, and puts a sentence for the user here. */
typedef struct {
    char message[768];
} ProwlError;

/* An option of `prowl report`, without its dashes. Lists of them may be NULL if they are empty. */
typedef struct {
    const char *name;  /* such as "elf", "system" or "focus" */
    const char *value; /* NULL for an option that takes none */
} ProwlOption;

/* Profiles */

typedef struct ProwlProfile ProwlProfile;

/*
 * Reads one or more files of any format that prowl knows, and merges them. "-" is standard input.
 * The options are those of reading.
 */
ProwlProfile *prowl_profile_read(const char *const *paths, size_t path_count,
                                 const ProwlOption *options, size_t option_count,
                                 ProwlError *error);
void prowl_profile_free(ProwlProfile *profile);

/* Adds a file to compare with: views made afterwards give changes. Free earlier views first. */
bool prowl_profile_add_baseline(ProwlProfile *profile, const char *path, const ProwlOption *options,
                                size_t count, ProwlError *error);

/* Both count from 0, and give NULL after the last. */
const char *prowl_profile_metric(const ProwlProfile *profile, size_t index);
const char *prowl_profile_warning(const ProwlProfile *profile, size_t index);

/* Views */

typedef struct ProwlView ProwlView;

/* The options are those that select and transform, in order, and "shares". */
ProwlView *prowl_view_new(const ProwlProfile *profile, const ProwlOption *options, size_t count,
                          ProwlError *error);
void prowl_view_free(ProwlView *view);

/* Tables: rows with figures, in a tree. A list is a tree one level deep. */

typedef struct ProwlTable ProwlTable;

/* Row 0 is the root, whose total is the whole. As a result it means "none". */
typedef uint32_t ProwlRow;

/* The names that `prowl report --view` takes, such as "tree"; NULL after the last. */
const char *prowl_table_name(size_t index);

/* `subject` is the function or class for tables such as "callers", and otherwise NULL. */
ProwlTable *prowl_table_new(const ProwlView *view, const char *name, const char *subject,
                            ProwlError *error);
void prowl_table_free(ProwlTable *table);

/* A caveat to show with the rows, such as that they are estimates; or NULL. */
const char *prowl_table_note(const ProwlTable *table);

/* Every table starts with these columns. */
enum { PROWL_TOTAL, PROWL_SELF };

/* A column's name in JSON reports; NULL after the last. */
const char *prowl_column_key(const ProwlTable *table, size_t column);

/* "ns", "bytes", "count", "percent" or "text". */
const char *prowl_column_unit(const ProwlTable *table, size_t column);

/* Children are made as they are asked for, in the order of the report. Some tables have no end. */
ProwlRow prowl_row_first_child(ProwlTable *table, ProwlRow row);
ProwlRow prowl_row_next_sibling(const ProwlTable *table, ProwlRow row);
ProwlRow prowl_row_parent(const ProwlTable *table, ProwlRow row);

/* Where the hot path from `row` ends. */
ProwlRow prowl_row_hot_end(ProwlTable *table, ProwlRow row);

/* What is not known is "" or 0. */
const char *prowl_row_name(const ProwlTable *table, ProwlRow row);
const char *prowl_row_module(const ProwlTable *table, ProwlRow row);
const char *prowl_row_file(const ProwlTable *table, ProwlRow row);
uint32_t prowl_row_line(const ProwlTable *table, ProwlRow row);
bool prowl_row_is_system(const ProwlTable *table, ProwlRow row);

/* In the column's unit; NaN for text, and for a blank cell. */
double prowl_row_value(const ProwlTable *table, ProwlRow row, size_t column);

/* As the panes show it, such as "5.99 ms". Holds until the next call for the same table and column.
 */
const char *prowl_row_text(ProwlTable *table, ProwlRow row, size_t column);

#pragma GCC visibility pop

#ifdef __cplusplus
}
#endif

#endif
