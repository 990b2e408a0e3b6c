/* A flame graph as SVG. It holds no script, so it is safe to put in a page; titles give details. */
#include <math.h>

#include "analysis/costs/trees.h"
#include "export/writers.h"

/* In pixels. */
enum { WIDTH = 1200, MARGIN = 10, HEADING = 34, ROW = 17, PADDING = 3, BASELINE = 12 };
enum { MOST_ROWS = 1000 };
#define NARROWEST 0.25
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

static double size_of(const Tree *tree, NodeId node)
{
    return fabs((double)tree_total(tree, node));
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

static void write_box(Flame *flame, Box box)
{
    const Tree *tree = flame->tree;
    const Node *node = tree_node(tree, box.node);
    uint32_t y = HEADING + ROW * (flame->inverted ? node->depth : flame->rows - 1 - node->depth);

    fputs("<g><title>", flame->out);
    write_xml(flame->out, slice_of(node->label->name));
    fprintf(flame->out, "\n%s (%s), self %s</title>",
            tree_figure(tree, box.node, COLUMN_TOTAL, (FigureStyle){ 0 }).text,
            figure_share(tree_total(tree, box.node), tree_total(tree, 0)).text,
            tree_figure(tree, box.node, COLUMN_SELF, (FigureStyle){ 0 }).text);
    fprintf(flame->out, "<rect x=\"%s\" y=\"%u\" width=\"%s\" height=\"%d\" rx=\"2\" fill=\"",
            pixels(box.x).text, y, pixels(box.width > 2 ? box.width - 0.5 : box.width).text,
            ROW - 1);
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
            "<style>g:hover rect { stroke: black }</style>\n"
            "<rect width=\"100%%\" height=\"100%%\" fill=\"white\"/>\n"
            "<text x=\"%d\" y=\"%d\" font-size=\"14\">",
            WIDTH, height, WIDTH, height, MARGIN, MARGIN + BASELINE);
    write_xml(flame->out, slice_of(flame->tree->metric));
    fprintf(flame->out, ": %s in all%s%s",
            tree_figure(flame->tree, 0, COLUMN_TOTAL, (FigureStyle){ 0 }).text,
            view->flattened ? " · system hidden" : "", flame->inverted ? " · inverted" : "");
    if (flame->tree->note) {
        fputs(" · ", flame->out);
        write_xml(flame->out, slice_of(flame->tree->note));
    }
    if (flame->clipped)
        fprintf(flame->out, " · cut at %d frames", MOST_ROWS);
    fputs("</text>\n", flame->out);
}

bool write_svg(View *view, FILE *out, Error *err)
{
    Flame flame = { .out = out, .tree = view_call_tree(view), .inverted = view->inverted };

    (void)err;
    array_push(&flame.boxes, (Box){ 0, MARGIN, WIDTH - 2 * MARGIN });
    for (size_t i = 0; i < flame.boxes.count; i++)
        place_children(&flame, flame.boxes.items[i]);
    write_heading(&flame, view);
    for (size_t i = 1; i < flame.boxes.count; i++)
        write_box(&flame, flame.boxes.items[i]);
    fputs("</svg>\n", out);
    tree_free(flame.tree);
    array_free(&flame.boxes);
    array_free(&flame.name);
    return true;
}
