/*
 * Who records what. Each mode of each process has one owner: the recorder that fits it best, or of
 * equals the first in the table. A recorder logs only what it owns, and an agent is told to give
 * up the rest.
 *
 * The answer follows from the program, so nobody has to wait for another's word.
 */
#ifndef PROWL_RECORD_OWNERS_H
#define PROWL_RECORD_OWNERS_H

#include "record/recorder.h"

/* NULL if no recorder can. */
const Recorder *owner_of(const RecordContext *context, ProcessImage process, Mode mode);

Modes owned_modes(const Recorder *recorder, ProcessImage process);

/* The recorder's `is_program`, asked once for each file, since a build runs the same few often. */
bool is_runtimes_program(const Recorder *recorder, ProcessImage process);

#endif
