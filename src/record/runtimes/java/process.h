/* One JVM, whose Flight Recorder runs for each period of logging. */
#ifndef PROWL_RECORD_RUNTIMES_JAVA_PROCESS_H
#define PROWL_RECORD_RUNTIMES_JAVA_PROCESS_H

#include "record/recorder.h"

typedef struct JavaProcess JavaProcess;

JavaProcess *java_process_new(const Recorder *recorder, pid_t pid);

/* Logs what is left, and stops a recording that still runs. */
void java_process_finish(JavaProcess *process);

/* Brings it a step nearer to logging into that period, or to none. False once it has gone. */
bool java_process_work(JavaProcess *process, uint16_t period);

/* Whether it has yet to get there. */
bool java_process_is_busy(const JavaProcess *process, uint16_t period);

pid_t java_process_id(const JavaProcess *process);

#endif
