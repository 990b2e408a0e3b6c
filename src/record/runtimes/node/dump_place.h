/* Where Node's agent puts the jitdump. */
#ifndef PROWL_RECORD_RUNTIMES_NODE_DUMP_PLACE_H
#define PROWL_RECORD_RUNTIMES_NODE_DUMP_PLACE_H

/* A folder, in which it outlasts a process that prowl is late to notice. Failing that, memory. */
#define ENV_NODE_DUMPS "PROWL_NODE_DUMPS"

/* With the pid that the process knows itself by. */
#define DUMP_NAME "jit-%d.dump"

#endif
