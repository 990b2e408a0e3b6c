#include "record/context.h"

#include <errno.h>
#include <sys/epoll.h>
#include <unistd.h>

#include "record/owners.h"
#include "record/recorders.h"
#include "util/environment.h"
#include "util/process.h"
#include "util/ticker.h"

/* A configure script runs and removes hundreds of programs. */
enum { MOST_FILES_WARNED_OF = 5 };
enum { NOTICES_AT_ONCE = 4096, MOST_READY = 16 };

/* Over the recorders that have something to do, and have that function. */
/* NOLINTBEGIN(bugprone-macro-parentheses): it declares its first argument. */
#define EACH_RECORDER(recorder, context, function)                                       \
    for (Recorder *recorder = (context)->recorders.items;                                \
         recorder && recorder < (context)->recorders.items + (context)->recorders.count; \
         recorder++)                                                                     \
        if (recorder->state && recorder->ops->function)
/* NOLINTEND(bugprone-macro-parentheses) */

static bool watch(const RecordContext *context, int fd, Recorder *recorder, Error *err)
{
    struct epoll_event event = { .events = EPOLLIN, .data.ptr = recorder };

    return epoll_ctl(context->poller, EPOLL_CTL_ADD, fd, &event) == 0 ||
           fail_errno(err, "cannot wait for the recorders");
}

static bool open_recorder(Recorder *recorder, Error *err)
{
    const RecordContext *context = recorder->context;
    const RecorderOps *ops = recorder->ops;

    recorder->modes = settings_modes(context->settings) &
                      (context->is_attaching ? ops->attach_modes : ops->modes);
    if (!ops->open(recorder, err))
        return false;
    if (!recorder->state)
        return true;
    if (ops->descriptor && !watch(context, ops->descriptor(recorder), recorder, err))
        return false;
    if (!ops->tick)
        return true;
    recorder->ticker = ticker_open(ops->tick, err);
    return recorder->ticker >= 0 && watch(context, recorder->ticker, recorder, err);
}

static bool open_recorders(RecordContext *context, Error *err)
{
    for (size_t i = 0; i < context->recorders.count; i++)
        if (!open_recorder(&context->recorders.items[i], err))
            return false;
    return true;
}

/* NULL if nothing will sample it. */
static const RecorderOps *sampler_of(const RecordContext *context, const Launch *launch)
{
    const RecorderOps *runtime = launch->runtime;
    const Recorder *owner = owner_of(context, (ProcessImage){ 0, launch->executable }, MODE_SAMPLE);

    /* A runtime may be started through a script, which would seem to be any program. */
    if (runtime && runtime->default_rate && (runtime->modes & MODE_SAMPLE))
        return runtime;
    return owner ? owner->ops : NULL;
}

static void explain_lack_of_events(const RecorderOps *sampler, Error *why)
{
    fail(why, "--event, --every and --counter are for native programs; %s is sampled on time alone",
         sampler->runtime ? sampler->runtime : "this one");
}

static bool agree_on_sampling(RecordContext *context, const LaunchList *launches, Error *err)
{
    bool lacks_events = launches->count && settings_ask_for_events(context->settings);

    for (size_t i = 0; i < launches->count; i++) {
        const RecorderOps *sampler = sampler_of(context, launches->items[i]);

        context->rate = MAX(context->rate, sampler ? sampler->default_rate : 0);
        lacks_events &= sampler && !sampler->samples_events;
        if (lacks_events)
            explain_lack_of_events(sampler, err);
    }
    if (context->settings->rate)
        context->rate = context->settings->rate;
    return !lacks_events;
}

bool context_keep_slow(RecordContext *context, const char *wish, Error *err)
{
    SlowWish parsed;

    return slow_parse(wish, &parsed, err) &&
           (agents_wish(&context->agents, &parsed) ||
            fail(err, "slow calls can be kept under at most %d names", MOST_SLOW_NAMES));
}

