/* The packets between a Run and its keeper, over a local socket. Private to the two. */
#ifndef PROWL_CONTROL_KEEPER_WIRE_H
#define PROWL_CONTROL_KEEPER_WIRE_H

#include "util/slice.h"

#define WIRE_SOCKET "keeper" /* in the run folder */

/* Raise the version with any change here or to RunStatus: a keeper may outlive an upgrade. */
enum { WIRE_VERSION = 3, WIRE_LONGEST_BODY = 128 << 10 };

typedef enum {
    WIRE_SESSION, /* first, both ways: the session's text; `number` is WIRE_VERSION */
    WIRE_REFUSAL, /* in its place: why the keeper will not serve */
    WIRE_STATUS,
    WIRE_NOTICE,
    WIRE_OUTPUT, /* `number` is the target */
    WIRE_KEYS,   /* the same */
    WIRE_RESIZE, /* a struct winsize */
    WIRE_ORDER,  /* `number` is its order_payload */
    WIRE_RESTART,
    WIRE_SLOW, /* a value of --slow */
} PacketKind;

typedef struct {
    PacketKind kind;
    uint32_t number;
    Slice body;
} Packet;

typedef struct {
    char bytes[WIRE_LONGEST_BODY];
} PacketBuffer;

typedef enum { WIRE_RECEIVED, WIRE_EMPTY, WIRE_CLOSED } Reception;

/* Waits for room only if the socket blocks. Never raises SIGPIPE. */
bool wire_send(int socket, Packet packet);

/* Never waits. The body lies in `buffer`. */
Reception wire_receive(int socket, PacketBuffer *buffer, Packet *packet);

/* These give -1, with errno, on failure. */
int wire_listen(const char *run_folder);
int wire_connect(const char *run_folder);

#endif
