#include "record/agents.h"

#include <stdio.h>
#include <sys/syscall.h>

/* Names the thread as well as the process, so a pid that was reused, or has exec'd, is missed. */
void agent_order(Agent *agent, Order order)
{
    siginfo_t info = { .si_signo = PROTOCOL_SIGNAL, .si_code = SI_QUEUE };

    info.si_pid = getpid();
    info.si_uid = getuid();
    info.si_value.sival_int = (int)order_payload(order);
    if (syscall(SYS_rt_tgsigqueueinfo, agent->pid, agent->tid, PROTOCOL_SIGNAL, &info) == 0)
        agent->unanswered++;
}

static void publish_period(Agents *agents, uint32_t period)
{
    char number[16], fresh[PATH_MAX], path[PATH_MAX];

    agents->period = period;
    snprintf(number, sizeof number, "%u", period);
    if (symlink(number, protocol_path(fresh, agents->run_folder, "next-period")) == 0)
        rename(fresh, protocol_path(path, agents->run_folder, PROTOCOL_PERIOD_FILE));
}

void agents_order(Agents *agents, Order order)
{
    if (order.kind == ORDER_ON || order.kind == ORDER_OFF)
        publish_period(agents, order.kind == ORDER_ON ? order.value : 0);
    for (size_t i = 0; i < agents->live.count; i++)
        agent_order(&agents->live.items[i], order);
}

Agent *agents_find(const Agents *agents, const Notice *notice)
{
    for (size_t i = 0; i < agents->live.count; i++) {
        Agent *agent = &agents->live.items[i];

        if (agent->pid == notice->pid && strcmp(agent->recorder, notice->recorder) == 0)
            return agent;
    }
    return NULL;
}

static void forget(Agents *agents, Agent *agent)
{
    *agent = agents->live.items[--agents->live.count];
}

static void admit(Agents *agents, const Notice *notice)
{
    Agent agent = { .pid = notice->pid, .tid = notice->tid },
          *earlier = agents_find(agents, notice);

    memcpy(agent.recorder, notice->recorder, sizeof agent.recorder);
    if (earlier)
        forget(agents, earlier);
    if (notice->value != agents->period)
        agent_order(&agent, (Order){ agents->period ? ORDER_ON : ORDER_OFF, agents->period });
    array_push(&agents->live, agent);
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

static void keep_books(Agents *agents, const Notice *notice)
{
    Agent *agent = agents_find(agents, notice);

    if (!agent)
        return;
    if (notice->kind == NOTICE_DONE && agent->unanswered)
        agent->unanswered--;
    if (notice->kind == NOTICE_EXIT || notice->kind == NOTICE_FAILED)
        forget(agents, agent);
}

bool agents_receive(Agents *agents, Notice *notice)
{
    if (read(agents->notices, notice, sizeof *notice) != sizeof *notice)
        return false;
    notice->recorder[sizeof notice->recorder - 1] = '\0';
    notice->text[sizeof notice->text - 1] = '\0';
    if (notice->kind == NOTICE_ANNOUNCE) {
        if (is_foreign(notice))
            turn_away(notice);
        else
            admit(agents, notice);
    } else if (!is_foreign(notice)) {
        keep_books(agents, notice);
    }
    return true;
}

void agents_prune(Agents *agents)
{
    for (size_t i = agents->live.count; i-- > 0;) {
        Agent *agent = &agents->live.items[i];

        if (tgkill(agent->pid, agent->tid, 0) != 0)
            forget(agents, agent);
    }
}

bool agents_have_answered(const Agents *agents)
{
    for (size_t i = 0; i < agents->live.count; i++)
        if (agents->live.items[i].unanswered)
            return false;
    return true;
}

bool agents_include(const Agents *agents, const char *recorder)
{
    for (size_t i = 0; i < agents->live.count; i++)
        if (strcmp(agents->live.items[i].recorder, recorder) == 0)
            return true;
    return false;
}
