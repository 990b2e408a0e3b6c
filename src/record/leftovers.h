/*
 * What a recorder has set going in a process, or put beside it, would outlast a prowl that is
 * killed. So it keeps a note in the run folder, by which the next prowl clears up.
 */
#ifndef PROWL_RECORD_LEFTOVERS_H
#define PROWL_RECORD_LEFTOVERS_H

#include "record/recorder.h"

/* Takes the place of the recorder's last note on that process. An empty one withdraws it. */
void leftovers_note(const Recorder *recorder, pid_t pid, Slice note);

/* For a folder whose prowl has gone. Hands each of that recorder's notes to its `clear_up`. */
void leftovers_clear_up(const RecorderOps *ops, const char *run_folder);

/* Whether that process or thread lives, and is older than the note: ids come round again. */
bool predates_leftover(pid_t id, const Leftover *leftover);

#endif
