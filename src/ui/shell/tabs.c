#include "ui/shell/tabs.h"

#include "analysis/view/single_calls.h"
#include "ui/panes/panes.h"
#include "ui/widgets/list.h"

void tabs_init(Tabs *tabs, const Settings *settings, ViewOptions options)
{
    *tabs = (Tabs){ 0 };
    tabs->fixed_transforms = transforms_put_modules_first(
        &options.transforms, &settings->system_modules, &settings->own_modules);
    tabs->browser = (Browser){ .options = options, .settings = settings };
    for (const PaneOps *const *ops = all_panes; *ops; ops++)
        array_push(&tabs->all, (Tab){ .pane = { *ops, &tabs->browser, NULL } });
}

static List *list_of(Pane *pane)
{
    return pane->ops->list ? pane->ops->list(pane) : NULL;
}

static void release_view(Tabs *tabs)
{
    for (Tab *tab = tabs->all.items; tab < tabs->all.items + tabs->all.count; tab++) {
        if (tab->built && tab->pane.ops->release)
            tab->pane.ops->release(&tab->pane);
        else if (tab->built && list_of(&tab->pane))
            list_release(list_of(&tab->pane));
        tab->built = false;
    }
    if (tabs->browser.view)
        tabs->browser.profile = tabs->browser.view->given;
    browser_forget_findings(&tabs->browser);
    view_free(tabs->browser.view);
    tabs->browser.view = NULL;
}

static void destroy_pane(Pane *pane)
{
    if (pane->state && pane->ops->destroy)
        pane->ops->destroy(pane);
    else if (pane->state && list_of(pane))
        list_free(list_of(pane));
    free(pane->state);
    pane->state = NULL;
}

void tabs_set_profile(Tabs *tabs, const Profile *profile)
{
    release_view(tabs);
    for (size_t i = 0; i < tabs->all.count; i++) {
        destroy_pane(&tabs->all.items[i].pane);
        tabs->all.items[i] = (Tab){ .pane = tabs->all.items[i].pane };
    }
    tabs->offered.count = tabs->next_finding = 0;
    tabs->numbered = false;
    tabs->origin = NULL;
    tabs->awaited = NULL;
    tabs->browser.profile = profile;
    tabs->browser.stale = true;
}

void tabs_free(Tabs *tabs)
{
    tabs_set_profile(tabs, NULL);
    transforms_free(&tabs->browser.options.transforms);
    array_free(&tabs->browser.search);
    array_free(&tabs->browser.message);
    array_free(&tabs->all);
    array_free(&tabs->offered);
    free(tabs->metric);
}

/* Those that suit any profile. The transforms are borrowed. */
static ViewOptions general_options(const Tabs *tabs)
{
    const ViewOptions *options = &tabs->browser.options;
    ViewOptions general = {
        .system = options->system,
        .idle = options->idle,
        .raw_names = options->raw_names,
        .transforms = options->transforms,
    };

    general.transforms.count = tabs->fixed_transforms;
    return general;
}

void tabs_reset_options(Tabs *tabs)
{
    ViewOptions *options = &tabs->browser.options;

    while (options->transforms.count > tabs->fixed_transforms)
        transforms_undo(&options->transforms);
    *options = general_options(tabs);
    tabs->browser.stale = true;
}

ViewOptions tabs_take_options(Tabs *tabs)
{
    ViewOptions taken = tabs->browser.options;
    Transforms fixed = { 0 };

    for (size_t i = 0; i < tabs->fixed_transforms; i++)
        transforms_add(&fixed, taken.transforms.items[i].kind, taken.transforms.items[i].text);
    tabs->browser.options.transforms = fixed;
    tabs_reset_options(tabs);
    return taken;
}

void tabs_put_back_options(Tabs *tabs, ViewOptions options)
{
    transforms_free(&tabs->browser.options.transforms);
    tabs->browser.options = options;
    tabs->browser.stale = true;
}