static void warn_of_unmet_wishes(RecordContext *context)
{
    const OrderBoard *board = context->agents.board;

    for (uint32_t i = 0; board && i < board->wish_count; i++)
        if (!(context->agents.wishes_met >> i & 1) && !board->wishes[i].serves_requests)
            journal_warn(
                context->journal,
                "no call of a function named '%s' is kept. --view stats lists the names; a "
                "native one must be in its file's symbols, and one on .NET may not be async",
                board->wishes[i].name);
}

bool context_open(RecordContext *context, const LaunchList *launches, Error *err)
{
    for (const RecorderOps *const *row = recorder_table; *row; row++)
        array_push(&context->recorders,
                   (Recorder){ .ops = *row, .context = context, .ticker = -1 });
    if (context->settings->wall_clock && (settings_modes(context->settings) & MODE_SAMPLE))
        log_standard_metric(context->journal->log, METRIC_WALL, true);
    context->stacks = stacks_new(&context->modules, context->journal->log);
    context->poller = epoll_create1(EPOLL_CLOEXEC);
    for (size_t i = 0; i < context->settings->slow.count; i++)
        if (!context_keep_slow(context, context->settings->slow.items[i], err))
            return false;
    return watch(context, context->agents.notices, NULL, err) && open_recorders(context, err) &&
           agree_on_sampling(context, launches, err);
}

static void warn_of_missing_files(RecordContext *context)
{
    const Modules *modules = &context->modules;

    while (context->files_warned_of < MIN(modules->not_found.count, MOST_FILES_WARNED_OF))
        journal_warn(context->journal,
                     "%s was removed or replaced while it ran, or cannot be read, so its "
                     "functions have no names",
                     modules->not_found.items[context->files_warned_of++]);
}

void context_close(RecordContext *context)
{
    if (!context->stacks)
        return;

    /* A runtime's recorder names the code in the samples that the earlier rows hold back. */
    for (size_t i = context->recorders.count; i-- > 0;) {
        Recorder *recorder = &context->recorders.items[i];

        if (recorder->state && recorder->ops->finish)
            recorder->ops->finish(recorder);
    }
    EACH_RECORDER (recorder, context, close)
        recorder->ops->close(recorder);
    EACH_RECORDER (recorder, context, tick) {
        if (recorder->ticker >= 0)
            close(recorder->ticker);
    }
    warn_of_missing_files(context);
    warn_of_unmet_wishes(context);
    array_free(&context->recorders);
    stacks_free(context->stacks);
    context->stacks = NULL;
    modules_free(&context->modules);
    dictionary_free(&context->known_programs);
    close(context->poller);
}

static void set_agent_options(const RecordContext *context, Launch *launch)
{
    const RecordSettings *settings = context->settings;
    StringList *environment = &launch->environment;
    uint32_t requests = launch->address ? 1U << EVENT_REQUEST : 0;

    environment_set(environment, ENV_LOG, context->log_path);
    environment_set(environment, ENV_CHANNEL, context->agents.channel);
    environment_set(environment, ENV_ONLY, "");
    for (size_t i = 0; i < settings->only.count; i++)
        environment_append(environment, ENV_ONLY, ",", settings->only.items[i]);
    environment_set_number(environment, ENV_MODES, settings_modes(settings));
    environment_set_number(environment, ENV_TRACE, settings->trace | requests);
    environment_set_number(environment, ENV_RATE, context->rate);
    environment_set_number(environment, ENV_ALLOC_EVERY, settings->alloc_every);
    environment_set_number(environment, ENV_KEEP_ARGUMENTS, settings->keep_arguments);
    environment_set_number(environment, ENV_EXACT_CALLERS, settings->exact_callers);
}

bool context_equip(RecordContext *context, Launch *launch, Error *err)
{
    set_agent_options(context, launch);
    EACH_RECORDER (recorder, context, equip) {
        recorder->is_expected |= recorder->ops == launch->runtime;
        if (!recorder->ops->equip(recorder, launch, err))
            return false;
    }
    return true;
}

