/* The profiler that the runtime loads to count calls and objects: its entry point, and its life. */
#include "record/agent/adoption.h"
#include "record/agent/channel.h"
#include "record/agent/control.h"
#include "record/agent/endings.h"
#include "record/dotnet/agent/gate.h"
#include "record/dotnet/agent/hooks.h"
#include "record/dotnet/agent/objects.h"
#include "record/spool/agent/outbox.h"
#include "util/hash.h"

#define NO_INTERFACE ((Status)0x80004002)
#define CANCEL_QUIETLY ((Status)0x80131375)

/* Flushing for exceptions may take one part in so many of the time. */
enum { FLUSH_SHARE = 50 };

enum { CREATE_INSTANCE = 3, FACTORY_SLOTS = 5 };

/* Of ICorProfilerCallback4. */
enum {
    ON_INITIALIZE = 3,
    ON_SHUTDOWN = 4,
    ON_MODULE_LOADING = 13,
    ON_MODULE_UNLOADED = 16,
    ON_COMPILING = 23,
    ON_COMPILED = 24,
    ON_PRECOMPILED = 25,
    ON_INLINING = 28,
    ON_ALLOCATED = 50,
    ON_SEARCHING = 55,
    ON_UNWINDING = 62,
    ON_UNWOUND = 63,
    ON_CATCH = 66,
    CALLBACK_SLOTS = 89,
};

static AnyFunction *callback_slots[CALLBACK_SLOTS], *factory_slots[FACTORY_SLOTS];
static Interface callbacks = { callback_slots }, factory = { factory_slots };

static bool counts_objects(void)
{
    return (agent_options.modes & MODE_ALLOC) && agent_options.exact_callers;
}

static uint32_t define(uint32_t parent, FrameKey key)
{
    if (key.kind == KEY_FUNCTION)
        key.subject = ((const Method *)key.subject)->address;
    return tallies_define(parent, key);
}

static int on_open(bool has_own_descriptors)
{
    return outbox_open(DOTNET_RECORDER, has_own_descriptors, NULL);
}

/* The SDK's own processes inherit the environment too. */
static bool is_wanted(void)
{
    Region reply = channel_request(hash_mix((uint64_t)getpid(), (uint64_t)clock_now()), 0, "");
    bool wanted = reply.size && *(const char *)reply.data;

    region_free(&reply);
    return wanted;
}

/*
 * An exception that nothing catches ends the process with no notice. Whether this is one is not
 * known yet, so what has been counted is flushed, unless that has just been done for another.
 */
static Status on_searching(Interface *self)
{
    static _Atomic int64_t not_before;

    (void)self;
    if (current_period && clock_now() > not_before) {
        int64_t start = clock_now();

        not_before = start + SECOND;
        agent_flush();
        not_before = clock_now() + (clock_now() - start) * FLUSH_SHARE;
    }
    return 0;
}

static bool install(void)
{
    if (((agent_options.modes & MODE_CALLS) && !hooks_install()) ||
        (counts_objects() && !objects_install())) {
        agent_warn("This .NET refuses prowl's profiler, so nothing is counted.");
        return false;
    }
    endings_flush_before_interrupt();
    return true;
}

static Status on_initialize(Interface *self, Interface *offered)
{
    static const Guid info4 = {
        0x0d8fdcaa, 0x6257, 0x47bf, { 0xb1, 0xbf, 0x94, 0xda, 0xc8, 0x84, 0x66, 0xee }
    };
    static const AgentHooks hooks = {
        .recorder = DOTNET_RECORDER,
        .has_own_descriptors = true,
        .destination = OUTBOX_DESTINATION,
        .harvest = { define, tallies_write },
        .open = on_open,
        .flush = outbox_flush,
        .offer_functions = methods_offer_all,
        .close = outbox_close,
    };

    (void)self;
    if (CALL(offered, QUERY_INTERFACE, (const Guid *, Interface **), &info4, &runtime) < 0 ||
        !agent_configure() || !prepare_adoption((AdoptionHooks){ 0 }))
        return CANCEL_QUIETLY;
    if (agent_start(&hooks) && is_wanted() && install())
        return 0;
    agent_finish();
    return CANCEL_QUIETLY;
}

/* Environment.Exit and SIGTERM skip the runtime's own notice. */
__attribute__((destructor)) static void stop(void)
{
    agent_finish();
}

static Status on_shutdown(Interface *self)
{
    (void)self;
    stop();
    return 0;
}

static Status ignore(void)
{
    return 0;
}

/* The first field tells apart those that the runtime asks for. Later ones have more slots. */
static Status query(Interface *self, const Guid *wanted, Interface **found)
{
    static const uint32_t offered[] = { 0, 1, 0x176fbed1, 0x8a8cc829, 0x4fd2ed52, 0x7b63b2e3 };

    *found = NULL;
    for (size_t i = 0; i < sizeof offered / sizeof *offered; i++)
        if (wanted->first == offered[i])
            *found = self;
    return *found ? 0 : NO_INTERFACE;
}

static Status create_instance(Interface *self, void *outer, const Guid *wanted, Interface **made)
{
    (void)self, (void)outer;
    return query(&callbacks, wanted, made);
}

static void fill_slots(void)
{
    for (size_t i = 0; i < CALLBACK_SLOTS; i++)
        callback_slots[i] = factory_slots[i % FACTORY_SLOTS] = (AnyFunction *)ignore;
    callback_slots[QUERY_INTERFACE] = factory_slots[QUERY_INTERFACE] = (AnyFunction *)query;
    factory_slots[CREATE_INSTANCE] = (AnyFunction *)create_instance;
    callback_slots[ON_INITIALIZE] = (AnyFunction *)on_initialize;
    callback_slots[ON_SHUTDOWN] = (AnyFunction *)on_shutdown;
    callback_slots[ON_MODULE_LOADING] = (AnyFunction *)hooks_on_module;
    callback_slots[ON_MODULE_UNLOADED] = (AnyFunction *)objects_on_module_unloaded;
    callback_slots[ON_COMPILING] = (AnyFunction *)hooks_on_compiling;
    callback_slots[ON_COMPILED] = (AnyFunction *)hooks_on_compiled;
    callback_slots[ON_PRECOMPILED] = (AnyFunction *)hooks_on_precompiled;
    callback_slots[ON_INLINING] = (AnyFunction *)hooks_on_inlining;
    callback_slots[ON_ALLOCATED] = (AnyFunction *)objects_on_allocated;
    callback_slots[ON_SEARCHING] = (AnyFunction *)on_searching;
    callback_slots[ON_UNWINDING] = (AnyFunction *)hooks_on_unwinding;
    callback_slots[ON_UNWOUND] = (AnyFunction *)hooks_on_unwound;
    callback_slots[ON_CATCH] = (AnyFunction *)hooks_on_catch;
}

EXPORTED Status DllGetClassObject(const Guid *class, const Guid *wanted, Interface **found);

Status DllGetClassObject(const Guid *class, const Guid *wanted, Interface **found)
{
    (void)class;
    fill_slots();
    return query(&factory, wanted, found);
}
