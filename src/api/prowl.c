/* The public face of the library. Its types are opaque, so that all behind them may change. */
#include "prowl/prowl.h"

#include <math.h>

#include "analysis/catalog/catalog.h"
#include "analysis/view/setting.h"
#include "import/setting.h"

struct ProwlProfile {
    Profile *profile;
    bool compared;
};

struct ProwlView {
    View *view;
    Choices choices;
};

struct ProwlTable {
    Tree *tree;
    Figure figures[MOST_COLUMNS];
};

static void *refuse(ProwlError *error, const Error *err)
{
    if (error)
        snprintf(error->message, sizeof error->message, "%s", err->message);
    return NULL;
}

const char *prowl_version(void)
{
    return PROWL_VERSION;
}

static bool set_reading(ImportOptions *chosen, const ProwlOption *options, size_t count, Error *err)
{
    for (size_t i = 0; i < count; i++)
        if (!import_set(chosen, options[i].name, options[i].value, err))
            return fail_within(err, "%s", options[i].name);
    return true;
}

ProwlProfile *prowl_profile_read(const char *const *paths, size_t path_count,
                                 const ProwlOption *options, size_t option_count, ProwlError *error)
{
    ImportOptions chosen = { 0 };
    Error err;

    if (!set_reading(&chosen, options, option_count, &err))
        return refuse(error, &err);

    ProwlProfile *profile = xcalloc(1, sizeof *profile);
    Builder *builder = builder_new(profile->profile = profile_new(), chosen.memory_limit);
    bool read = path_count ? import_all(builder, (char *const *)paths, path_count, &chosen, &err)
                           : fail(&err, "no file was named");
    builder_free(builder);
    if (read)
        return profile;
    prowl_profile_free(profile);
    return refuse(error, &err);
}

void prowl_profile_free(ProwlProfile *profile)
{
    if (profile)
        profile_free(profile->profile);
    free(profile);
}

bool prowl_profile_add_baseline(ProwlProfile *profile, const char *path, const ProwlOption *options,
                                size_t count, ProwlError *error)
{
    ImportOptions chosen = { 0 };
    Error err;
    bool understood = set_reading(&chosen, options, count, &err) &&
                      profile_is_comparable(profile->profile, chosen.rigour, &err);
    Builder *builder = builder_new(profile->profile, chosen.memory_limit);
    bool read = understood && import_more(builder, path, true, &chosen, &err);

    builder_free(builder);
    profile->compared |= read;
    return read || refuse(error, &err);
}

const char *prowl_profile_metric(const ProwlProfile *profile, size_t index)
{
    const Profile *model = profile->profile;

    return index < (size_t)model->metric_count ? profile_string(model, model->metrics[index].name)
                                               : NULL;
}

const char *prowl_profile_warning(const ProwlProfile *profile, size_t index)
{
    const Profile *model = profile->profile;

    return index < model->warnings.count ? profile_string(model, model->warnings.items[index])
                                         : NULL;
}

ProwlView *prowl_view_new(const ProwlProfile *profile, const ProwlOption *options, size_t count,
                          ProwlError *error)
{
    ViewOptions chosen = { .compare = profile->compared };
    Error err;
    bool understood = true;

    for (size_t i = 0; understood && i < count; i++)
        understood = view_set(&chosen, options[i].name, options[i].value, &err) ||
                     fail_within(&err, "%s", options[i].name);

    View *made = understood ? view_new(profile->profile, &chosen, &err) : NULL;
    Choices choices = choices_made(&chosen);
    transforms_free(&chosen.transforms);
    if (!made)
        return refuse(error, &err);

    ProwlView *view = xcalloc(1, sizeof *view);
    *view = (ProwlView){ made, choices };
    return view;
}

void prowl_view_free(ProwlView *view)
{
    if (view)
        view_free(view->view);
    free(view);
}

const char *prowl_table_name(size_t index)
{
    return tree_kind(index) ? tree_kind(index)->name : NULL;
}

