/* Answers the agent's requests for plans, and tells the user what could not be counted. */
#ifndef PROWL_RECORD_PRELOAD_PATCH_PLANNER_H
#define PROWL_RECORD_PRELOAD_PATCH_PLANNER_H

#include "record/recorder.h"
#include "util/text.h"

/* All zeros is empty. */
typedef struct {
    size_t counted, left_out;
    Text reasons; /* a line for each that was left out */
} Planner;

/* Before the program starts: false if its calls cannot be counted. */
bool planner_admit(const Launch *launch, Error *err);

void planner_answer(Planner *planner, const Recorder *recorder, pid_t pid, const Notice *request);

/* Logs the list of functions that were left out, and frees it. */
void planner_finish(Planner *planner, Journal *journal);

#endif
