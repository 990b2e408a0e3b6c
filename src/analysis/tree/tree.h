/*
 * Rows with figures: the one result of every analysis, which reports and panes alike show. A flat
 * list is a tree one level deep. Children are made and sorted only when they are asked for, so a
 * tree may be far larger than memory, or endless.
 */
#ifndef PROWL_ANALYSIS_TREE_TREE_H
#define PROWL_ANALYSIS_TREE_TREE_H

#include "analysis/tree/figure.h"
#include "analysis/tree/label.h"

/* 0 is the root, which is never shown and holds the whole. As a link it means "none". */
typedef uint32_t NodeId;

enum { COLUMN_TOTAL, COLUMN_SELF, MOST_COLUMNS = 24, SORT_BY_NAME = -1, SORT_AS_ADDED = -2 };

/* Holds a row's histogram, and is never among a tree's columns; see spread.h. */
enum { COLUMN_HISTOGRAM = MOST_COLUMNS };

/* A cell that is left blank. */
#define NO_VALUE INT64_MIN

typedef enum {
    CELL_AMOUNT,
    CELL_SHARE,  /* an amount that also reads as a part of the root's total */
    CELL_CHANGE, /* has a sign, and sorts by size */
    CELL_MARGIN, /* plus or minus */
    CELL_ID,     /* digits alone */
    CELL_SERIAL, /* the same after a #, as the user would write it */
    CELL_TEXT,
} CellKind;

typedef struct {
    const char *key;   /* in JSON, CSV and XML */
    const char *title; /* NULL: left out of text and panes */
    const char *help;  /* one sentence */
    CellKind kind;
    Scale scale;
    uint8_t spare; /* where room is short the highest goes first; 0 never goes */
} Column;

typedef struct {
    const Label *label;
    uint64_t key; /* of the labels down to here: what selection and folds remember */
    NodeId parent, first_child, next_sibling; /* use tree_first_child, which prepares the links */
    uint32_t depth;                           /* the root's children have 0 */
    bool pending;                             /* has children that `expand` has yet to add */
    uint8_t sorted;                           /* private */
} Node;

typedef struct Tree Tree;

/* What makes the children of pending nodes. Only `expand` is needed. */
typedef struct {
    void (*expand)(Tree *tree, NodeId node);
    /* Lets a search pass over a pending node. */
    bool (*may_hold)(Tree *tree, NodeId node, const char *needle);
    void (*destroy)(void *context);
    void *context;
    bool prunable; /* rows that it made may be dropped, and their ids used again */
} Grower;

/* Gives the cells that were not set, where working them out for every row would take too long. */
typedef struct {
    int64_t (*value)(const Tree *tree, NodeId node, int column);
    void (*destroy)(void *context);
    void *context;
} LateCells;

struct Tree {
    const char *metric;   /* what the total and self columns measure */
    const char *title;    /* of the names' column */
    const char *note;     /* caveats to show with the rows, such as "estimated"; or NULL */
    bool flat;            /* no row has children, so reports give no depth */
    bool is_listing;      /* reports give it whole, or its heaviest rows in their order */
    bool has_short_names; /* so panes may give them less room */
    uint32_t brief_depth; /* if not 0, a report of the top rows goes no deeper */
    int64_t least;        /* rows whose total is smaller than this in size are left out */
    Grower grower;
    LateCells late;
    uint64_t effort; /* what growing has cost so far; a grower adds the steps of its own loops */

    Column columns[MOST_COLUMNS];
    int column_count;
    int margin_column;      /* that of the total, and the next that of self; 0 if all is exact */
    int first_exact_column; /* from here on figures are exact despite the margins; or 0 */
    bool is_sampled; /* the margins are of changes in samples, which are not marked as estimates */
    bool growth_first; /* among changes, rows whose self grew sort first */
    int sort_column;   /* figures fall and names rise, unless reversed */
    bool reversed;
    uint8_t sort_round;

    ARRAY(Node) nodes;
    ARRAY(int64_t) cells[MOST_COLUMNS + 1]; /* by node; missing ones are late, or else 0 */
    ARRAY(const char *) texts;
    ARRAY(Label *) labels;
    Arena arena;
};

/* Starts with the total and self columns, which the caller may describe anew; sorted by total. */
Tree *tree_new(const char *metric, Scale scale);
void tree_free(Tree *tree);
int tree_add_column(Tree *tree, Column column);

/* By key; -1 if there is none. */
int tree_find_column(const Tree *tree, const char *key);

