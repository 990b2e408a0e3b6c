/* Puts probes into the program's modules, as prowl plans it: now, and whenever one is loaded. */
#ifndef PROWL_RECORD_PRELOAD_AGENT_CALLS_PATCH_MODULES_H
#define PROWL_RECORD_PRELOAD_AGENT_CALLS_PATCH_MODULES_H

void patches_install(void);

#endif
