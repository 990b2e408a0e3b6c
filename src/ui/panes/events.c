/* The runtime's events: a page for all kinds and one for each, summed up or in order of time. */
#include "analysis/runtime/runtime.h"
#include "ui/panes/panes.h"
#include "ui/widgets/list.h"
#include "ui/widgets/pages.h"

enum { MOST_LOGGED = 10000 };

typedef struct {
    Pages pages; /* all kinds, and then each by its EventKind */
    bool in_order;
    List list;
} Events;

static bool available(const Browser *browser)
{
    return browser->profile->events.count > 0;
}

static List *list(Pane *pane)
{
    return &((Events *)pane->state)->list;
}

static void build(Pane *pane)
{
    Events *events = pane->state;
    const View *view = pane->browser->view;
    EventKind kind = events->pages.current ? (EventKind)(events->pages.current - 1) : ALL_EVENTS;

    events->pages.titles[0] = "All";
    for (size_t i = 0; i < view->profile->events.count; i++) {
        EventKind present = view->profile->events.items[i].kind;

        events->pages.titles[present + 1] = event_kind_title(present);
    }
    events->list.folded = events->in_order || kind != EVENT_EXCEPTION;
    events->list.notice = "No such events in the selected threads and time.";
    list_show(&events->list,
              events->in_order ? view_event_log(view, kind, MOST_LOGGED) : view_events(view, kind));
}

static bool start_over(Pane *pane)
{
    list_free(list(pane));
    *list(pane) = (List){ 0 };
    build(pane);
    return true;
}

static void draw(Pane *pane, Canvas canvas)
{
    Events *events = pane->state;

    pages_draw(&events->pages, canvas, 0);
    list_draw(&events->list, pane->browser, canvas,
              (Rect){ 0, 1, canvas.width, canvas.height - 1 });
}

static bool act(Pane *pane, Action action)
{
    Events *events = pane->state;

    if (action == ACT_EVENT_LOG)
        events->in_order = !events->in_order;
    else if (!pages_act(&events->pages, action))
        return false;
    return start_over(pane);
}

static bool point(Pane *pane, Mouse mouse)
{
    return pages_point(&((Events *)pane->state)->pages, mouse) && start_over(pane);
}

const PaneOps events_pane = {
    .title = "Events",
    .view = "events",
    .help = "What the runtime did: collections and their pauses, exceptions and waits for locks "
            "with their stacks, and more. Each kind has a page. Charts run from the start of the "
            "profile to its end.",
    .scopes = IN(SCOPE_PAGES) | IN(SCOPE_EVENTS),
    .hints = { { ACT_NEXT_PAGE, "kind" },
               { ACT_EVENT_LOG, NULL },
               { ACT_RIGHT, "unfold" },
               { ACT_SEARCH, NULL },
               { ACT_SORT_RIGHT, NULL } },
    .state_size = sizeof(Events),
    .available = available,
    .build = build,
    .draw = draw,
    .act = act,
    .point = point,
    .list = list,
};
