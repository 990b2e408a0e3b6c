/* What a recorder is, and what the recorders of one log share. recorders.c lists them. */
#ifndef PROWL_RECORD_RECORDER_H
#define PROWL_RECORD_RECORDER_H

#include "record/agents.h"
#include "record/journal.h"
#include "record/launch.h"
#include "record/naming/stacks.h"
#include "record/settings.h"
#include "util/clock.h"

typedef struct RecorderOps RecorderOps;
typedef struct RecordContext RecordContext;
typedef ARRAY(Launch *) LaunchList;

typedef struct {
    const RecorderOps *ops;
    RecordContext *context;
    void *state; /* its own; while this is NULL, it gets no more calls after `open` */
    Modes modes; /* that it can record here */
    int ticker;  /* if its row has a `tick`; ticker_set changes the pace */

    bool is_heard;    /* it has met a process; announcing an agent counts */
    bool is_busy;     /* it has yet to carry out an order, other than through an agent */
    bool is_expected; /* it started one of the programs, so logging waits to hear of it */
} Recorder;

struct RecordContext {
    const RecordSettings *settings;
    bool is_attaching;
    const char *log_path, *run_folder;
    Journal *journal;

    uint32_t rate; /* one for the whole log, so that samples add up; set once all are open */
    Error no_perf; /* why perf events do not sample, if they were wanted */
    Agents agents;
    Modules modules;
    Dictionary known_programs; /* for is_runtimes_program */
    Stacks *stacks;
    ARRAY(Recorder) recorders; /* one for each row */
    int poller;                /* over the agents' and the recorders' descriptors */
    LongestEvent agents_longest[EVENT_KINDS];
    size_t files_warned_of;
};

/* A process between one exec and the next. The pid is 0 if it has yet to start. */
typedef struct {
    pid_t pid;
    const char *program; /* the executable's path */
} ProcessImage;

/* How well a recorder would do. */
typedef enum { FIT_NONE, FIT_POOR, FIT_FAIR, FIT_GOOD, FIT_BEST } RecorderFit;

/* What a mapped file is to a recorder. */
typedef enum {
    FILE_FOREIGN,
    FILE_RUNTIME,     /* system code; what the process generates is in the recorder's language */
    FILE_AGENT,       /* prowl's own */
    FILE_GENERATED,   /* no ELF file: it is named as generated code is */
    FILE_PRECOMPILED, /* an ELF file, in which the runtime's own names count first */
} FileRole;

/* See leftovers.h. */
typedef struct {
    pid_t pid;
    int64_t noted_at; /* by CLOCK_REALTIME */
    Slice note;
} Leftover;

/* Any function but `open` may be NULL. */
struct RecorderOps {
    const char *name;
    const char *runtime; /* as users call it; NULL if it records any program */
    Modes modes, attach_modes;
    uint32_t default_rate;
    bool samples_events; /* --event and its kin */
    bool owns_waits;     /* of the processes that it samples, which others then leave alone */
    Language language;
    const char *silence; /* a warning, for a program that it started and never heard of */

    /* Starting a program. The best fit prepares it; with none, it is executed as it is. */
    RecorderFit (*recognise)(const Launch *launch);
    /* Makes it ready, or asks for a chore and is then called again. `scratch` is private. */
    bool (*prepare)(Launch *launch, const char *scratch, Chore *chore, Error *err);
    bool (*is_site)(const char *path); /* which takes no arguments */

    bool (*runs)(ProcessImage process); /* whether that is a process of its runtime */

    /* Recording. `modes` comes set to what the row and the user's wishes have in common. */
    bool (*open)(Recorder *recorder, Error *err);
    /* The same answer whenever it is asked: see owners.h. */
    RecorderFit (*fit)(const Recorder *recorder, ProcessImage process, Mode mode);
    /* Whether it is the runtime's executable, by its content. Ask through is_runtimes_program. */
    bool (*is_program)(const char *path);
    FileRole (*role_of)(const MappedFile *file);
    /* A process has mapped a file that is FILE_RUNTIME to this recorder. */
    void (*meet_runtime)(Recorder *recorder, const MappedFile *file);
    /* Any process has forked, and the child has all its code. */
    void (*meet_fork)(Recorder *recorder, pid_t parent, pid_t child);
    /* Adds to the environment of every profiled program, since any may start one of its own. */
    bool (*equip)(Recorder *recorder, Launch *launch, Error *err);
    /* A process that is held before its exec, or the one attached to. */
    bool (*follow)(Recorder *recorder, pid_t pid, Error *err);
    /* True if it reached a process. Agents get their orders without this. */
    bool (*order)(Recorder *recorder, Order order);
    /* Answers a NOTICE_REQUEST of its agent in that process, with agents_reply. */
    void (*answer)(Recorder *recorder, pid_t pid, const Notice *request);
    /* `work` is called at this interval, when that is readable, and when an agent has spoken. */
    int64_t tick;
    int (*descriptor)(const Recorder *recorder);
    void (*work)(Recorder *recorder);
    /* Logs what is left. All have finished before any frees its state. */
    void (*finish)(Recorder *recorder);
    void (*close)(Recorder *recorder);

    /* Undoes what a prowl that was killed has noted. */
    void (*clear_up)(const Leftover *leftover);
};

#endif
