#include "record/waits/site.h"

#include "symbols/runtime_code.h"
#include "symbols/unwind.h"

/* Libraries and runtimes build all of these on one system call, so only their names tell. */
static const struct {
    const char *part;
    ThreadActivity activity;
} telling_names[] = {
    { "pthread_mutex_", THREAD_IN_LOCK },
    { "pthread_rwlock_", THREAD_IN_LOCK },
    { "_contended", THREAD_IN_LOCK },
    { "monitor_enter", THREAD_IN_LOCK },
    { "Monitor:Enter", THREAD_IN_LOCK },
    { "Monitor_Enter", THREAD_IN_LOCK },
    { "Monitor:try_enter", THREAD_IN_LOCK },
    { "Monitor.Enter", THREAD_IN_LOCK },
    { "Monitor.TryEnter", THREAD_IN_LOCK },
    { "Monitor.ReliableEnter", THREAD_IN_LOCK },
    { "Threading.Lock.", THREAD_IN_LOCK },
    { "ReaderWriterLock", THREAD_IN_LOCK },
    { "Thread:Sleep", THREAD_IN_SLEEP },
    { "Thread.Sleep", THREAD_IN_SLEEP },
    { "pthread_join", THREAD_AWAITS_CHILD },
    { "pthread_clockjoin", THREAD_AWAITS_CHILD },
    { "Thread:Join", THREAD_AWAITS_CHILD },
    { "Thread.Join", THREAD_AWAITS_CHILD },
    { "Process:WaitForExit", THREAD_AWAITS_CHILD },
    { "Process.WaitForExit", THREAD_AWAITS_CHILD },
    { "System.Net.", THREAD_IN_IO },
    { "System.IO.", THREAD_IN_IO },
};

static bool is_users_file(const CodeModule *module, const char *symbol)
{
    Slice path = slice_of(module->path), name = slice_of(symbol);

    if (owner_of_place(&(Place){ .symbol = symbol }, OWNER_USER) == OWNER_SYSTEM ||
        slice_starts(name, "_ZN3std") || slice_starts(name, "_ZN4core"))
        return false;
    if (module->owner != OWNER_UNKNOWN)
        return module->owner == OWNER_USER;
    return slice_starts(path, "/") && !is_in_system_folder(path);
}

static ToldBody describe(Modules *modules, Location location, int64_t time)
{
    const CodeModule *module = location.module;

    if (module->namer) {
        uint32_t body = module->namer->find(module->namer->context, location.address, time);

        return body ? module->namer->describe(module->namer->context, body)
                    : (ToldBody){ slice_of(""), false };
    }
    if (module->kind == CODE_GENERATED) {
        const CodeBody *body = module_body(modules, location, time);

        return (ToldBody){ slice_of(body ? body->symbol : NULL), true };
    }

    const char *symbol = module_symbol(location);

    return (ToldBody){ slice_of(symbol), is_users_file(module, symbol) };
}

static bool takes_lock(Location location)
{
    const CodeNamer *namer = location.module->namer;

    return namer && namer->takes_lock && namer->takes_lock(namer->context, location.address);
}

/* The outermost telling name in the library call counts. */
static void read_frames(WaitSite *site, Modules *modules, int64_t time)
{
    bool is_vague = site->activity == THREAD_IN_OTHER_WAIT, is_in_job = false;

    for (size_t i = 0; i < site->trace.count; i++) {
        Location location = site->trace.items[i];
        ToldBody body = describe(modules, location, time);

        site->key = hash_mix(site->key, hash_mix(location.module->number, location.address));
        if (is_vague && !site->is_managed && body.is_users && takes_lock(location))
            site->activity = THREAD_IN_LOCK;
        site->is_managed |= location.module->kind == CODE_GENERATED;
        is_in_job |= site->user_frames > 0 && slice_contains(body.name, "ThreadPoolWorkQueue");
        site->user_frames += body.is_users;
        for (size_t row = 0; is_vague && !site->user_frames && row < LENGTH(telling_names); row++)
            if (slice_contains(body.name, telling_names[row].part))
                site->activity = telling_names[row].activity;
    }
    if (is_vague && site->activity != THREAD_IN_OTHER_WAIT)
        site->expectancy = site->activity == THREAD_IN_IO ? AWAITS_WORK_IF_MANY : AWAITS_NO_WORK;
    if (is_in_job)
        site->expectancy = AWAITS_NO_WORK;
}

void site_read(WaitSite *site, const Look *look, const AddressSpace *space, Modules *modules,
               ThreadMoment moment)
{
    Registers registers = { .unknown = ~(REGISTER_BIT(REGISTER_SP) | REGISTER_BIT(REGISTER_PC)) };

    registers.value[REGISTER_SP] = look->stack_pointer;
    registers.value[REGISTER_PC] = look->program_counter;
    *site = (WaitSite){ .trace = site->trace,
                        .activity = look->activity,
                        .expectancy = look->expectancy,
                        .holder = look->holder };
    site->trace.count = 0;

    Unwinding state = unwind_begin(space, modules, registers, look->stack);

    site->whole = look->stack.length > 0 && unwind(&state, &site->trace, NULL);
    site->whole |= splice_interpreted(modules, moment, &site->trace, site->whole);
    read_frames(site, modules, moment.time);
    site->key |= 1;
}

void site_copy(WaitSite *to, const WaitSite *from)
{
    Backtrace trace = to->trace;

    trace_copy(&trace, &from->trace);
    *to = *from;
    to->trace = trace;
}

void site_free(WaitSite *site)
{
    array_free(&site->trace);
    *site = (WaitSite){ 0 };
}
