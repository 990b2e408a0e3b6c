/* How much memory this process may have. */
#ifndef PROWL_UTIL_ALLOWANCE_H
#define PROWL_UTIL_ALLOWANCE_H

#include <stdint.h>

/* The machine's, unless `ulimit -v` or a control group, such as a container's, allows less. */
uint64_t memory_allowance(void);

#endif
