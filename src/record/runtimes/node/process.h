/* One Node process, whose compiled code it names for those who sample it. */
#ifndef PROWL_RECORD_RUNTIMES_NODE_PROCESS_H
#define PROWL_RECORD_RUNTIMES_NODE_PROCESS_H

#include "record/recorder.h"
#include "record/runtimes/node/dump.h"
#include "symbols/namer.h"

typedef struct {
    pid_t pid;
    uint64_t image; /* these three are the driver's */
    int64_t met_at, gone_at;

    const char *dump_folder;
    LogWriter *log;
    CodeModule *module;
    CodeNamer namer;
    NodeDump dump;
    PerfMap map; /* serves if there is no dump */
    int64_t read_at;
    ScriptCode code;
    Map logged; /* functions */
    Map places; /* by body and address: 1 + an index into `known_places` */
    ARRAY(ScriptPlace) known_places;
} NodeProcess;

NodeProcess *node_process_new(RecordContext *context, pid_t pid);
void node_process_free(NodeProcess *process);

/* Takes in what it has told of its code. False while it has neither a dump nor a map. */
bool node_process_read(NodeProcess *process);

#endif
