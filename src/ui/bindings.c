/* The one key table. Dispatch, the help, the key bar and the settings file all read it. */
#include "ui/actions.h"

const char *const scope_titles[SCOPE_COUNT] = {
    [SCOPE_MOVE] = "Moving",          [SCOPE_ALWAYS] = "Everywhere",
    [SCOPE_PANES] = "Panes",          [SCOPE_LIST] = "Trees and lists",
    [SCOPE_VIEW] = "What is counted", [SCOPE_TRANSFORM] = "Transforms",
    [SCOPE_FILES] = "Files",          [SCOPE_LIVE] = "A running program",
    [SCOPE_START] = "Start page",     [SCOPE_SESSIONS] = "Sessions",
    [SCOPE_OUTPUT] = "Output",
};

/* clang-format off */
const Binding bindings[ACTION_COUNT] = {
    [ACT_UP] = { SCOPE_MOVE, "up", "Up k", "up", "Up" },
    [ACT_DOWN] = { SCOPE_MOVE, "down", "Down j", "down", "Down" },
    [ACT_LEFT] = { SCOPE_MOVE, "left", "Left h", "left", "Left; fold, or go to the parent" },
    [ACT_RIGHT] = { SCOPE_MOVE, "right", "Right l", "right", "Right; unfold" },
    [ACT_PAGE_UP] = { SCOPE_MOVE, "page-up", "PgUp Ctrl-B", "page up", "A page up" },
    [ACT_PAGE_DOWN] = { SCOPE_MOVE, "page-down", "PgDn Ctrl-F", "page down", "A page down" },
    [ACT_FIRST] = { SCOPE_MOVE, "first", "Home g", "first", "To the first" },
    [ACT_LAST] = { SCOPE_MOVE, "last", "End G", "last", "To the last" },
    [ACT_ENTER] = { SCOPE_MOVE, "enter", "Enter Space", "open", "Fold or unfold; go there" },
    [ACT_BACK] = { SCOPE_MOVE, "back", "Esc Backspace", "back", "Go back; stop loading" },

    [ACT_HELP] = { SCOPE_ALWAYS, "help", "? F1", "help", "This help" },
    [ACT_QUIT] = { SCOPE_ALWAYS, "quit", "q Ctrl-C", "quit", "Quit" },
    [ACT_OPEN] = { SCOPE_ALWAYS, "open", "o", "open", "Open a profile" },
    [ACT_SUSPEND] = { SCOPE_ALWAYS, "suspend", "Ctrl-Z", "suspend", "Suspend prowl" },
    [ACT_REPAINT] = { SCOPE_ALWAYS, "repaint", "Ctrl-L", "repaint", "Draw the screen anew" },

    [ACT_NEXT_TAB] = { SCOPE_PANES, "next-tab", "Tab", "next tab", "The next tab" },
    [ACT_PREVIOUS_TAB] = { SCOPE_PANES, "previous-tab", "Shift-Tab", "previous tab",
        "The previous tab" },
    [ACT_GO_TO_TAB] = { SCOPE_PANES, "tabs", "1 2 3 4 5 6 7 8 9", "tabs", "A tab by its number" },
    [ACT_LAST_TAB] = { SCOPE_PANES, "last-tab", "0", "last tab", "The last tab" },
    [ACT_HOT_PATH] = { SCOPE_PANES, "hot-path", "H", "hot path", "Follow the hot path" },
    [ACT_SEARCH] = { SCOPE_PANES, "search", "/", "search", "Search, also inside folds" },
    [ACT_NEXT_MATCH] = { SCOPE_PANES, "next-match", "n", "next", "The next match" },
    [ACT_PREVIOUS_MATCH] = { SCOPE_PANES, "previous-match", "N", "previous", "The previous match" },
    [ACT_EDIT] = { SCOPE_PANES, "edit", "e", "edit", "Open the source in $EDITOR" },
    [ACT_COPY] = { SCOPE_PANES, "copy", "y", "copy", "Copy the selected path" },
    [ACT_WARNINGS] = { SCOPE_PANES, "warnings", "W", "warnings", "Read the warnings" },

    [ACT_UNFOLD_ALL] = { SCOPE_LIST, "unfold-all", "E", "unfold all", "Unfold all beneath" },
    [ACT_FOLD_ALL] = { SCOPE_LIST, "fold-all", "C", "fold all", "Fold all beneath" },
    [ACT_SORT_LEFT] = { SCOPE_LIST, "sort-left", "<", "sort", "Sort by the column to the left" },
    [ACT_SORT_RIGHT] = { SCOPE_LIST, "sort-right", ">", "sort", "Sort by the column to the right" },
    [ACT_SORT_REVERSE] = { SCOPE_LIST, "sort-reverse", "!", "reverse", "Reverse the order" },

    [ACT_SYSTEM] = { SCOPE_VIEW, "system", "s", "system", "Show or hide system nodes" },
    [ACT_IDLE] = { SCOPE_VIEW, "idle", "I", "idle", "Count idle time, or leave it out" },
    [ACT_THREAD] = { SCOPE_VIEW, "thread", "t", "thread", "Choose a thread or process" },
    [ACT_METRIC] = { SCOPE_VIEW, "metric", "M", "metric", "Choose the metric" },
    [ACT_PERIOD] = { SCOPE_VIEW, "period", "p", "period", "Choose a logging period" },
    [ACT_BASELINE] = { SCOPE_VIEW, "baseline", "b", "compare", "Compare with a log or period" },
    [ACT_SHARES] = { SCOPE_VIEW, "shares", "%", "shares", "Shares or absolute figures" },

    [ACT_FOCUS] = { SCOPE_TRANSFORM, "focus", "f", "focus", "Focus on the function" },
    [ACT_FOCUS_SUBTREE] = { SCOPE_TRANSFORM, "focus-subtree", "F", "subtree",
        "Focus on this subtree alone" },
    [ACT_MERGE] = { SCOPE_TRANSFORM, "merge", "m", "merge", "Merge it into its callers" },
    [ACT_DROP] = { SCOPE_TRANSFORM, "drop", "d", "drop", "Drop the stacks that hold it" },
    [ACT_INVERT] = { SCOPE_TRANSFORM, "invert", "i", "invert", "Invert: callers beneath callees" },
    [ACT_COLLAPSE] = { SCOPE_TRANSFORM, "collapse", "c", "recursion", "Collapse recursion" },
    [ACT_GROUP] = { SCOPE_TRANSFORM, "group", "B", "group", "Group by module or class" },
    [ACT_THRESHOLD] = { SCOPE_TRANSFORM, "threshold", "T", "threshold",
        "Hide rows under a threshold" },
    [ACT_RECLASSIFY] = { SCOPE_TRANSFORM, "reclassify", "U", "module",
        "Treat its module as system, or as mine" },
    [ACT_UNDO] = { SCOPE_TRANSFORM, "undo", "u", "undo", "Undo the last transform" },

    [ACT_OLDER] = { SCOPE_FILES, "older", "[", "logs", "The next older recent log" },
    [ACT_NEWER] = { SCOPE_FILES, "newer", "]", "logs", "The next newer recent log" },
    [ACT_SAVE] = { SCOPE_FILES, "save", "w", "save", "Save as a .prowl file" },
    [ACT_EXPORT] = { SCOPE_FILES, "export", "x", "export", "Export to another format" },
    [ACT_START_PAGE] = { SCOPE_FILES, "start-page", "O", "start page", "The start page" },

    [ACT_LOGGING] = { SCOPE_LIVE, "logging", "r", "logging", "Turn logging on or off" },
    [ACT_SNAPSHOT] = { SCOPE_LIVE, "snapshot", "S", "snapshot", "Take a heap snapshot" },
    [ACT_FREEZE] = { SCOPE_LIVE, "freeze", "z", "freeze", "Freeze the display, or thaw it" },
    [ACT_STOP] = { SCOPE_LIVE, "stop", "K", "stop", "Stop the program, or detach" },
    [ACT_RESTART] = { SCOPE_LIVE, "restart", "R", "restart", "Run it again, into a new log" },

    [ACT_NEW_PROFILE] = { SCOPE_START, "new-profile", "n", "new profile", "Profile a program" },
    [ACT_ATTACH] = { SCOPE_START, "attach", "p", "attach", "Attach to a running process" },
    [ACT_SESSIONS] = { SCOPE_START, "sessions", "s", "sessions", "Sessions and their reports" },

    [ACT_NEW_SESSION] = { SCOPE_SESSIONS, "new-session", "n", "new", "Create a session file" },
    [ACT_EDIT_SESSION] = { SCOPE_SESSIONS, "edit-session", "e", "edit", "Edit the session" },
    [ACT_ADD_SESSION] = { SCOPE_SESSIONS, "add-session", "a", "add", "List another session file" },

    [ACT_NEXT_PROGRAM] = { SCOPE_OUTPUT, "next-program", "v", "next program",
        "The output of the session's next program" },
};
/* clang-format on */
