/* `prowl events`: what can be sampled on here, and why not the rest. */
#include "record/perf/events.h"
#include "cli/commands.h"
#include "util/text.h"

static void list_offers(const EventOffer *offers, size_t count, bool available, const char *title)
{
    int width = 0;

    for (size_t i = 0; i < count; i++)
        width = MAX(width, (int)strlen(offers[i].name));
    for (size_t i = 0; i < count; i++) {
        if (offers[i].available != available)
            continue;
        printf("%s  %-*s  ", title, width, offers[i].name);
        write_plain(stdout,
                    slice_of(available ? offers[i].description : offers[i].why_not.message));
        putchar('\n');
        title = "";
    }
}

static void list_events(void)
{
    size_t count;
    EventOffer *offers = events_list(&count);

    list_offers(offers, count, true, "Available, for --event and --counter:\n");
    list_offers(offers, count, false, "Not available:\n");
    free(offers);
}

static int events(int argc, char **argv)
{
    StringList operands = { 0 };
    int status;

    if (command_parse(&events_command, argc, argv, NULL, &operands, &status)) {
        if (operands.count)
            status = usage_error(&events_command, "events takes no arguments");
        else
            list_events();
    }
    strings_free(&operands);
    return status;
}

const Command events_command = {
    .name = "events",
    .usage = "",
    .summary = "List the events that native programs can be sampled on. Each is tried, on this "
               "machine and as this user; those that fail come with the reason.",
    .examples = "prowl events\n"
                "prowl run --event page-faults --every 10 -- ./app",
    .run = events,
};
