/*
 * All that can be asked of a recording. A key, a signal, a timer and a trigger each make one of
 * these, and it takes the same path from there: to the supervisor, and on to the recorders.
 */
#ifndef PROWL_RECORD_ORDER_H
#define PROWL_RECORD_ORDER_H

#include <stdint.h>

typedef enum {
    /* These reach the recorders, with `value` filled in by the supervisor. */
    ORDER_ON,       /* log into period `value`, from 1; may repeat */
    ORDER_OFF,      /* `value` may be WITHOUT_SNAPSHOT */
    ORDER_SNAPSHOT, /* of the heap, logging or not */
    ORDER_FLUSH,    /* the recording is about to end */

    ORDER_KEEP_MODES, /* to an agent: other recorders own all but these; with none, leave */

    /* The supervisor turns these into the first ones, and sees to the programs. */
    ORDER_TOGGLE,
    ORDER_TRIGGER,   /* on, for the cause that the triggers give */
    ORDER_STOP,      /* flush, send the signal `value`, then SIGKILL; or detach */
    ORDER_TIME_UP,   /* the same, and the program's status is no longer the result */
    ORDER_INTERRUPT, /* Ctrl-C at a terminal that the program shares */
    ORDER_LEAVE,     /* logging off, and let the program outlive whoever watches it */
    ORDER_HANG_UP,   /* whoever watched it has gone */
} OrderKind;

enum { WITHOUT_SNAPSHOT = 1 };

typedef struct {
    OrderKind kind;
    uint32_t value; /* below 2^27 */
} Order;

#endif
