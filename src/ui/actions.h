/* What keys ask for. Each action has one row in bindings.c, which gives its keys and its help. */
#ifndef PROWL_UI_ACTIONS_H
#define PROWL_UI_ACTIONS_H

#include <stdint.h>

typedef enum {
    ACT_NONE,

    ACT_UP,
    ACT_DOWN,
    ACT_LEFT,
    ACT_RIGHT,
    ACT_PAGE_UP,
    ACT_PAGE_DOWN,
    ACT_FIRST,
    ACT_LAST,
    ACT_ENTER,
    ACT_BACK,

    ACT_HELP,
    ACT_QUIT,
    ACT_OPEN,
    ACT_SUSPEND,
    ACT_REPAINT,

    ACT_NEXT_TAB,
    ACT_PREVIOUS_TAB,
    ACT_GO_TO_TAB,
    ACT_LAST_TAB,
    ACT_HOT_PATH,
    ACT_FINDING,
    ACT_SEARCH,
    ACT_NEXT_MATCH,
    ACT_PREVIOUS_MATCH,
    ACT_EDIT,
    ACT_COPY,
    ACT_SLOWEST,
    ACT_WARNINGS,

    ACT_UNFOLD_ALL,
    ACT_FOLD_ALL,
    ACT_SORT_LEFT,
    ACT_SORT_RIGHT,
    ACT_SORT_REVERSE,

    ACT_SYSTEM,
    ACT_IDLE,
    ACT_THREAD,
    ACT_METRIC,
    ACT_PERIOD,
    ACT_BASELINE,
    ACT_SHARES,
    ACT_PER_SECOND,

    ACT_FOCUS,
    ACT_FOCUS_SUBTREE,
    ACT_MERGE,
    ACT_DROP,
    ACT_INVERT,
    ACT_COLLAPSE,
    ACT_GROUP,
    ACT_THRESHOLD,
    ACT_RECLASSIFY,
    ACT_UNDO,

    ACT_OLDER,
    ACT_NEWER,
    ACT_SAVE,
    ACT_EXPORT,
    ACT_SYMBOLS,
    ACT_START_PAGE,

    ACT_LOGGING,
    ACT_SNAPSHOT,
    ACT_FREEZE,
    ACT_STOP,
    ACT_RESTART,

    ACT_NEW_PROFILE,
    ACT_ATTACH,
    ACT_SESSIONS,

    ACT_NEW_SESSION,
    ACT_EDIT_SESSION,
    ACT_ADD_SESSION,

    ACT_NEXT_PROGRAM,

    ACT_NEXT_PAGE,
    ACT_PREVIOUS_PAGE,
    ACT_EARLIER_SNAPSHOT,
    ACT_LATER_SNAPSHOT,
    ACT_EARLIER_BASE,
    ACT_LATER_BASE,
    ACT_EVENT_LOG,
    ACT_SLOWEST_OF,
    ACT_MACHINE_CODE,

    ACT_SUBJECT,
    ACT_MORE_DETAIL,
    ACT_LESS_DETAIL,
    ACT_ZOOM_IN,
    ACT_ZOOM_OUT,
    ACT_MARK_RANGE,

    ACTION_COUNT
} Action;

/* Where an action applies. Each scope is a section of the help; a later one's keys come first. */
typedef enum {
    SCOPE_MOVE,
    SCOPE_ALWAYS,
    SCOPE_PANES,
    SCOPE_LIST,
    SCOPE_VIEW,
    SCOPE_TRANSFORM,
    SCOPE_FILES,
    SCOPE_LIVE,
    SCOPE_START,
    SCOPE_SESSIONS,
    SCOPE_OUTPUT,
    SCOPE_PAGES,
    SCOPE_HEAP,
    SCOPE_EVENTS,
    SCOPE_SLOWEST,
    SCOPE_SOURCE,
    SCOPE_PICTURE,
    SCOPE_GRAPH,
    SCOPE_TIMELINE,
    SCOPE_COUNT
} Scope;

/* A set of scopes, made with IN. */
typedef uint32_t Scopes;

#define IN(scope) ((Scopes)1 << (scope))

typedef struct {
    Scope scope;
    const char *name;  /* in the settings file */
    const char *keys;  /* the defaults, with blanks between them */
    const char *label; /* a word or two for the key bar */
    const char *help;
} Binding;

extern const Binding bindings[ACTION_COUNT];
extern const char *const scope_titles[SCOPE_COUNT];

#endif
