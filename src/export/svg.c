/*
 * A flame graph as SVG, in one file. Its script is the same for every profile, and reads names only
 * as the text of elements. Without the script the picture is whole all the same.
 */
#include <math.h>

#include "analysis/costs/trees.h"
#include "analysis/tree/layout.h"
#include "export/report_rows.h"
#include "export/svg_script.h"
#include "export/writers.h"

/* In pixels. */
enum { WIDTH = 1200, MARGIN = 10, HEADING = 52, ROW = 17, PADDING = 3, BASELINE = 12 };
enum { MOST_ROWS = 1000 };
#define NARROWEST 0.1
#define LETTER_WIDTH 7.25

typedef struct {
    NodeId node;
    double x, width;
} Box;

typedef struct {
    FILE *out;
    Tree *tree;
    ARRAY(Box) boxes;
    uint32_t rows;
    bool inverted, clipped;
    Text name;
} Flame;

static bool is_change(const Tree *tree)
{
    return tree->columns[COLUMN_TOTAL].kind == CELL_CHANGE;
}

static double size_of(const Tree *tree, NodeId node)
{
    return is_change(tree) ? layout_weight(tree, node) : (double)tree_size(tree, node);
}

/* Where costs have both signs, the children together can be larger than their parent. */
static void place_children(Flame *flame, Box parent)
{
    Tree *tree = flame->tree;
    NodeId first = tree_first_child(tree, parent.node);
    double sum = 0, x = parent.x;

    for (NodeId child = first; child; child = tree_node(tree, child)->next_sibling)
        sum += size_of(tree, child);
    sum = fmax(fmax(sum, size_of(tree, parent.node)), 1);
    for (NodeId child = first; child; child = tree_node(tree, child)->next_sibling) {
        Box box = { child, x, parent.width * size_of(tree, child) / sum };
        uint32_t depth = tree_node(tree, child)->depth;

        x += box.width;
        flame->clipped |= depth >= MOST_ROWS;
        if (box.width >= NARROWEST && depth < MOST_ROWS) {
            array_push(&flame->boxes, box);
            flame->rows = MAX(flame->rows, depth + 1);
        }
    }
}

/* The user's code is warm and the system's cool. A function keeps its shade from file to file. */
static void write_fill(FILE *out, const Label *label)
{
    unsigned tint = (unsigned)(label->key % 64), light = (unsigned)(label->key / 64 % 32);

    if (label->system)
        fprintf(out, "#%02x%02x%02x", 150 + light, 180 + light + tint / 4, 215 + tint / 2);
    else
        fprintf(out, "#%02x%02x%02x", 240 + light / 2, 135 + tint + light, 70 + light);
}

/* Red grew and blue shrank, the deeper the more; what may be chance is grey. */
static void write_change_fill(FILE *out, const Tree *tree, NodeId node)
{
    enum { DEEPEST = 80, PALEST = 232 };
    int64_t change = tree_is_noise(tree, node, COLUMN_TOTAL) ? 0 : tree_total(tree, node);
    double part = fmin(fabs((double)change) / size_of(tree, node), 1);
    unsigned pale = (unsigned)lround(PALEST - (PALEST - DEEPEST) * sqrt(part));

    fprintf(out, "#%02x%02x%02x", change > 0 ? 255 : pale, pale, change < 0 ? 255 : pale);
}

/* Tenths, without printf's %f, whose decimal mark follows the locale. */
static Figure pixels(double value)
{
    return figure_exact(llround(value * 10), (Scale){ UNIT_COUNT, 1 });
}

static void write_caption(Flame *flame, const Label *label, Box box, uint32_t y)
{
    enum { FEWEST_LETTERS = 3 };
    int room = (int)((box.width - 2 * PADDING) / LETTER_WIDTH);

    if (room < FEWEST_LETTERS)
        return;

    Slice name = label_fit(label, NAME_QUALIFIED, room, &flame->name), rest = name;
    bool cut = slice_width(name) > room;
    for (int used = 1; cut && rest.length && used < room;)
        used += character_width(take_character(&rest));
    fprintf(flame->out, "<text x=\"%s\" y=\"%u\">", pixels(box.x + PADDING).text, y + BASELINE);
    write_xml(flame->out, cut ? slice_head(name, name.length - rest.length) : name);
    fputs(cut ? "…</text>" : "</text>", flame->out);
}

static void write_sides(const Flame *flame, NodeId node)
{
    const Tree *tree = flame->tree;

    fprintf(flame->out, " (from %s to %s)",
            tree_figure(tree, node, tree_find_column(tree, "before"), (FigureStyle){ 0 }).text,
            tree_figure(tree, node, tree_find_column(tree, "after"), (FigureStyle){ 0 }).text);
}

