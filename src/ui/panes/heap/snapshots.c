/* Heap snapshots: pages about the whole heap, from which Enter opens pages about one class. */
#include "ui/panes/heap/clues.h"
#include "ui/panes/heap/moments.h"
#include "ui/panes/panes.h"
#include "ui/widgets/list.h"
#include "ui/widgets/pages.h"

enum { PAGE_COUNT = 6, LEAST_HEIGHT_FOR_CLUES = 10 };
enum { PAGE_CLASSES, PAGE_GROWTH, PAGE_STEADY, PAGE_RETAINED, PAGE_CYCLES, PAGE_SNAPSHOTS };

typedef struct {
    const char *title;
    HeapAnalysis *analysis;
    const char *whole;  /* what the status line calls the sum of the rows */
    const char *notice; /* if it has no rows */
    uint32_t steps;     /* from one snapshot to the next, that it needs */
    bool opens_hot_path;
} HeapPage;

static const HeapPage heap_pages[PAGE_COUNT] = {
    [PAGE_CLASSES] = { "Classes", heap_classes, .whole = "heap" },
    [PAGE_GROWTH] = { "Growth", heap_classes, "heap", .steps = 1 },
    [PAGE_STEADY] = { "Steady growth", heap_steady_growth, "heap",
                      "No class grew from each of these snapshots to the next.", .steps = 2 },
    [PAGE_RETAINED] = { "Roots", heap_retained, "heap", .opens_hot_path = true },
    [PAGE_CYCLES] = { "Cycles", heap_cycles, "in cycles",
                      .notice = "There are no reference cycles." },
    [PAGE_SNAPSHOTS] = { "Snapshots", heap_snapshots, .whole = "largest heap" },
};

static const HeapPage class_pages[PAGE_COUNT] = {
    { "Held by", heap_retainers, "own bytes", .opens_hot_path = true },
    { "Made by", heap_births, "own bytes",
      "The log does not tell where they were allocated. Record with --mode heap,alloc to find out.",
      .opens_hot_path = true },
    { "Paths", heap_paths, "heap", .notice = "There are no such objects." },
    { "Referrers", heap_referrers, "heap", .notice = "Nothing refers to them." },
    { "References", heap_references, "heap", .notice = "They refer to nothing." },
    { "Objects", heap_objects, "heap", .notice = "There are no such objects." },
};

/* The first visit is to the whole heap, and each further one to a class or an object. */
typedef struct {
    HeapQuery subject; /* has a snapshot only with an object, whose number holds in no other */
    bool only_new;
    Pages pages;
    List lists[PAGE_COUNT]; /* only the one on show has a tree */
} HeapVisit;

typedef struct {
    ARRAY(HeapVisit) visits;
    HeapQuery moments; /* the user's choice of snapshots; 0 where there has been none */
    Clues clues;
} HeapTab;

static bool available(const Browser *browser)
{
    return browser->profile->snapshots.count > 0;
}

static HeapVisit *visit_of(const Pane *pane)
{
    return array_last(&((HeapTab *)pane->state)->visits);
}

static bool at_top(const Pane *pane)
{
    return ((const HeapTab *)pane->state)->visits.count == 1;
}

static List *list(Pane *pane)
{
    return &visit_of(pane)->lists[visit_of(pane)->pages.current];
}

static uint32_t last_snapshot(const Browser *browser)
{
    uint32_t selected = heap_last_snapshot(browser->view, SIDE_AFTER);

    return selected ? selected : (uint32_t)browser->profile->snapshots.count;
}

/* Unless the user chose otherwise: from the other side of a comparison, or the first, to the last.
 */
static HeapQuery chosen_moments(const Pane *pane)
{
    HeapQuery moments = ((const HeapTab *)pane->state)->moments;
    uint32_t baseline = heap_last_snapshot(pane->browser->view, SIDE_BEFORE);

    if (!moments.snapshot)
        moments.snapshot = last_snapshot(pane->browser);
    if (baseline || moments.snapshot == 1)
        moments.before = baseline;
    else
        moments.before = CLAMP(moments.before, 1, moments.snapshot - 1);
    return moments;
}

