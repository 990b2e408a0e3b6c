/* prowl's side of record/agent/protocol.h: orders to the agents that have announced. */
#ifndef PROWL_RECORD_AGENTS_H
#define PROWL_RECORD_AGENTS_H

#include "record/agent/protocol.h"
#include "util/memory.h"

typedef struct {
    pid_t pid, tid;
    char recorder[sizeof((Notice *)NULL)->recorder];
    uint32_t unanswered; /* orders */
} Agent;

/* All zeros but for the first two, which are borrowed, is empty. */
typedef struct {
    const char *run_folder;
    int notices; /* to poll */
    uint32_t period;
    ARRAY(Agent) live;
} Agents;

/* Switching reaches the processes that start later too. */
void agents_order(Agents *agents, Order order);
void agent_order(Agent *agent, Order order);

/* Keeps the books for the next notice, and hands it on. False if there is none. */
bool agents_receive(Agents *agents, Notice *notice);

/* The sender, or NULL if it is not live. The pointer holds until the next notice. */
Agent *agents_find(const Agents *agents, const Notice *notice);

/* Forgets those that ended without saying so. */
void agents_prune(Agents *agents);

bool agents_have_answered(const Agents *agents);
bool agents_include(const Agents *agents, const char *recorder);

#endif