static Tree *tree_by_name(const ProwlView *view, const char *name, const char *subject, Error *err)
{
    const TreeKind *kind = tree_kind_named(name);
    const TreeRequest request = { .of = subject };

    if (!kind || (kind->needs_subject && !subject)) {
        fail(err, kind ? "the table '%s' needs a subject" : "there is no table '%s'", name);
        return NULL;
    }
    /* The baseline is the profile's, and no option: a table that cannot compare leaves it out. */
    Choices made = (view->choices & ~(Choices)CHOICES_OF_BASELINES) | request_choices(&request);
    return tree_kind_check(kind, view->view->profile, made, err)
               ? kind->build(view->view, &request, err)
               : NULL;
}

ProwlTable *prowl_table_new(const ProwlView *view, const char *name, const char *subject,
                            ProwlError *error)
{
    Error err;
    Tree *tree = tree_by_name(view, name, subject, &err);

    if (!tree)
        return refuse(error, &err);

    ProwlTable *table = xcalloc(1, sizeof *table);
    table->tree = tree;
    return table;
}

void prowl_table_free(ProwlTable *table)
{
    if (table)
        tree_free(table->tree);
    free(table);
}

const char *prowl_table_note(const ProwlTable *table)
{
    return table->tree->note;
}

static const Column *column_at(const ProwlTable *table, size_t column)
{
    return column < (size_t)table->tree->column_count ? &table->tree->columns[column] : NULL;
}

const char *prowl_column_key(const ProwlTable *table, size_t column)
{
    return column_at(table, column) ? column_at(table, column)->key : NULL;
}

const char *prowl_column_unit(const ProwlTable *table, size_t column)
{
    const Column *about = column_at(table, column);

    return !about ? NULL : about->kind == CELL_TEXT ? "text" : unit_name(about->scale.unit);
}

ProwlRow prowl_row_first_child(ProwlTable *table, ProwlRow row)
{
    return tree_first_child(table->tree, row);
}

ProwlRow prowl_row_next_sibling(const ProwlTable *table, ProwlRow row)
{
    return tree_node(table->tree, row)->next_sibling;
}

ProwlRow prowl_row_parent(const ProwlTable *table, ProwlRow row)
{
    return tree_node(table->tree, row)->parent;
}

ProwlRow prowl_row_hot_end(ProwlTable *table, ProwlRow row)
{
    return tree_hot_end(table->tree, row);
}

const char *prowl_row_name(const ProwlTable *table, ProwlRow row)
{
    return tree_node(table->tree, row)->label->name;
}

const char *prowl_row_module(const ProwlTable *table, ProwlRow row)
{
    return tree_node(table->tree, row)->label->module;
}

const char *prowl_row_file(const ProwlTable *table, ProwlRow row)
{
    return tree_node(table->tree, row)->label->file;
}

uint32_t prowl_row_line(const ProwlTable *table, ProwlRow row)
{
    return tree_node(table->tree, row)->label->line;
}

bool prowl_row_is_system(const ProwlTable *table, ProwlRow row)
{
    return tree_node(table->tree, row)->label->system;
}

double prowl_row_value(const ProwlTable *table, ProwlRow row, size_t column)
{
    const Column *about = column_at(table, column);
    int64_t value =
        about && about->kind != CELL_TEXT ? tree_value(table->tree, row, (int)column) : NO_VALUE;

    return value == NO_VALUE ? NAN : (double)value / pow(10, about->scale.decimals);
}

const char *prowl_row_text(ProwlTable *table, ProwlRow row, size_t column)
{
    const Column *about = column_at(table, column);

    if (!about || about->kind == CELL_TEXT)
        return about ? tree_text(table->tree, row, (int)column) : "";
    table->figures[column] = tree_figure(table->tree, row, (int)column, (FigureStyle){ 0 });
    return table->figures[column].text;
}
