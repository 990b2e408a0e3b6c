/* `prowl attach -o` on a program that still has prowl's recorders inside it. */
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <sys/sendfile.h>
#include <unistd.h>

#include "cli/command.h"
#include "cli/record/headless.h"
#include "control/keeper/run.h"
#include "control/session/log_place.h"
#include "control/supervisor/signals.h"
#include "log/writer.h"
#include "util/clock.h"

#define ANSWER_PATIENCE (10 * SECOND)
#define NO_DEADLINE INT64_MAX

typedef struct {
    Run *run;
    int signals;
    bool is_interrupted;
} KeptVisit;

static void wait_for_news(KeptVisit *visit, int64_t deadline)
{
    struct pollfd fds[] = { { run_descriptor(visit->run), POLLIN, 0 },
                            { visit->signals, POLLIN, 0 } };
    int64_t left = CLAMP(deadline - clock_now(), 0, SECOND);

    poll(fds, LENGTH(fds), (int)(left / MILLISECOND) + 1);
    run_update(visit->run);
    for (char *notice; (notice = run_take_notice(visit->run)); free(notice))
        warn(notice);

    /* The program is only visited, so whatever would end it ends the visit. */
    for (Order order; signals_take(visit->signals, &order);) {
        if (order.kind == ORDER_STOP || order.kind == ORDER_INTERRUPT ||
            order.kind == ORDER_HANG_UP)
            visit->is_interrupted = true;
        else
            run_order(visit->run, order);
    }
}

static void await_state(KeptVisit *visit, RunState wanted)
{
    const RunStatus *status = run_status(visit->run);
    int64_t deadline = clock_now() + ANSWER_PATIENCE;

    while ((status->state != wanted || status->switching) && !run_is_over(status) &&
           clock_now() < deadline)
        wait_for_news(visit, deadline);
}

static void log_a_while(KeptVisit *visit, const Session *session, bool quiet)
{
    const RunStatus *status = run_status(visit->run);

    await_state(visit, RUN_PAUSED);
    if (!session->paused) {
        run_order(visit->run, (Order){ ORDER_ON, 0 });
        await_state(visit, RUN_LOGGING);
    }
    if (!quiet && !run_is_over(status))
        inform("took up process %u; the log has its earlier periods too", session->attach);

    int64_t deadline = session->duration ? clock_now() + session->duration : NO_DEADLINE;
    while (!visit->is_interrupted && !run_is_over(status) && clock_now() < deadline)
        wait_for_news(visit, deadline);
    run_order(visit->run, (Order){ ORDER_LEAVE, 0 });
    await_state(visit, RUN_PAUSED);
}

static bool copy_log(const char *from, const char *to, Error *err)
{
    int source = open(from, O_RDONLY | O_CLOEXEC), copy = open(to, O_WRONLY | O_CLOEXEC);
    ssize_t count = source >= 0 && copy >= 0 ? 1 : -1;

    while (count > 0)
        count = sendfile(copy, source, NULL, INT_MAX);

    LogWriter *log = count == 0 ? log_open(to) : NULL;
    if (log) {
        log_ending(log, (ProgramEnding){ ENDING_LEFT_RUNNING, 0 });
        log_end(log);
        errno = log_close(log);
    }

    bool copied = (log && errno == 0) || fail_errno(err, "cannot copy %s to %s", from, to);
    if (source >= 0)
        close(source);
    if (copy >= 0)
        close(copy);
    return copied;
}

static bool visit_into(const char *path, const Session *session, int signals, bool quiet,
                       Error *err)
{
    KeptVisit visit = { .run = run_start(session, OWN_PROGRAM, err), .signals = signals };

    if (!visit.run)
        return false;
    log_a_while(&visit, session, quiet);

    const RunStatus *status = run_status(visit.run);
    bool done = status->state == RUN_FAILED ? fail(err, "%s", status->problem.message)
                                            : copy_log(status->log, path, err);
    run_free(visit.run);
    return done;
}

int record_kept(const Session *session, int signals, bool quiet)
{
    LogPlace place;
    Error err;

    if (!log_place_create(&place, session, NULL, &err))
        return failure(&err);
    log_place_add_to_history(&place);
    if (!visit_into(place.path, session, signals, quiet, &err)) {
        log_place_undo(&place);
        return failure(&err);
    }
    log_place_confirm(&place);
    if (!quiet)
        inform("the log is %s", place.path);
    log_place_release(&place);
    return EXIT_DONE;
}
