/* The commands that record: run, record and attach, and the keeper behind a screen. */
#include <fcntl.h>

#include "cli/commands.h"
#include "cli/record/headless.h"
#include "cli/record/options.h"
#include "control/keeper/keeper.h"
#include "control/keeper/run.h"
#include "control/supervisor/signals.h"

/* Or our messages would land in whatever took the number. The program still finds them closed. */
static void reserve_standard_descriptors(void)
{
    for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
        if (fcntl(fd, F_GETFD) < 0 && open("/dev/null", O_RDWR | O_CLOEXEC) < 0)
            return;
}

static int without_screen(const RecordRequest *request)
{
    Error err;

    reserve_standard_descriptors();

    int signals = signals_open(&err);
    if (signals < 0)
        return failure(&err);

    const Session *session = &request->session;
    int status = run_would_take_up(session) ? record_kept(session, signals, request->quiet)
                                            : record_headless(session, signals, request->quiet);
    close(signals);
    return status;
}

static int with_screen(const RecordRequest *request)
{
    return show_screen(
        &(UiStart){ .session = &request->session, .session_file = request->session_file });
}

static int run(int argc, char **argv)
{
    RecordRequest request = { 0 };
    int status;

    if (parse_launch(&run_command, argc, argv, &request, &status))
        status = with_screen(&request);
    record_request_clear(&request);
    return status;
}

static int record(int argc, char **argv)
{
    RecordRequest request = { 0 };
    int status;

    if (parse_launch(&record_command, argc, argv, &request, &status))
        status = without_screen(&request);
    record_request_clear(&request);
    return status;
}

static int attach(int argc, char **argv)
{
    RecordRequest request = { 0 };
    int status;

    if (parse_attach(&attach_command, argc, argv, &request, &status))
        status = request.session.output ? without_screen(&request)
                 : request.session.attach
                     ? with_screen(&request)
                     : show_screen(&(UiStart){ .attach_options = &request.session });
    record_request_clear(&request);
    return status;
}

int keeper_main(void)
{
    Error err;

    return keeper_serve(STDOUT_FILENO, &err) ? EXIT_DONE : failure(&err);
}

const Command run_command = {
    .name = "run",
    .usage = "[OPTION...] -- PROGRAM [ARG...]",
    .summary =
        "Start a program and browse its profile as it runs. The key r turns logging on and off.",
    .examples = "prowl run -- ./app input.txt\n"
                "prowl run --mode calls,alloc --paused -- Shop.exe\n"
                "prowl run --port 8080 site/",
    .groups = { &mode_options, &logging_options, &sampling_options, &launch_options },
    .takes_program = true,
    .run = run,
};

const Command record_command = {
    .name = "record",
    .usage = "[OPTION...] -o FILE -- PROGRAM [ARG...]",
    .summary =
        "Start a program and log it, with no screen. SIGUSR1 sent to prowl turns logging on, "
        "SIGUSR2 turns it off, and SIGRTMIN takes a heap snapshot. prowl exits with the "
        "program's status.",
    .examples = "prowl record -o app.prowl -- ./app input.txt\n"
                "prowl record --mode calls,alloc --paused -o shop.prowl -- Shop.exe\n"
                "prowl record --session checkout.ini",
    .groups = { &mode_options, &logging_options, &sampling_options, &launch_options },
    .takes_program = true,
    .run = record,
};

const Command attach_command = {
    .name = "attach",
    .usage = "[PID] [OPTION...]",
    .summary = "Profile a running process, or take up one that prowl left running. Any can be "
               "sampled; .NET has the other modes but calls, and Java has alloc. With no PID, pick "
               "from a list. With -o there is no screen. Detaching leaves the process as it was.",
    .examples = "prowl attach\n"
                "prowl attach 4242 --mode sample,alloc\n"
                "prowl attach 4242 --duration 10 -o server.prowl",
    .groups = { &mode_options, &logging_options, &sampling_options },
    .run = attach,
};
