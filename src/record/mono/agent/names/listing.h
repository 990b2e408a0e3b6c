/* Writes record/mono/code_list.h. */
#ifndef PROWL_RECORD_MONO_AGENT_NAMES_LISTING_H
#define PROWL_RECORD_MONO_AGENT_NAMES_LISTING_H

void listing_install(void);

/* For the control thread: lists what has been compiled since, as it must before an unloading. */
void listing_write(void);

#endif
