/* The address of a site that is being served on this machine. */
#ifndef PROWL_CONTROL_LAUNCH_ADDRESS_H
#define PROWL_CONTROL_LAUNCH_ADDRESS_H

#include <stdbool.h>
#include <stdint.h>

/* Whether a server has begun to take connections at this port of the loopback address. */
bool port_is_listening(uint16_t port);

/* Does nothing without a display. */
void open_browser(const char *address);

#endif