/* Nothing can be added to a process that runs already, so each mode needs its owner now. */
static bool admit_attached(RecordContext *context, pid_t pid, Error *err)
{
    char *program = process_program(pid);
    Modes modes = settings_modes(context->settings);
    bool admitted = true;

    context->rate = context->settings->rate;
    for (size_t i = 0; admitted && mode_name(i); i++) {
        Mode mode = (Mode)(1 << i);
        const Recorder *owner = owner_of(context, (ProcessImage){ pid, program }, mode);

        if (owner && mode == MODE_SAMPLE && !context->rate)
            context->rate = owner->ops->default_rate;
        if (owner || !(modes & mode))
            continue;
        admitted = mode == MODE_SAMPLE
                       ? fail(err, "%s", context->no_perf.message)
                       : fail(err,
                              "the mode %s cannot be added to process %d while it runs; start "
                              "it with prowl run",
                              mode_name(i), pid);
    }
    free(program);
    return admitted;
}

bool context_follow(RecordContext *context, pid_t pid, Error *err)
{
    if (context->is_attaching && !admit_attached(context, pid, err))
        return false;
    EACH_RECORDER (recorder, context, follow) {
        if (!recorder->ops->follow(recorder, pid, err))
            return false;
    }
    return true;
}

/* Last row first, as at the close. True if it reached a process. */
static bool order_recorders(RecordContext *context, Order order)
{
    bool reached = false;

    for (size_t i = context->recorders.count; i-- > 0;) {
        Recorder *recorder = &context->recorders.items[i];

        if (recorder->state && recorder->ops->order)
            reached |= recorder->ops->order(recorder, order);
    }
    return reached;
}

void context_order(RecordContext *context, Order order)
{
    agents_order(&context->agents, order);
    order_recorders(context, order);
}

void context_hold(RecordContext *context, int64_t span)
{
    log_hold(context->journal->log, span);
    context->agents.board->held_span = span;
    context->agents.board->period_start = 0;
}

void context_release(RecordContext *context, int64_t since)
{
    log_release(context->journal->log, since);
    context->agents.board->period_start = since;
}

void context_watch_events(RecordContext *context, EventKind kind, int64_t limit)
{
    _Atomic int64_t *least = &context->agents.board->event_limits[kind];

    *least = *least ? MIN(*least, limit) : limit;
}

LongestEvent context_take_longest(RecordContext *context, EventKind kind)
{
    LongestEvent own = log_take_longest(context->journal->log, kind);
    LongestEvent told = context->agents_longest[kind];

    context->agents_longest[kind] = (LongestEvent){ 0 };
    return own.duration > told.duration ? own : told;
}

bool context_snapshot(RecordContext *context, uint32_t number)
{
    Order order = { ORDER_SNAPSHOT, number };
    bool has_agent = false;

    EACH_RECORDER (recorder, context, modes & MODE_HEAP)
        has_agent |= agents_include(&context->agents, recorder->ops->name);
    if (has_agent)
        agents_order(&context->agents, order);
    return order_recorders(context, order) || has_agent;
}

bool context_has_answered(const RecordContext *context)
{
    for (size_t i = 0; i < context->recorders.count; i++)
        if (context->recorders.items[i].is_busy)
            return false;
    return agents_have_answered(&context->agents);
}

static void welcome(Recorder *recorder, Agent *agent)
{
    RecordContext *context = recorder->context;
    char *program = process_program(agent->pid);
    Modes owned = owned_modes(recorder, (ProcessImage){ agent->pid, program });
    Error no_events;

    /* One that has gone already, or cannot be looked at, goes on as it is. */
    if (*program && owned != recorder->modes)
        agents_order_one(&context->agents, agent, (Order){ ORDER_KEEP_MODES, owned });
    if ((owned & MODE_SAMPLE) && settings_ask_for_events(context->settings)) {
        explain_lack_of_events(recorder->ops, &no_events);
        journal_warn(context->journal, "%s", no_events.message);
    }
    free(program);
}