/* Rows move as a log grows, and a range of time now means one within the call. */
static void pin_call(Browser *browser)
{
    ViewOptions *options = &browser->options;

    options->call_key = call_key(&browser->view->call);
    options->call = 0;
    options->call_of = NULL;
    options->ranged = false;
}

static void make_view(Tabs *tabs)
{
    Browser *browser = &tabs->browser;
    Error problem;

    browser->view = view_new(browser->profile, &browser->options, &problem);
    if (!browser->view && is_narrowed(&browser->options) && is_comparison(&browser->options) &&
        !tabs->filling) {
        browser_complain(browser, &problem);
        browser->options.compare = false;
        browser->view = view_new(browser->profile, &browser->options, &problem);
    }
    if (browser->view) {
        if (browser->options.call && !tabs->filling)
            pin_call(browser);
        browser->profile = browser->view->profile;
        return;
    }
    if (!tabs->filling) {
        browser_complain(browser, &problem);
        tabs_reset_options(tabs);
    }

    ViewOptions general = general_options(tabs);
    browser->view = view_new(browser->profile, &general, &problem);
}

static Tab *offered_tab(const Tabs *tabs, const PaneOps *ops)
{
    for (size_t i = 0; i < tabs->all.count; i++)
        if (tabs->all.items[i].pane.ops == ops && tabs->all.items[i].offered)
            return &tabs->all.items[i];
    return NULL;
}

static void build(Tab *tab)
{
    Pane *pane = &tab->pane;
    size_t transforms = pane->browser->options.transforms.count;

    if (tab->built)
        return;
    if (!pane->state)
        pane->state = xcalloc(1, pane->ops->state_size);
    if (pane->ops->build)
        pane->ops->build(pane);
    if (transforms > tab->transforms && list_of(pane))
        list_open_up(list_of(pane));
    tab->transforms = transforms;
    tab->built = true;
}

/* A log that has only begun to load offers few tabs, so the user's choice is kept for later. */
static Tab *tab_to_show(Tabs *tabs)
{
    Tab *suited = offered_tab(tabs, suited_pane(&tabs->browser));

    if (tabs->chosen && tabs->chosen->offered)
        return tabs->chosen;
    return suited ? suited : tabs_nth(tabs, 0);
}

/* A program's output is always the last tab, and so needs no number. */
static int by_number(const void *first, const void *second)
{
    const Tab *a = *(Tab *const *)first, *b = *(Tab *const *)second;

    return a->number && b->number ? ORDER(a->number, b->number) : ORDER(b->number, a->number);
}

/* Numbers hold from when a profile has loaded and has figures. */
static void offer_tabs(Tabs *tabs)
{
    Tab *end = tabs->all.items + tabs->all.count;
    size_t highest = 0;

    for (Tab *tab = tabs->all.items; tab < end; tab++) {
        tab->number = tabs->numbered ? tab->number : 0;
        highest = MAX(highest, tab->number);
    }
    tabs->offered.count = 0;
    for (Tab *tab = tabs->all.items; tab < end; tab++) {
        tab->offered = tab->pane.ops->available(&tabs->browser);
        if (tab->offered && !tab->number && tab->pane.ops != &output_pane)
            tab->number = ++highest;
        if (tab->offered)
            array_push(&tabs->offered, tab);
    }
    array_sort(&tabs->offered, by_number);
    tabs->numbered |=
        !tabs->loading && (has_stacks(&tabs->browser) || tabs->browser.profile->snapshots.count);
}

static void rebuild(Tabs *tabs)
{
    release_view(tabs);
    make_view(tabs);
    offer_tabs(tabs);
    tabs->current = tab_to_show(tabs);
    if (offered_tab(tabs, tabs->awaited)) {
        browser_go(&tabs->browser, tabs->awaited, 0);
        tabs->awaited = NULL;
    }
}

