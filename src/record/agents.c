#include "record/agents.h"

#include <stdio.h>
#include <sys/syscall.h>

#include "control/launch/run_folder.h"

bool recorders_open(Recorders *recorders, Error *err)
{
    *recorders = (Recorders){ 0 };
    recorders->folder = run_folder_make(&recorders->notices, err);
    return recorders->folder;
}

void recorders_close(Recorders *recorders)
{
    if (recorders->folder)
        run_folder_remove(recorders->folder);
    recorders_leave(recorders);
}

void recorders_leave(Recorders *recorders)
{
    if (recorders->folder)
        close(recorders->notices);
    free(recorders->folder);
    array_free(&recorders->live);
    *recorders = (Recorders){ .notices = -1 };
}

/* Names the thread as well as the process, so a pid that was reused, or has exec'd, is missed. */
static void send_order(Recorder *recorder, Order order)
{
    siginfo_t info = { .si_signo = PROTOCOL_SIGNAL, .si_code = SI_QUEUE };

    info.si_pid = getpid();
    info.si_uid = getuid();
    info.si_value.sival_int = (int)order_payload(order);
    if (syscall(SYS_rt_tgsigqueueinfo, recorder->pid, recorder->tid, PROTOCOL_SIGNAL, &info) == 0)
        recorder->unanswered++;
}

void recorders_order(Recorders *recorders, Order order)
{
    for (size_t i = 0; i < recorders->live.count; i++)
        send_order(&recorders->live.items[i], order);
}

void recorders_set_period(Recorders *recorders, uint32_t period)
{
    char number[16], fresh[PATH_MAX], path[PATH_MAX];

    recorders->period = period;
    snprintf(number, sizeof number, "%u", period);
    if (symlink(number, protocol_path(fresh, recorders->folder, "next-period")) == 0)
        rename(fresh, protocol_path(path, recorders->folder, PROTOCOL_PERIOD_FILE));
    recorders_order(recorders, (Order){ ORDER_PERIOD, period });
}

static Recorder *find(const Recorders *recorders, pid_t pid)
{
    for (size_t i = 0; i < recorders->live.count; i++)
        if (recorders->live.items[i].pid == pid)
            return &recorders->live.items[i];
    return NULL;
}

static void forget(Recorders *recorders, Recorder *recorder)
{
    *recorder = recorders->live.items[--recorders->live.count];
}

static void admit(Recorders *recorders, const Notice *notice)
{
    Recorder recorder = { notice->pid, notice->tid, (RecorderKind)notice->recorder, 0 };
    Recorder *earlier = find(recorders, notice->pid);

    if (earlier)
        forget(recorders, earlier);
    if (notice->value != recorders->period)
        send_order(&recorder, (Order){ ORDER_PERIOD, recorders->period });
    array_push(&recorders->live, recorder);
}

/* Its numbers mean other processes here, and an order would kill one of those. */
static bool is_foreign(const Notice *notice)
{
    return notice->pid_space && notice->pid_space != protocol_pid_space();
}

static void turn_away(Notice *notice)
{
    *notice = (Notice){
        .kind = NOTICE_WARNING,
        .text = "a process in a pid namespace of its own cannot be switched, and keeps logging on "
                "or off as it started; run prowl inside that namespace",
    };
}

static void keep_books(Recorders *recorders, const Notice *notice)
{
    Recorder *recorder = find(recorders, notice->pid);

    if (!recorder || recorder->kind != notice->recorder)
        return;
    if (notice->kind == NOTICE_DONE && recorder->unanswered)
        recorder->unanswered--;
    if (notice->kind == NOTICE_EXIT || notice->kind == NOTICE_FAILED)
        forget(recorders, recorder);
}

bool recorders_receive(Recorders *recorders, Notice *notice)
{
    if (read(recorders->notices, notice, sizeof *notice) != sizeof *notice ||
        notice->recorder > RECORDER_NATIVE)
        return false;
    notice->text[sizeof notice->text - 1] = '\0';
    if (notice->kind == NOTICE_ANNOUNCE) {
        recorders->kinds_seen |= 1U << notice->recorder;
        if (is_foreign(notice))
            turn_away(notice);
        else
            admit(recorders, notice);
    } else if (!is_foreign(notice)) {
        keep_books(recorders, notice);
    }
    return true;
}

void recorders_prune(Recorders *recorders)
{
    for (size_t i = recorders->live.count; i-- > 0;) {
        Recorder *recorder = &recorders->live.items[i];

        if (tgkill(recorder->pid, recorder->tid, 0) != 0)
            forget(recorders, recorder);
    }
}

bool recorders_have_answered(const Recorders *recorders)
{
    for (size_t i = 0; i < recorders->live.count; i++)
        if (recorders->live.items[i].unanswered)
            return false;
    return true;
}

bool recorders_include(const Recorders *recorders, RecorderKind kind)
{
    for (size_t i = 0; i < recorders->live.count; i++)
        if (recorders->live.items[i].kind == kind)
            return true;
    return false;
}
