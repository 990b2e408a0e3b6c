/* What Node's agent and its recorder agree on: how to know Node, and where the jitdump goes. */
#ifndef PROWL_RECORD_RUNTIMES_NODE_AGREED_H
#define PROWL_RECORD_RUNTIMES_NODE_AGREED_H

/* A folder, in which it outlasts a process that prowl is late to notice. Failing that, memory. */
#define ENV_NODE_DUMPS "PROWL_NODE_DUMPS"

/* With the pid that the process knows itself by. */
#define DUMP_NAME "jit-%d.dump"

/* node::Start(int, char **), which the program exports, or imports from libnode. */
#define START_NODE "_ZN4node5StartEiPPc"

#endif
