/* What recording leaves in a JVM and in its /tmp, and the undoing of it. */
#ifndef PROWL_RECORD_RUNTIMES_JAVA_TRACES_H
#define PROWL_RECORD_RUNTIMES_JAVA_TRACES_H

#include "record/recorder.h"

/* It has no pointers, since it serves as the note of leftovers.h. */
typedef struct {
    pid_t inner_pid, prowl;
    bool shares_tmp; /* with prowl, which can then reach it after the JVM has gone */
    bool has_signal_file, is_recording;
    bool owns_repository; /* prowl has asked for a recording, and nobody else has */
    char settings_file[64];
    char repository[PATH_MAX]; /* as the JVM names it, once that is known */
} JavaTraces;

/* In all these, `tmp` is a descriptor of the JVM's /tmp. */
JavaTraces java_traces_begin(pid_t pid, int tmp);

/* Whether Flight Recorder has made its folder there. */
bool java_traces_have_repository(const JavaTraces *traces, int tmp);

/* The caller frees it. */
char *java_traces_stop_command(const JavaTraces *traces);

/* Once the JVM has read the file, or never will. */
void java_traces_remove_signal_file(JavaTraces *traces, int tmp);
void java_traces_remove_settings(JavaTraces *traces, int tmp);

/* May wait a moment for a JVM that is alive. With one that is not, `pid` is 0. */
void java_traces_undo(JavaTraces *traces, pid_t pid, int tmp);

void java_traces_clear_up(const Leftover *leftover);

#endif
