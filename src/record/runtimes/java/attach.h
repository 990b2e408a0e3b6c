/* HotSpot's attach socket, which runs the commands of jcmd. Nothing here blocks. */
#ifndef PROWL_RECORD_RUNTIMES_JAVA_ATTACH_H
#define PROWL_RECORD_RUNTIMES_JAVA_ATTACH_H

#include <sys/types.h>

#include "util/error.h"
#include "util/text.h"

/* In its /tmp, each followed by the pid that it knows itself by. */
#define ATTACH_SOCKET ".java_pid"
#define ATTACH_SIGNAL_FILE ".attach_pid" /* says what the signal means */

/* A connection to this very process, or -1. */
int attach_connect(pid_t pid);

/* A JVM listens before it can run commands. */
bool attach_is_ready(pid_t pid);

/* Whether the JVM will take the signal as a request to listen, and not print its threads or end. */
bool attach_may_signal(pid_t pid);

/* Sends it, given a descriptor of the JVM's /tmp. If true, the caller removes the file there. */
bool attach_signal(pid_t pid, int folder);

bool attach_send(int connection, const char *command);

/* Adds what has come. True once that is all. */
bool attach_receive(int connection, Text *reply);

#endif