static HeapQuery query_of(const Pane *pane)
{
    const HeapVisit *visit = visit_of(pane);
    HeapQuery query = chosen_moments(pane);
    bool compares = at_top(pane) ? heap_pages[visit->pages.current].steps > 0 : visit->only_new;

    if (visit->subject.object)
        return visit->subject;
    query.type = visit->subject.type;
    query.before = compares ? query.before : 0;
    return query;
}

static void release(Pane *pane)
{
    HeapTab *tab = pane->state;

    clues_release(&tab->clues);
    for (size_t i = 0; i < tab->visits.count; i++)
        for (int page = 0; page < PAGE_COUNT; page++)
            list_release(&tab->visits.items[i].lists[page]);
}

static void build(Pane *pane)
{
    HeapTab *tab = pane->state;
    const View *view = pane->browser->view;

    release(pane);
    if (tab->visits.count == 0)
        array_push(&tab->visits, (HeapVisit){ .pages.current = heap_last_snapshot(view, SIDE_BEFORE)
                                                                   ? PAGE_GROWTH
                                                                   : PAGE_CLASSES });

    const HeapPage *pages = at_top(pane) ? heap_pages : class_pages;
    HeapVisit *visit = visit_of(pane);
    for (int i = 0; i < PAGE_COUNT; i++)
        visit->pages.titles[i] =
            view->profile->snapshots.count > pages[i].steps ? pages[i].title : NULL;

    const HeapPage *page = &pages[visit->pages.current];
    HeapQuery query = query_of(pane);
    bool lacks_base = page->steps > 0 && !query.before;
    list(pane)->folded = !page->opens_hot_path;
    list(pane)->notice = lacks_base ? "No snapshot comes before this one." : page->notice;
    list_show(list(pane),
              lacks_base ? NULL : view_apply_threshold(view, page->analysis(view, query)));
    if (list(pane)->tree)
        list(pane)->tree->metric = page->whole;
}

static void leave_visit(HeapTab *tab)
{
    for (int page = 0; page < PAGE_COUNT; page++)
        list_free(&array_last(&tab->visits)->lists[page]);
    tab->visits.count--;
}

static void destroy(Pane *pane)
{
    HeapTab *tab = pane->state;

    clues_release(&tab->clues);
    while (tab->visits.count)
        leave_visit(tab);
    array_free(&tab->visits);
}

/* The class or object of the selected row, if it has one. */
static bool selected_subject(Pane *pane, HeapQuery *query)
{
    Selection selection = list_selection(list(pane));

    if (!selection.label || selection.label->kind != LABEL_TYPE)
        return false;
    *query = query_of(pane);
    query->type = selection.label->id;
    query->object = heap_row_object(selection.tree, selection.node);
    if (query->object)
        query->before = 0;
    return true;
}

static void draw_moments(const Pane *pane, Canvas row, int least_x)
{
    const Profile *profile = pane->browser->profile;
    HeapQuery query = query_of(pane);
    Text text = { 0 };

    if (query.before && profile->snapshots.items[query.before - 1]->baseline)
        text_format(&text, "against the baseline");
    else if (query.before)
        text_format(&text, "%ssnapshot %u → %u", at_top(pane) ? "" : "new in ", query.before,
                    query.snapshot);
    else
        text_format(&text, "snapshot %u of %zu", query.snapshot, profile->snapshots.count);
    canvas_text(row, MAX(least_x, row.width - 1 - slice_width(text_slice(&text))), 0, STYLE_BOLD,
                text_slice(&text));
    array_free(&text);
}

/* Returns the column after it. */
static int draw_subject(const Pane *pane, Canvas row)
{
    HeapQuery subject = visit_of(pane)->subject;
    Label label = label_of_type(pane->browser->profile, subject.type);
    int room = row.width * 3 / 5;
    Text name = { 0 };
    int x = canvas_fit(row, 1, 0, room, STYLE_BOLD, label_fit(&label, NAME_FULL, room, &name));

    array_free(&name);
    return subject.object ? canvas_print(row, x, 0, STYLE_BOLD, " #%u", subject.object) : x;
}

