/* The keys that apply transforms, and undo them. */
#include "ui/shell/app.h"

#include "ui/dialogs/menu.h"
#include "ui/dialogs/prompt.h"

static Transforms *change_transforms(App *app)
{
    browser_reshape(app_browser(app));
    return &app_browser(app)->options.transforms;
}

static bool is_last(App *app, TransformKind kind)
{
    const Transforms *transforms = &app_browser(app)->options.transforms;

    return transforms->count > app->tabs.fixed_transforms && array_last(transforms)->kind == kind;
}

static void toggle(App *app, TransformKind kind)
{
    if (is_last(app, kind))
        transforms_undo(change_transforms(app));
    else
        transforms_add(change_transforms(app), kind, NULL);
}

static void apply_to_selection(App *app, TransformKind kind)
{
    const Label *label = tabs_selection(&app->tabs).label;

    if (!label || label->kind == LABEL_THREAD ||
        (label->kind == LABEL_TYPE && kind == TRANSFORM_MERGE))
        browser_say(app_browser(app), "Select a function first");
    else
        transforms_add_label(change_transforms(app), kind, label);
}

static void focus_on_subtree(App *app)
{
    Selection selection = tabs_selection(&app->tabs);

    if (selection.label && selection.in_call_tree)
        transforms_add_subtree(change_transforms(app), selection.tree, selection.node);
    else
        browser_say(app_browser(app), "Select a row of the call tree first");
}

static void reclassify_module(App *app)
{
    const Label *label = tabs_selection(&app->tabs).label;
    Text glob = { 0 };

    if (!label || !*label->module) {
        browser_say(app_browser(app), "Select a function whose module is known");
        return;
    }
    for (const char *c = label->module; *c; c++)
        text_format(&glob, "%s%c", strchr("*?[\\", *c) ? "\\" : "", *c);
    transforms_add(change_transforms(app), label->system ? TRANSFORM_MINE : TRANSFORM_SYSTEM,
                   text_string(&glob));
    array_free(&glob);
}

static void grouping_chosen(void *context, const MenuItem *item)
{
    if (is_last(context, TRANSFORM_BY_CLASS) || is_last(context, TRANSFORM_BY_MODULE) ||
        is_last(context, TRANSFORM_BY_PROCESS))
        transforms_undo(change_transforms(context));
    transforms_add(change_transforms(context), (TransformKind)item->value, NULL);
}

static void choose_grouping(App *app)
{
    Menu *menu = menu_open(&app->dialogs, "Group by", grouping_chosen, app);

    menu_add(menu, (MenuItem){ .value = TRANSFORM_BY_MODULE, .text = "Module" });
    menu_add(menu, (MenuItem){ .value = TRANSFORM_BY_CLASS, .text = "Class" });
    menu_add(menu, (MenuItem){ .value = TRANSFORM_BY_PROCESS, .text = "Process" });
}

static void threshold_typed(void *context, const char *text)
{
    char *end;
    double percent = strtod(text, &end);

    if (end == text || end[strspn(end, " %")] || !(percent >= 0 && percent <= 100)) {
        browser_say(app_browser(context), "A threshold is a percentage, such as 0.5");
        return;
    }
    if (is_last(context, TRANSFORM_THRESHOLD))
        transforms_undo(change_transforms(context));
    transforms_add(change_transforms(context), TRANSFORM_THRESHOLD, NULL)->percent = percent;
}

static void undo(App *app)
{
    Browser *browser = app_browser(app);

    if (browser->options.transforms.count > app->tabs.fixed_transforms) {
        transforms_undo(change_transforms(app));
    } else if (browser->options.ranged) {
        browser->options.ranged = false;
        browser_reshape(browser);
    } else if (is_narrowed(&browser->options)) {
        browser_narrow(browser, 0);
        browser->options.compare = app->document->baseline != NULL;
    } else if (browser->options.process) {
        browser_choose_process(browser, 0);
    } else {
        browser_say(browser, "There is nothing to undo");
    }
}

bool reshape_act(App *app, Action action)
{
    if (action == ACT_FOCUS)
        apply_to_selection(app, TRANSFORM_FOCUS);
    else if (action == ACT_MERGE)
        apply_to_selection(app, TRANSFORM_MERGE);
    else if (action == ACT_DROP)
        apply_to_selection(app, TRANSFORM_DROP);
    else if (action == ACT_FOCUS_SUBTREE)
        focus_on_subtree(app);
    else if (action == ACT_INVERT)
        toggle(app, TRANSFORM_INVERT);
    else if (action == ACT_COLLAPSE)
        toggle(app, TRANSFORM_COLLAPSE);
    else if (action == ACT_GROUP)
        choose_grouping(app);
    else if (action == ACT_THRESHOLD)
        prompt_open(&app->dialogs, (Prompt){ "Hide rows under this percentage",
                                             .entered = threshold_typed, .context = app });
    else if (action == ACT_RECLASSIFY)
        reclassify_module(app);
    else if (action == ACT_UNDO)
        undo(app);
    else
        return false;
    return true;
}
