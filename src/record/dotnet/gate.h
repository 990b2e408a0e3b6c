/* prowl's side of agent/gate.h. */
#ifndef PROWL_RECORD_DOTNET_GATE_H
#define PROWL_RECORD_DOTNET_GATE_H

#include "record/dotnet/agent/gate.h"
#include "record/launch.h"

typedef struct {
    int fd; /* closing it lets the process go on */
    pid_t pid;
    GateReason reason;
} Arrival;

typedef struct {
    int listener, epoll;
    ARRAY(int) silent; /* connections that have yet to say why they came */
} Gate;

/* Adds its descriptors to the epoll set. Close it whatever the result. */
bool gate_open(Gate *gate, const char *run_folder, int epoll, Error *err);
void gate_close(Gate *gate);

/* Has every .NET process that the program starts come to the gate. */
bool gate_equip(Launch *launch, Error *err);

/* False if nobody else has come. */
bool gate_next(Gate *gate, Arrival *arrival);

#endif
