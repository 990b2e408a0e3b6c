/* What prowl refuses outright, so that a damaged or hostile file cannot exhaust the machine. */
#ifndef PROWL_UTIL_LIMITS_H
#define PROWL_UTIL_LIMITS_H

enum {
    LIMIT_STACK_FRAMES = 100000,
    LIMIT_NAME_BYTES = 1 << 20,
    LIMIT_LINE_BYTES = 64 << 20,
    LIMIT_JSON_DEPTH = 10000,
};

#endif
