/*
 * The part of recording native programs that runs outside them, in the supervisor.
 *
 * It samples with perf events, and it gives names to the addresses that the preloaded recorder
 * collects. Both end up in the log. Nothing here waits for a process or signals one.
 */
#ifndef PROWL_RECORD_PERF_NATIVE_H
#define PROWL_RECORD_PERF_NATIVE_H

#include <stdint.h>
#include <sys/types.h>

#include "util/error.h"
#include "util/memory.h"

typedef struct NativeRecording NativeRecording;

enum { NATIVE_DEFAULT_RATE = 1000 };

/* Zero or NULL is the default. Only read during native_new. */
typedef struct {
    const char *log_path; /* exists already; chunks are appended */
    const char *run_folder;
    bool sample, calls, alloc;
    bool wall_clock;     /* sample waiting threads too, which takes the preloaded timer */
    bool attaching;      /* nothing can be preloaded, so there is no fallback for perf events */
    const char *event;   /* --event */
    uint64_t every;      /* --every */
    uint32_t rate;       /* --rate */
    StringList counters; /* --counter */
} NativeOptions;

/*
 * Fails, saying why, if an event that was asked for cannot be had. Only the default event falls
 * back to the preloaded timer, and that leaves a notice.
 */
NativeRecording *native_new(const NativeOptions *options, Error *err);

/* Once the programs have ended, or to detach: logs what is left, and may leave last notices. */
void native_stop(NativeRecording *recording);

/* Stops if need be, and frees. Accepts NULL. */
void native_finish(NativeRecording *recording);

/*
 * Adds the NAME=VALUE settings that the preloaded recorder needs besides those that all recorders
 * read. False if it has nothing to do, and should be left out of LD_PRELOAD.
 */
bool native_environment(const NativeRecording *recording, StringList *settings);

/*
 * Samples a process and every thread and process that it starts. Unless attaching, it must be held
 * between fork and exec until this returns.
 */
bool native_follow(NativeRecording *recording, pid_t pid, Error *err);

/* Periods count from 1, and 0 turns logging off, which is how a recording starts. */
void native_set_period(NativeRecording *recording, uint32_t period);

/* The Mono recorder has announced itself in this process: leave it out until it execs. */
void native_ignore(NativeRecording *recording, pid_t pid);

/* Call native_work whenever this descriptor is readable. It has its own timer. */
int native_descriptor(const NativeRecording *recording);
void native_work(NativeRecording *recording);

/* The next thing to tell the user, or NULL. The caller frees it. The log holds it as well. */
char *native_take_notice(NativeRecording *recording);

#endif
