/* prowl's end of record/agent/protocol.h: orders to the agents that have announced. */
#ifndef PROWL_RECORD_AGENTS_H
#define PROWL_RECORD_AGENTS_H

#include "record/agent/protocol.h"
#include "util/memory.h"
#include "util/slice.h"

typedef struct {
    AgentToken token;
    pid_t pid, tid; /* as prowl knows them */
    char recorder[sizeof((Notice *)NULL)->recorder];
    uint32_t asked, answered; /* as counts of the board's orders */
} Agent;

typedef struct {
    char *channel; /* NULL unless it is open */
    int notices;   /* to poll */
    OrderBoard *board;
    uint32_t last_for_all; /* the count of orders, as of the last that was for all */
    ARRAY(Agent) live;
    uint32_t wishes_met; /* as NOTICE_WISHES_MET has them, of all agents */
} Agents;

/*
 * Makes the channel within `parent`, which others may enter but not list. Its name is the secret
 * that lets in root's programs once they have become another user. On failure errno
 * says why. Close it either way.
 */
bool agents_open(Agents *agents, const char *parent);
void agents_close(Agents *agents);

/* Makes a file in the channel that agents may write to. -1, with errno, on failure. */
int agents_make_file(const Agents *agents, const char *name);

/* Answers a NOTICE_REQUEST. On failure errno says why. */
bool agents_reply(const Agents *agents, const Notice *request, Slice reply);

/* Whether a prowl still listens on that channel. */
bool channel_has_listener(const char *channel);

/* Switching reaches the processes that start later too. */
void agents_order(Agents *agents, Order order);
void agents_order_one(Agents *agents, Agent *agent, Order order);

/* Keeps the books for the next notice, and hands it on. False if there is none. */
bool agents_receive(Agents *agents, Notice *notice);

/* The sender, or NULL if it is not live. The pointer holds until the next notice. */
Agent *agents_find(const Agents *agents, const Notice *notice);

/* Forgets those that ended without saying so. */
void agents_prune(Agents *agents);

bool agents_have_answered(const Agents *agents);
bool agents_include(const Agents *agents, const char *recorder);

/* Agents take it up within a flush. False if there is no room for more. */
bool agents_wish(Agents *agents, const SlowWish *wish);

#endif