/* A class's name has a row of its own, above the titles of its pages. */
static int pages_row(const Pane *pane)
{
    return at_top(pane) ? 0 : 1;
}

static void draw(Pane *pane, Canvas canvas)
{
    HeapTab *tab = pane->state;
    HeapQuery query = query_of(pane);
    bool has_clues = canvas.height >= LEAST_HEIGHT_FOR_CLUES &&
                     (selected_subject(pane, &query) || !at_top(pane));
    int top = pages_row(pane) + 1, bottom = canvas.height - (has_clues ? CLUES_HEIGHT : 0);
    int x = pages_draw(&visit_of(pane)->pages, canvas, pages_row(pane));

    draw_moments(pane, canvas, (at_top(pane) ? x : draw_subject(pane, canvas)) + 1);
    list_draw(list(pane), pane->browser, canvas, (Rect){ 0, top, canvas.width, bottom - top });
    if (has_clues)
        clues_draw(&tab->clues, pane->browser->view, query,
                   canvas_rows(canvas, bottom, CLUES_HEIGHT));
}

static bool open_selection(Pane *pane)
{
    HeapTab *tab = pane->state;
    HeapVisit *from = visit_of(pane);
    HeapQuery query;

    if (at_top(pane) && from->pages.current == PAGE_SNAPSHOTS) {
        tab->moments.snapshot = list_selection(list(pane)).label->id;
        from->pages.current = PAGE_CLASSES;
        return true;
    }
    if (!selected_subject(pane, &query) ||
        (!at_top(pane) && query.type == from->subject.type && query.object == from->subject.object))
        return false;
    array_push(&tab->visits, (HeapVisit){ .subject = query, .only_new = query.before != 0 });
    return true;
}

static bool move_in_time(Pane *pane, Action action)
{
    HeapTab *tab = pane->state;
    bool moves_base = action == ACT_EARLIER_BASE || action == ACT_LATER_BASE;
    HeapQuery moments = chosen_moments(pane);

    if (!step_moments(&moments, action, 1, last_snapshot(pane->browser)))
        return false;
    while (visit_of(pane)->subject.object)
        leave_visit(tab);
    if (pane->browser->profile->snapshots.count == 1)
        browser_say(pane->browser, "There is only one snapshot");
    else if (!moves_base || query_of(pane).before)
        tab->moments = moments;
    else if (at_top(pane))
        visit_of(pane)->pages.current = PAGE_GROWTH;
    else
        visit_of(pane)->only_new = true;
    return true;
}

static bool carry_out(Pane *pane, Action action)
{
    if (action == ACT_ENTER)
        return open_selection(pane);
    if (action != ACT_BACK || at_top(pane))
        return pages_act(&visit_of(pane)->pages, action) || move_in_time(pane, action);
    leave_visit(pane->state);
    return true;
}

static bool act(Pane *pane, Action action)
{
    bool done = carry_out(pane, action);

    if (done)
        build(pane);
    return done;
}

static bool point(Pane *pane, Mouse mouse)
{
    bool done = pages_point(&visit_of(pane)->pages, mouse);

    if (done)
        build(pane);
    return done;
}

const PaneOps heap_pane = {
    .title = "Heap",
    .view = "heap",
    .help = "What is alive in a snapshot, and why. Beneath the list is what holds most of the "
            "selected class, and what made it. Enter opens a class or an object, and Esc comes "
            "back. A class opened from Growth shows only its new objects.",
    .scopes = IN(SCOPE_PAGES) | IN(SCOPE_HEAP),
    .hints = { { ACT_ENTER, "who holds it" },
               { ACT_NEXT_PAGE, NULL },
               { ACT_BACK, NULL },
               { ACT_EARLIER_SNAPSHOT, NULL },
               { ACT_LATER_BASE, NULL },
               { ACT_SYSTEM, NULL } },
    .state_size = sizeof(HeapTab),
    .available = available,
    .build = build,
    .release = release,
    .destroy = destroy,
    .draw = draw,
    .act = act,
    .point = point,
    .list = list,
};
