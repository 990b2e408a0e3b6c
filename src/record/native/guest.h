/*
 * Keeps the control thread out of the program's way. A second thread would otherwise take
 * descriptors that the program counts on, and make some calls fail or abort.
 */
#ifndef PROWL_RECORD_NATIVE_GUEST_H
#define PROWL_RECORD_NATIVE_GUEST_H

/* For the control thread, before it opens any file. */
void guest_arrive(void);

/* For the main thread, when it ends and leaves the process running. */
void guest_outlive_main(void);

#endif
