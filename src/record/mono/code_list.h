/*
 * The file in the run folder in which the agent lists the code that Mono has compiled, so that
 * prowl can read a waiting thread's stack from outside. A line is a time, after which the list is
 * whole for all that ran before; or these, between tabs, with numbers in decimal:
 *
 *     start, size, time, the first bytes in hex, symbol, module, file, line
 *
 * and then pairs of an offset and the line that begins there.
 */
#ifndef PROWL_RECORD_MONO_CODE_LIST_H
#define PROWL_RECORD_MONO_CODE_LIST_H

#define CODE_LIST_PATH "%s/mono-%d.code" /* the run folder, and the pid */

enum { PROLOGUE_BYTES = 48 };

#endif
