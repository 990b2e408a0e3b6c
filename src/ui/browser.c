#include "ui/browser.h"

#include <stdarg.h>

void browser_reshape(Browser *browser)
{
    browser->stale = true;
}

void browser_go(Browser *browser, const PaneOps *pane, uint64_t label_key)
{
    browser->destination = pane;
    browser->destination_key = label_key;
}

void browser_say(Browser *browser, const char *format, ...)
{
    char text[sizeof(Error)];
    va_list arguments;

    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    browser->message.count = 0;
    browser->message_is_error = false;
    text_add(&browser->message, slice_of(text));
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