static void write_box(Flame *flame, Box box)
{
    const Tree *tree = flame->tree;
    const Node *node = tree_node(tree, box.node);
    uint32_t y = HEADING + ROW * (flame->inverted ? node->depth : flame->rows - 1 - node->depth);

    /* For zooming: its place in thousandths of a pixel, and a name for when it has more room. */
    fprintf(flame->out, "<g data-x=\"%lld\" data-w=\"%lld\" data-depth=\"%u\" data-name=\"",
            llround(box.x * 1000), llround(box.width * 1000), node->depth);
    write_xml(flame->out, label_name(node->label, NAME_SHORT, &flame->name));
    fputs("\"><title>", flame->out);
    write_xml(flame->out, slice_of(node->label->name));
    fprintf(flame->out, "\n%s", tree_figure(tree, box.node, COLUMN_TOTAL, (FigureStyle){ 0 }).text);
    if (is_change(tree))
        write_sides(flame, box.node);
    else
        fprintf(flame->out, " (%s)",
                figure_share(tree_total(tree, box.node), tree_total(tree, 0)).text);
    fprintf(flame->out, ", self %s</title>",
            tree_figure(tree, box.node, COLUMN_SELF, (FigureStyle){ 0 }).text);
    fprintf(flame->out, "<rect x=\"%s\" y=\"%u\" width=\"%s\" height=\"%d\" rx=\"2\" fill=\"",
            pixels(box.x).text, y, pixels(box.width > 2 ? box.width - 0.5 : box.width).text,
            ROW - 1);
    if (is_change(tree))
        write_change_fill(flame->out, tree, box.node);
    else
        write_fill(flame->out, node->label);
    fputs("\"/>", flame->out);
    write_caption(flame, node->label, box, y);
    fputs("</g>\n", flame->out);
}

static void write_heading(const Flame *flame, const View *view)
{
    uint32_t height = HEADING + ROW * flame->rows + MARGIN;

    fprintf(flame->out,
            "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%u\" "
            "viewBox=\"0 0 %d %u\" font-family=\"monospace\" font-size=\"12\">\n"
            "<style>g, .button { cursor: pointer } g:hover rect { stroke: black }\n"
            ".match rect { fill: #e040e0 } .caller { opacity: 0.5 } .hidden { display: none }\n"
            ".button { fill: #0645ad }</style>\n"
            "<rect width=\"100%%\" height=\"100%%\" fill=\"white\"/>\n"
            "<text x=\"%d\" y=\"%d\" font-size=\"14\">",
            WIDTH, height, WIDTH, height, MARGIN, MARGIN + BASELINE);
    write_xml(flame->out, slice_of(flame->tree->metric));
    fprintf(flame->out, ": %s %s",
            tree_figure(flame->tree, 0, COLUMN_TOTAL, (FigureStyle){ 0 }).text,
            view->options.per_second && is_change(flame->tree) ? "per second" : "in all");
    if (is_change(flame->tree))
        write_sides(flame, 0);
    fprintf(flame->out, "%s%s%s", is_change(flame->tree) ? " · red grew, blue shrank" : "",
            view->flattened ? " · system hidden" : "", flame->inverted ? " · inverted" : "");
    if (flame->clipped)
        fprintf(flame->out, " · cut at %d frames", MOST_ROWS);
    if (flame->tree->note) {
        fprintf(flame->out, "</text>\n<text x=\"%d\" y=\"%d\" text-anchor=\"end\" fill=\"#666\">",
                WIDTH - MARGIN, HEADING - MARGIN);
        write_xml(flame->out, slice_of(flame->tree->note));
    }
    fputs("</text>\n", flame->out);
}

static void write_flame(Tree *tree, const View *view, FILE *out)
{
    Flame flame = { .out = out, .tree = tree, .inverted = view->inverted };

    array_push(&flame.boxes, (Box){ 0, MARGIN, WIDTH - 2 * MARGIN });
    for (size_t i = 0; i < flame.boxes.count; i++)
        place_children(&flame, flame.boxes.items[i]);
    write_heading(&flame, view);
    for (size_t i = 1; i < flame.boxes.count; i++)
        write_box(&flame, flame.boxes.items[i]);
    fprintf(out,
            "<script><![CDATA[{\n"
            "const WIDTH = %d, MARGIN = %d, PADDING = %d, BASELINE = %d, LETTER = %s, BAR = %d;\n"
            "%s}]]></script>\n</svg>\n",
            WIDTH, MARGIN, PADDING, BASELINE, pixels(LETTER_WIDTH).text, HEADING - MARGIN,
            svg_script);
    array_free(&flame.boxes);
    array_free(&flame.name);
}

bool write_svg(View *view, FILE *out, Error *err)
{
    Tree *tree = view_call_tree(view);

    (void)err;
    write_flame(tree, view, out);
    tree_free(tree);
    return true;
}

void write_svg_report(const Report *report, FILE *out)
{
    write_flame(report->tree, report->view, out);
}
