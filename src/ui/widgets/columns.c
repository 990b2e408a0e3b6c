#include "ui/widgets/columns.h"

#include <math.h>

#include "util/hash.h"

enum { SHARE_WIDTH = 6, WIDEST_TEXT = 32, NARROWEST_NAMES = 34, MARGIN = 1, GAP = 2 };

/*
 * How readily the leading column's bar and second figure are dropped. A column's own `spare` is
 * doubled, so these odd numbers rank between two columns.
 */
enum { SPARE_BAR = 3, SPARE_SECOND_FORM = 7 };

const char *sort_mark(const Tree *tree, int column)
{
    if (column != tree->sort_column)
        return "";
    return tree->reversed == (column == SORT_BY_NAME) ? "▾" : "▴";
}

static bool has_size(const Tree *tree, int column)
{
    return column >= 0 && tree->columns[column].title &&
           (tree->columns[column].kind == CELL_SHARE || tree->columns[column].kind == CELL_CHANGE);
}

static Slice cell_text(const Browser *browser, const Tree *tree, NodeId node, ListField field,
                       Figure *figure)
{
    int64_t value = tree_value(tree, node, field.column);

    if (field.kind == FIELD_TEXT)
        return slice_of(tree_text(tree, node, field.column));
    *figure = field.kind == FIELD_SHARE && value != NO_VALUE
                  ? tree_share(tree, node, field.column)
                  : tree_figure(tree, node, field.column, browser->figures);
    return slice_of(figure->text);
}

static int measure(Columns *columns, const Browser *browser, Sheet sheet, ListField field)
{
    int *widest = &columns->widest[field.column];
    Figure figure;

    if (field.kind == FIELD_BAR)
        return sheet.width < 100 ? 8 : sheet.width < 140 ? 10 : 14;
    if (field.kind == FIELD_SHARE)
        return SHARE_WIDTH;
    for (size_t i = 0; i < sheet.row_count; i++) {
        int width = slice_width(cell_text(browser, sheet.tree, sheet.rows[i], field, &figure));

        *widest = MAX(*widest, MIN(width, WIDEST_TEXT));
    }
    return *widest;
}

static void add_field(Columns *columns, int column, FieldKind kind, int spare)
{
    columns->fields[columns->count++] =
        (ListField){ .column = column, .kind = kind, .spare = spare };
}

static void add_fields(Columns *columns, const Browser *browser, Sheet sheet, int index)
{
    const Tree *tree = sheet.tree;
    const Column *column = &tree->columns[index];
    int spare = index == tree->sort_column            ? 0
                : sheet.brief && index == COLUMN_SELF ? SPARE_SECOND_FORM
                                                      : 2 * column->spare;
    /* Beside a change, the present and the margin say more than the past. */
    spare -= spare && (column->kind == CELL_MARGIN || strcmp(column->key, "after") == 0);

    /* Memory is best known in bytes, and time as a share. */
    bool amounts = browser->amounts != (column->scale.unit == UNIT_BYTES);

    if (column->kind == CELL_TEXT) {
        add_field(columns, index, FIELD_TEXT, spare);
    } else if (column->kind != CELL_SHARE) {
        add_field(columns, index, FIELD_AMOUNT, spare);
    } else if (index != columns->lead) {
        add_field(columns, index, amounts ? FIELD_AMOUNT : FIELD_SHARE, spare);
    } else {
        add_field(columns, index, FIELD_AMOUNT, amounts ? spare : SPARE_SECOND_FORM);
        add_field(columns, index, FIELD_SHARE, amounts ? SPARE_SECOND_FORM : spare);
    }
    if (index == columns->lead)
        add_field(columns, index, FIELD_BAR, sheet.brief ? SPARE_SECOND_FORM : SPARE_BAR);
}

/* The title goes over a column's last figure, and needs room for the mark of the sort order. */
static bool bears_title(const Columns *columns, int i)
{
    const ListField *field = &columns->fields[i];

    return field->kind != FIELD_BAR &&
           (i + 1 == columns->count || field[1].column != field->column ||
            field[1].kind == FIELD_BAR);
}

static void place_fields(Columns *columns, const Tree *tree)
{
    int x = MARGIN;

    for (int i = 0; i < columns->count; i++) {
        ListField *field = &columns->fields[i];

        if (bears_title(columns, i))
            field->width =
                MAX(field->width, slice_width(slice_of(tree->columns[field->column].title)));
        if (i > 0)
            x += field->kind == FIELD_BAR || field[-1].kind == FIELD_BAR ? 1 : GAP;
        field->x = x;
        x += field->width;
    }
    columns->names_x = x + GAP;
}

/* Of equals, the rightmost goes. */
static bool drop_sparest(Columns *columns, int least_spare)
{
    int found = -1;

    for (int i = 0; i < columns->count; i++)
        if (columns->fields[i].spare >= (found < 0 ? least_spare : columns->fields[found].spare))
            found = i;
    if (found < 0)
        return false;
    columns->count--;
    memmove(&columns->fields[found], &columns->fields[found + 1],
            (size_t)(columns->count - found) * sizeof(ListField));
    return true;
}

/* Leaves out those that have been blank in every row so far. */
static void measure_fields(Columns *columns, const Browser *browser, Sheet sheet)
{
    int kept = 0;

    for (int i = 0; i < columns->count; i++) {
        ListField field = columns->fields[i];

        field.width = measure(columns, browser, sheet, field);
        if (field.width > 0 || field.column == sheet.tree->sort_column)
            columns->fields[kept++] = field;
    }
    columns->count = kept;
}

