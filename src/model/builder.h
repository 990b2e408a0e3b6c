/*
 * The one way to fill a profile. Equal things get equal ids.
 *
 * A builder that meets a limit or an overflow remembers the error, ignores further values and
 * hands out id 0, so readers need not check each call. The profile is valid between calls.
 */
#ifndef PROWL_MODEL_BUILDER_H
#define PROWL_MODEL_BUILDER_H

#include "model/profile.h"
#include "util/hash.h"

typedef struct Builder Builder;

/* Borrows the profile, which may already hold data. A limit of 0 is the default of budget.h. */
Builder *builder_new(Profile *profile, size_t memory_limit);

/* For a profile that is to be merged into the other builder's, and so shares its limit. */
Builder *builder_for_part(Profile *part, const Builder *whole);
void builder_free(Builder *builder);
Profile *builder_profile(const Builder *builder);

/* All that this thread takes now counts to the limit. End that with budget_switch(the result). */
Budget *builder_begin_file(Builder *builder, const char *name);

/* False once the builder has failed; `err` may be NULL. */
bool builder_ok(const Builder *builder, Error *err);

/* Ask before taking much at once: whether `bytes` more would fit. If not, the builder fails. */
bool builder_can_hold(Builder *builder, uint64_t bytes);

/* A repeated warning is kept once, and only the first twenty are kept at all. */
void builder_warn(Builder *builder, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* A warning that figures are lost, which makes the profile unfit for comparing. */
void builder_warn_of_damage(Builder *builder, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* Replaces an earlier ending, unless that was a crash. */
void builder_set_ending(Builder *builder, ProgramEnding ending);

/* Replaces an earlier fact with the same key. */
void builder_fact(Builder *builder, const char *key, Slice value);

StringId builder_string(Builder *builder, Slice text);
ModuleId builder_module(Builder *builder, Slice path);
void builder_set_build_id(Builder *builder, ModuleId module, Slice hex);
void builder_set_copy(Builder *builder, ModuleId module, Slice path);
TypeId builder_type(Builder *builder, Slice name, ModuleId module);

/*
 * Only `symbol` is needed. Functions are the same if symbol, module, file, column and (but in Mono)
 * line are.
 */
typedef struct {
    Slice symbol;
    ModuleId module;
    Slice file;
    uint32_t line;
    Language language;
    Owner owner; /* where the file itself tells */
    uint32_t column;
} FunctionInfo;

FunctionId builder_function(Builder *builder, FunctionInfo info);

/* For logs that tell a function's module late. Decides its owner anew. */
void builder_place_function(Builder *builder, FunctionId function, ModuleId module);

/* For logs that name a thing after they use it: a stand-in takes its values until then. */
void builder_redirect_frame(Builder *builder, FrameId stand_in, FunctionId function);
void builder_replace_types(Builder *builder, const Map *by_stand_in);

/* Gives all that was at some stacks to others, but for the births of objects in snapshots. */
void builder_replace_stacks(Builder *builder, const Map *by_stack);

/* Gives all that some threads did to others, and hides them. */
void builder_replace_threads(Builder *builder, const Map *by_thread);

FrameId builder_frame(Builder *builder, Frame frame);
StackId builder_stack(Builder *builder, StackId parent, FrameId frame);

/* builder_stack without the search, for a file that lists each stack once. */
StackId builder_new_stack(Builder *builder, StackId parent, FrameId frame);

/* A stack whose last frame has no line. */
StackId builder_call(Builder *builder, StackId parent, FunctionId function);

/* Always a new thread, since ids get reused. Its fields may be set later, through the profile. */
ThreadId builder_thread(Builder *builder, Thread thread);

/* Replaces what was known of the process with that pid and start. */
void builder_set_process(Builder *builder, ProcessLife process);

/* The metric of that name, made if it is new; NO_METRIC if there are too many. */
int builder_metric(Builder *builder, Slice name, Unit unit, MetricRole role);
int builder_standard_metric(Builder *builder, StandardMetric metric);

/* Rescales a metric's values, unless it has that many decimals already. */
void builder_raise_decimals(Builder *builder, int metric, uint8_t decimals);

/* Adds a self value. `where.time` is exact here; the builder finds its slice. */
void builder_add(Builder *builder, Sample where, int metric, int64_t value);

/* The same in two steps, for several values. The index holds until the next builder_sample. */
size_t builder_sample(Builder *builder, Sample where);
void builder_add_value(Builder *builder, size_t sample, int metric, int64_t value);
void builder_add_variance(Builder *builder, size_t sample, int metric, double variance,
                          EstimateScope scope);
void builder_add_durations(Builder *builder, size_t sample, const Durations *durations);

/* builder_sample for a file whose samples were merged already: one with a time is not searched. */
size_t builder_new_sample(Builder *builder, const Sample *where);

/* Adds the time from `where.time` to `end` as a self value, shared out among its slices. */
void builder_add_stretch(Builder *builder, Sample where, int metric, int64_t end);

/* Widens the profile's time range to hold `time`, and returns the end of that time's slice. */
int64_t builder_reach(Builder *builder, int64_t time);

/* For files that resolve time no finer than `width`. Slices only ever widen. */
void builder_set_resolution(Builder *builder, int64_t width);

/* For files with few samples in each slice: only their number then makes slices widen. */
void builder_allow_many_slices(Builder *builder);

/* Before any sample. Slices stay narrow in that stretch, of nanoseconds since the start. */
void builder_keep_detail(Builder *builder, int64_t from, int64_t to);

/* For files that tell their clock's rate last: multiplies every time, and the timed metric. */
void builder_scale_time(Builder *builder, double factor);

/* Periods count from 1. `end` is TIME_NONE while it lasts. One covers all that is said of it. */
void builder_join_period(Builder *builder, uint16_t number, Period period);

/* Calls shorter than the profile's `shortest_span` are dropped. */
void builder_add_span(Builder *builder, Span span);

/* Takes over the parts. Past the call's `most`, and past a limit for all, the shortest one goes. */
void builder_keep_call(Builder *builder, KeptCall call);

void builder_add_edge(Builder *builder, Edge edge, int metric, int64_t value);

/* A `count` of 0 means 1. Events need not come in order, and they merge when there are many. */
void builder_add_event(Builder *builder, Event event);

/* Adds to the row of the same type, stack and fate; negative figures take objects out again. */
void builder_add_lifetime(Builder *builder, Lifetime lifetime);

/* Collects a snapshot, whose objects may come in any order. */
typedef struct SnapshotDraft SnapshotDraft;

SnapshotDraft *draft_new(Builder *builder, int64_t time, uint16_t period);
void draft_set_baseline(SnapshotDraft *draft, bool baseline);
void draft_object(SnapshotDraft *draft, uint64_t address, HeapObject object);

/* From the object added last. */
void draft_reference(SnapshotDraft *draft, uint64_t target, StringId field);
void draft_root(SnapshotDraft *draft, uint64_t address, RootKind kind, StringId name);

/* Adds the snapshot to the profile unless it is empty. Both free the draft; the second accepts
 * NULL. */
void draft_commit(SnapshotDraft *draft);
void draft_abandon(SnapshotDraft *draft);

/* Forgets the samples that `doomed` picks. */
typedef bool SampleTest(const Sample *sample, const void *context);
void builder_drop_samples(Builder *builder, SampleTest *doomed, const void *context);

#endif
