#include "ui/browser.h"

#include <inttypes.h>
#include <stdio.h>

#include <stdarg.h>

void browser_reshape(Browser *browser)
{
    browser->stale = true;
}

void browser_narrow(Browser *browser, uint64_t call_key)
{
    ViewOptions *options = &browser->options;

    options->call_key = call_key;
    options->call = options->baseline_period = 0;
    options->call_of = NULL;
    options->compare = options->ranged = false;
    browser_reshape(browser);
}

void browser_choose_process(Browser *browser, uint64_t pid)
{
    snprintf(browser->pid, sizeof browser->pid, "%" PRIu64, pid);
    browser->options.process = pid ? browser->pid : NULL;
    browser->options.thread = NULL;
    browser->options.thread_id = 0;
    browser_reshape(browser);
}

void browser_go(Browser *browser, const PaneOps *pane, uint64_t label_key)
{
    browser->destination = pane;
    browser->destination_key = label_key;
}

const Findings *browser_findings(Browser *browser)
{
    if (!browser->has_findings)
        browser->findings = view_findings(browser->view, browser->figures);
    browser->has_findings = true;
    return &browser->findings;
}

void browser_forget_findings(Browser *browser)
{
    findings_free(&browser->findings);
    browser->has_findings = false;
}

void browser_say(Browser *browser, const char *format, ...)
{
    va_list arguments;

    browser->message.count = 0;
    browser->message_is_error = false;
    va_start(arguments, format);
    text_vformat(&browser->message, format, arguments);
    va_end(arguments);
}

void browser_complain(Browser *browser, const Error *problem)
{
    browser_say(browser, "%s", problem->message);
    browser->message_is_error = true;
}

bool browser_matches(Browser *browser, const Label *label)
{
    return browser->search.count && label_matches(label, text_string(&browser->search));
}

NodeId browser_find(Browser *browser, Tree *tree, NodeId from, bool backwards)
{
    const char *needle = text_string(&browser->search);
    Patience patience = tree_patience(tree);
    NodeId found = *needle ? tree_search(tree, from, needle, backwards, &patience) : 0;

    if (!found && patience.ran_out)
        browser_say(browser, "No match for \"%s\" so far; ask for the next to search on", needle);
    else if (!found && *needle)
        browser_say(browser, "Nothing here matches \"%s\"%s", needle,
                    browser->view->flattened ? "; system nodes are hidden" : "");
    return found;
}