static void show(Tabs *tabs, Tab *tab, uint64_t label_key)
{
    tabs->current = tabs->chosen = tab;
    tab->touched = false;
    build(tab);
    if (label_key && tab->pane.ops->select)
        tab->pane.ops->select(&tab->pane, label_key);
    else if (label_key && list_of(&tab->pane))
        list_select_label(list_of(&tab->pane), label_key);
}

void tabs_refresh(Tabs *tabs)
{
    Browser *browser = &tabs->browser;

    if (!browser->profile) {
        tabs->current = NULL;
        return;
    }
    if (browser->stale)
        rebuild(tabs);
    browser->stale = false;

    Tab *destination = offered_tab(tabs, browser->destination);
    browser->destination = NULL;
    if (destination) {
        tabs->origin = tabs->current;
        tabs->carried = browser->destination_key;
        show(tabs, destination, browser->destination_key);
    }
    if (tabs->current)
        build(tabs->current);
}

Tab *tabs_nth(const Tabs *tabs, size_t position)
{
    return position < tabs->offered.count ? tabs->offered.items[position] : NULL;
}

Tab *tabs_numbered(const Tabs *tabs, size_t number)
{
    for (size_t i = 0; i < tabs->offered.count; i++)
        if (tabs->offered.items[i]->number == number)
            return tabs->offered.items[i];
    return NULL;
}

size_t tabs_count(const Tabs *tabs)
{
    return tabs->offered.count;
}

size_t tabs_position(const Tabs *tabs)
{
    size_t position = 0;

    while (position < tabs->offered.count && tabs->offered.items[position] != tabs->current)
        position++;
    return position;
}

/*
 * Only a row that the user chose is carried, and it outlasts tabs that lack it. Otherwise each pane
 * opens on its own answer.
 */
void tabs_switch(Tabs *tabs, Tab *tab)
{
    const Label *label = tabs_selection(tabs).label;

    if (tab)
        tabs->chosen = tab;
    if (!tab || tab == tabs->current)
        return;
    if (label && tabs->current->touched)
        tabs->carried = label->key;
    tabs->origin = NULL;
    show(tabs, tab, label && tab->pane.ops->follows_selection ? label->key : tabs->carried);
}

List *tabs_list(Tabs *tabs)
{
    return tabs->current ? list_of(&tabs->current->pane) : NULL;
}

Selection tabs_selection(Tabs *tabs)
{
    if (tabs->current && tabs->current->pane.ops->selection)
        return tabs->current->pane.ops->selection(&tabs->current->pane);
    return tabs_list(tabs) ? list_selection(tabs_list(tabs)) : (Selection){ 0 };
}

void tabs_draw(Tabs *tabs, Canvas canvas)
{
    Pane *pane = &tabs->current->pane;

    if (pane->ops->draw)
        pane->ops->draw(pane, canvas);
    else if (list_of(pane))
        list_draw(list_of(pane), pane->browser, canvas,
                  (Rect){ 0, 0, canvas.width, canvas.height });
}

static bool note_touch(Tabs *tabs, bool handled)
{
    if (handled) {
        tabs->current->touched = true;
        tabs->chosen = tabs->current;
    }
    return handled;
}

bool tabs_act(Tabs *tabs, Action action)
{
    if (!tabs->current)
        return false;

    Pane *pane = &tabs->current->pane;
    if (note_touch(tabs, (pane->ops->act && pane->ops->act(pane, action)) ||
                             (list_of(pane) && list_act(list_of(pane), pane->browser, action))))
        return true;
    if (action != ACT_BACK || !tabs->origin || !tabs->origin->offered)
        return false;
    show(tabs, tabs->origin, 0);
    tabs->origin = NULL;
    return true;
}

bool tabs_point(Tabs *tabs, Mouse mouse)
{
    if (!tabs->current)
        return false;

    Pane *pane = &tabs->current->pane;
    return note_touch(tabs, (pane->ops->point && pane->ops->point(pane, mouse)) ||
                                (list_of(pane) && list_point(list_of(pane), mouse)));
}
