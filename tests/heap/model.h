/* Builds small heaps by hand, and prints the trees that are made of them. */
#ifndef PROWL_TESTS_HEAP_MODEL_H
#define PROWL_TESTS_HEAP_MODEL_H

#include "analysis/heap/heap.h"
#include "model/builder.h"
#include "support/command.h"

extern Profile *profile;
extern Builder *builder;

/* For a suite's .init and .fini. */
void model_start(void);
void model_end(void);

TypeId class_named(const char *name);
StringId string_of(const char *text);

/* Functions from the outermost, with > between them. */
StackId stack_of(const char *functions);

/*
 * Adds a snapshot from lines of two kinds. An object's number is its address and its identity:
 *
 *     NUMBER CLASS SIZE [@STACK] [[FIELD:]TARGET...]
 *     static|stack|handle NAME TARGET
 */
void add_snapshot(const char *lines);

/* A:Leak keeps 100 bytes in period 1 and 50 in period 2; A:Churn frees its 900 between the two. */
void add_live_blocks(void);

/* Lives until the test ends. */
const View *view_with(ViewOptions options);

/* A line per row, indented: its name and then the cells of the columns named. Frees the tree. */
const char *rows_of(Tree *tree, const char *column_keys);

#define expect_rows(tree, column_keys, wanted)                                \
    do {                                                                      \
        const char *rows = rows_of(tree, column_keys);                        \
        cr_expect_str_eq(rows, wanted, "got\n%s\nand not\n%s", rows, wanted); \
    } while (0)

#endif