static void forget_other_widths(Columns *columns, const Tree *tree)
{
    uint64_t identity = hash_slice(slice_of(tree->metric));

    for (int i = 0; i < tree->column_count; i++)
        identity = hash_mix(identity, hash_slice(slice_of(tree->columns[i].key)));
    if (identity != columns->measured)
        *columns = (Columns){ .measured = identity };
}

static double size_of(const Tree *tree, NodeId node, int column)
{
    int64_t value = tree_value(tree, node, column);

    return value == NO_VALUE ? 0 : fabs((double)value);
}

/* Changes cancel out on the way up, so a row's may be far larger than the whole's. */
static double whole_of(Sheet sheet, int column)
{
    const Tree *tree = sheet.tree;
    double whole = size_of(tree, 0, COLUMN_TOTAL);

    if (column < 0 || tree->columns[column].kind != CELL_CHANGE)
        return whole;
    for (size_t i = 0; i < sheet.row_count; i++)
        whole = MAX(whole, size_of(tree, sheet.rows[i], column));
    return MAX(whole, size_of(tree, tree_node(tree, 0)->first_child, column));
}

void columns_lay_out(Columns *columns, const Browser *browser, Sheet sheet)
{
    const Tree *tree = sheet.tree;
    int names = tree->has_short_names
                    ? sheet.width / 4
                    : MIN(MAX(NARROWEST_NAMES, sheet.width * 2 / 5), sheet.width * 11 / 20);

    forget_other_widths(columns, tree);
    columns->count = 0;
    columns->lead = has_size(tree, tree->sort_column) ? tree->sort_column
                    : has_size(tree, COLUMN_TOTAL)    ? COLUMN_TOTAL
                                                      : -1;
    columns->whole = whole_of(sheet, columns->lead);
    if (columns->lead >= 0)
        add_fields(columns, browser, sheet, columns->lead);
    for (int i = 0; i < tree->column_count; i++)
        if (tree->columns[i].title && i != columns->lead)
            add_fields(columns, browser, sheet, i);
    measure_fields(columns, browser, sheet);
    while (sheet.brief && drop_sparest(columns, SPARE_SECOND_FORM + 1))
        continue;
    do
        place_fields(columns, tree);
    while (sheet.width - columns->names_x < names && drop_sparest(columns, 1));
}

void columns_draw_titles(const Columns *columns, const Tree *tree, Canvas row)
{
    for (int i = 0; i < columns->count; i++) {
        const ListField *field = &columns->fields[i];
        Slice title = slice_of(tree->columns[field->column].title);
        Style style = field->column == tree->sort_column ? STYLE_ACCENT | STYLE_BOLD : STYLE_BOLD;
        int x = field->x + (field->kind == FIELD_TEXT ? 0 : field->width - slice_width(title));

        if (bears_title(columns, i))
            canvas_text(row, canvas_text(row, x, 0, style, title), 0, style,
                        slice_of(sort_mark(tree, field->column)));
    }
}

static double part_of(double whole, const Tree *tree, NodeId node, int column)
{
    return whole > 0 ? size_of(tree, node, column) / whole : 0;
}

static Style field_style(const Tree *tree, NodeId node, ListField field)
{
    int64_t value = tree_value(tree, node, field.column);
    CellKind kind = tree->columns[field.column].kind;
    Style heat = style_of_share(part_of(size_of(tree, 0, COLUMN_TOTAL), tree, node, field.column));

    if (kind == CELL_MARGIN || tree_is_noise(tree, node, field.column))
        return STYLE_DIM;
    if (kind == CELL_CHANGE)
        return value > 0 ? STYLE_HOT : value < 0 ? STYLE_GOOD : STYLE_DIM;
    if (field.kind == FIELD_BAR)
        return heat == STYLE_PLAIN ? STYLE_DIM : heat;
    return kind == CELL_SHARE && field.column == COLUMN_SELF ? heat : STYLE_PLAIN;
}

void columns_draw_figures(const Columns *columns, const Browser *browser, const Tree *tree,
                          NodeId node, bool only_total, Canvas row)
{
    for (int i = 0; i < columns->count; i++) {
        ListField field = columns->fields[i];
        Style style = field_style(tree, node, field);
        Figure figure;

        if (only_total && field.column != COLUMN_TOTAL)
            continue;
        if (field.kind == FIELD_BAR)
            canvas_bar(row, field.x, 0, field.width, style,
                       part_of(columns->whole, tree, node, field.column));
        else if (field.kind == FIELD_TEXT)
            canvas_fit(row, field.x, 0, field.width, style,
                       cell_text(browser, tree, node, field, &figure));
        else
            canvas_right(row, field.x + field.width, 0, style,
                         cell_text(browser, tree, node, field, &figure));
    }
}

int columns_at(const Columns *columns, int x)
{
    for (int i = 0; i < columns->count; i++)
        if (x <= columns->fields[i].x + columns->fields[i].width)
            return columns->fields[i].column;
    return SORT_BY_NAME;
}

int columns_step(const Tree *tree, int from, int step)
{
    int column = MAX(from, SORT_BY_NAME);

    do
        column = (column + 1 + step + tree->column_count + 1) % (tree->column_count + 1) - 1;
    while (column != SORT_BY_NAME && !tree->columns[column].title);
    return column;
}