/* Both give copies that live as long as the tree. */
const Label *tree_keep_label(Tree *tree, Label label);
const char *tree_keep_text(Tree *tree, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* Appends a caveat to the note. Accepts NULL. */
void tree_add_note(Tree *tree, const char *caveat);

/* For a tree with estimates, after its other columns. A row with no variance is exact. */
void tree_add_margins(Tree *tree);
void tree_set_variances(Tree *tree, NodeId node, double of_total, double of_self);

/* Whether the cell is a change that chance alone could have made. Those sort last. */
bool tree_is_noise(const Tree *tree, NodeId node, int column);

/* Borrows the label. Siblings need labels with different keys. */
NodeId tree_add(Tree *tree, NodeId parent, const Label *label);
void tree_set(Tree *tree, NodeId node, int column, int64_t value);
void tree_increase(Tree *tree, NodeId node, int column, int64_t value);

/* Borrows the text. */
void tree_set_text(Tree *tree, NodeId node, int column, const char *text);

/* The pointer holds only until the tree next grows, which any function of a mutable tree may do. */
static inline const Node *tree_node(const Tree *tree, NodeId node)
{
    return &tree->nodes.items[node];
}

static inline int64_t tree_value(const Tree *tree, NodeId node, int column)
{
    if (node < tree->cells[column].count)
        return tree->cells[column].items[node];
    return tree->late.value ? tree->late.value(tree, node, column) : 0;
}

static inline int64_t tree_total(const Tree *tree, NodeId node)
{
    return tree_value(tree, node, COLUMN_TOTAL);
}

/* How much a row matters: its total, which in a comparison may be a fall. */
static inline int64_t tree_size(const Tree *tree, NodeId node)
{
    return tree_total(tree, node) == NO_VALUE ? 0 : llabs(tree_total(tree, node));
}

/* For CELL_TEXT; never NULL. */
const char *tree_text(const Tree *tree, NodeId node, int column);

/* A cell of any other kind as an amount; empty for NO_VALUE. An estimate starts with ~. */
Figure tree_figure(const Tree *tree, NodeId node, int column, FigureStyle style);

/* The same as a part of the root's total. */
Figure tree_share(const Tree *tree, NodeId node, int column);

void tree_sort(Tree *tree, int column, bool reversed);
bool tree_has_children(Tree *tree, NodeId node);

/* In sorted order; each child's `next_sibling` leads to the next. */
NodeId tree_first_child(Tree *tree, NodeId node);

/* The first so many top rows in sorted order, without sorting the rest. The caller frees them. */
typedef ARRAY(NodeId) NodeList;
NodeList tree_first_rows(Tree *tree, size_t most);

/* The row after `node`, depth first, entering it only if `descend`. From 0, the first row. */
NodeId tree_next(Tree *tree, NodeId node, bool descend);

/*
 * Visits every row, depth first. To save memory it may drop the rows that it grew for that, so
 * afterwards only the root's figures can be relied on.
 */
typedef void RowVisitor(const Tree *tree, NodeId row, void *context);
void tree_visit_once(Tree *tree, RowVisitor *visit, void *context);

/* Growing can take any time, so a walk that someone waits for opens rows only for a while. */
typedef struct {
    uint64_t until; /* this much effort */
    bool ran_out; /* so a row was left closed; what has grown stays, so another walk gets further */
} Patience;

Patience tree_patience(const Tree *tree);
bool tree_may_open(const Tree *tree, NodeId node, Patience *patience);

/* Whether a search should enter a row: it may be opened, and may hold one that label_matches. */
bool tree_worth_searching(Tree *tree, NodeId node, const char *needle, Patience *patience);

/* The child with the largest total in size, however the tree is sorted. */
NodeId tree_heaviest_child(Tree *tree, NodeId node);

/* Follows heaviest children while they matter, and ends where the cost is spent or spreads out. */
NodeId tree_hot_end(Tree *tree, NodeId from);

/* The child with that Node.key. */
NodeId tree_child_by_key(Tree *tree, NodeId node, uint64_t key);

/* The heaviest row whose label has that key, among those made so far. */
NodeId tree_find_label(Tree *tree, uint64_t label_key);

/* The next row that label_matches, round the ends and inside any fold; `from` itself comes last. */
NodeId tree_search(Tree *tree, NodeId from, const char *needle, bool backwards, Patience *patience);

/*
 * Picks among the labels of a tree's top rows by a full name, else by a part that only one name
 * has. `what` is "function" or "class", for the message, which lists the candidates.
 */
const Label *tree_pick(Tree *tree, const char *name, const char *what, Error *err);

#endif