/* False if the last agent has failed, for a reason that others would share. */
static bool take_notice(RecordContext *context, const Notice *notice)
{
    Agent *agent = agents_find(&context->agents, notice);

    EACH_RECORDER (recorder, context, name) {
        if (strcmp(recorder->ops->name, notice->recorder) != 0)
            continue;
        recorder->is_heard = true;
        if (agent && notice->kind == NOTICE_ANNOUNCE)
            welcome(recorder, agent);
        if (notice->kind == NOTICE_REQUEST && recorder->ops->answer)
            recorder->ops->answer(recorder, agent ? agent->pid : 0, notice);
    }
    if (notice->kind == NOTICE_EVENT && notice->value < EVENT_KINDS &&
        notice->duration > context->agents_longest[notice->value].duration)
        context->agents_longest[notice->value] = (LongestEvent){ notice->time, notice->duration };
    if (notice->kind == NOTICE_WARNING || notice->kind == NOTICE_FAILED)
        journal_warn(context->journal, "%s", notice->text);
    return notice->kind != NOTICE_FAILED || notice->value == EACCES ||
           context->agents.live.count > 0;
}

int context_descriptor(const RecordContext *context)
{
    return context->stacks ? context->poller : -1;
}

static bool is_among(const Recorder *recorder, const struct epoll_event *ready, int count)
{
    for (int i = 0; i < count; i++)
        if (ready[i].data.ptr == recorder)
            return true;
    return false;
}

bool context_work(RecordContext *context)
{
    struct epoll_event ready[MOST_READY];
    int count = epoll_wait(context_descriptor(context), ready, MOST_READY, 0), heard = 0;
    bool can_write = true;

    for (Notice notice; heard < NOTICES_AT_ONCE && agents_receive(&context->agents, &notice);
         heard++)
        can_write &= take_notice(context, &notice);

    /* What an agent has passed to its recorder must be in the log before its answer counts. */
    EACH_RECORDER (recorder, context, work) {
        if (!heard && !is_among(recorder, ready, count))
            continue;
        if (recorder->ticker >= 0)
            ticker_take(recorder->ticker);
        recorder->ops->work(recorder);
    }
    warn_of_missing_files(context);
    return can_write;
}

bool context_is_heard(const RecordContext *context)
{
    bool any = false;

    for (size_t i = 0; i < context->recorders.count; i++) {
        const Recorder *recorder = &context->recorders.items[i];

        if (recorder->is_expected && !recorder->is_heard)
            return false;
        any |= recorder->is_heard;
    }
    return any;
}

static void warn_of_unserved(RecordContext *context, size_t index)
{
    Text runtimes = { 0 };

    for (const RecorderOps *const *row = recorder_table; *row; row++)
        if ((*row)->runtime && ((*row)->modes >> index & 1))
            text_format(&runtimes, "%s%s", runtimes.count ? " or " : "", (*row)->runtime);
    journal_warn(context->journal, "the mode %s needs a %s program, and none was recorded",
                 mode_name(index), text_string(&runtimes));
    array_free(&runtimes);
}

void context_explain_silence(RecordContext *context)
{
    Modes unserved = settings_modes(context->settings);
    bool has_runtime = context->recorders.count == 0;

    for (size_t i = 0; i < context->recorders.count; i++) {
        const Recorder *recorder = &context->recorders.items[i];

        if (recorder->is_expected && !recorder->is_heard && recorder->ops->silence)
            journal_warn(context->journal, "%s", recorder->ops->silence);
        if (recorder->is_expected || recorder->is_heard || !recorder->ops->runtime)
            unserved &= ~recorder->ops->modes;
        has_runtime |= recorder->ops->runtime && (recorder->is_expected || recorder->is_heard);
    }
    /* Only now is it known that the program has started none. */
    if (context->settings->trace && !has_runtime)
        journal_warn(context->journal,
                     "--trace needs a .NET or Mono program, and none was recorded");
    for (size_t i = 0; context->recorders.count && mode_name(i); i++)
        if (unserved >> i & 1)
            warn_of_unserved(context, i);
}
