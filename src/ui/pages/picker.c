/* The menu of processes to attach to. */
#include "control/launch/processes.h"
#include "ui/dialogs/menu.h"
#include "ui/pages/pages.h"
#include "ui/shell/running.h"

static void attach(void *context, const MenuItem *item)
{
    App *app = context;
    Session session = app->attach_options ? *app->attach_options : (Session){ 0 };
    Error problem;

    session.attach = (uint32_t)item->value;
    if (!running_start(app, &session, NULL, &problem))
        browser_complain(app_browser(app), &problem);
}

void process_picker_open(App *app)
{
    FigureStyle figures = app_browser(app)->figures;
    ProcessList processes = processes_list();
    Menu *menu = menu_open(&app->dialogs, "Attach to", attach, app);

    for (size_t i = 0; i < processes.count; i++) {
        const ProcessInfo *process = &processes.items[i];
        char *text = xformat("%7d  %s", (int)process->pid, process->command);
        char *aside =
            xformat("%s%-6s %8s CPU %8s", process->kept ? "left running " : "", process->runtime,
                    figure_amount(process->cpu_time, (Scale){ UNIT_NS, 0 }, figures).text,
                    figure_amount(process->resident, (Scale){ UNIT_BYTES, 0 }, figures).text);

        menu_add(menu, (MenuItem){ process->pid, text, aside, false });
        free(aside);
        free(text);
    }
    processes_free(&processes);
}
