#include "record/dotnet/agent/methods.h"

#include <strings.h>

#include "dotnet/names/roles.h"
#include "record/agent/control.h"
#include "record/dotnet/agent/gate.h"

typedef struct {
    TableKey module;
    bool is_chosen;
} JudgedModule;

typedef struct {
    TableKey function;
    Method *method;
} KnownMethod;

typedef struct {
    TableKey family;
    _Atomic int64_t *unstarted;
} KnownIterator;

/* Never held while the runtime is called, so its holder cannot be waiting for a collection. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static HashTable modules = { .entry_size = sizeof(JudgedModule) };
static HashTable methods = { .entry_size = sizeof(KnownMethod) };
static HashTable iterators = { .entry_size = sizeof(KnownIterator) };
static Pool pool;
static _Atomic(Method *) newest;

static Slice assembly_in(Slice path)
{
    Slice file = slice_basename(path);

    return slice_ends(file, ".dll") ? slice_head(file, file.length - strlen(".dll")) : file;
}

static bool chooses(Slice path)
{
    Slice own = assembly_in(path);

    for (Slice list = slice_of(agent_options.only); list.length;) {
        Slice name = assembly_in(take_until(&list, ','));

        if (name.length == own.length && strncasecmp(name.data, own.data, own.length) == 0)
            return true;
    }
    return !*agent_options.only && !slice_ends(path, DOTNET_EXIT_HOOK_FILE) &&
           owner_of_method(slice_of(""), path) == OWNER_USER;
}

static bool module_is_chosen(ModuleId module)
{
    TableKey key = { .first = module };
    MetadataName path = { "", 0 };

    pthread_mutex_lock(&lock);

    JudgedModule *known = table_lookup(&modules, key);
    bool is_chosen = known && known->is_chosen;

    pthread_mutex_unlock(&lock);
    if (known)
        return is_chosen;
    name_add_module(&path, module);
    is_chosen = chooses(slice_of(path.text));
    pthread_mutex_lock(&lock);
    if ((known = table_enter(&modules, key)))
        known->is_chosen = is_chosen;
    pthread_mutex_unlock(&lock);
    return is_chosen;
}

void methods_forget_module(ModuleId module)
{
    pthread_mutex_lock(&lock);

    JudgedModule *known = table_lookup(&modules, (TableKey){ .first = module });

    if (known)
        table_remove(&modules, known);
    pthread_mutex_unlock(&lock);
}

static bool find_chosen(FunctionId function, ModuleId *module, MetadataToken *token)
{
    ClassId class;

    return CALL(runtime, INFO_GET_FUNCTION_INFO,
                (FunctionId, ClassId *, ModuleId *, MetadataToken *), function, &class, module,
                token) >= 0 &&
           *module && module_is_chosen(*module);
}

bool method_is_chosen(FunctionId function)
{
    ModuleId module;
    MetadataToken token;

    return find_chosen(function, &module, &token);
}

static void offer(const Method *method)
{
    if (method->kind == METHOD_ORDINARY && slow_may_want(method->name))
        slow_offer((uintptr_t)method, method->name);
}

static _Atomic int64_t *unstarted_of(uint64_t family)
{
    static _Atomic int64_t shared;
    KnownIterator *known = table_enter(&iterators, (TableKey){ 1, family });

    if (known && !known->unstarted)
        known->unstarted = pool_take(&pool, sizeof *known->unstarted);
    return known && known->unstarted ? known->unstarted : &shared;
}

static Method *new_method(FunctionId function, MethodNature nature, const MetadataName *name)
{
    Method *method = pool_take(&pool, sizeof *method + name->length + 1);

    if (!method)
        return NULL;
    *method = (Method){ .kind = nature.kind, .id = function, .next = newest };
    if (nature.kind == METHOD_ITERATOR_STUB || nature.kind == METHOD_ITERATOR_BODY)
        method->unstarted = unstarted_of(nature.family);
    memcpy(method->name, name->text, name->length);
    newest = method;
    offer(method);
    return method;
}

Method *method_of(FunctionId function)
{
    ModuleId module;
    MetadataToken token;
    MetadataName name = { "", 0 };

    if (!find_chosen(function, &module, &token))
        return NULL;

    MethodNature nature = describe_method(module, token, &name);

    if (nature.kind == METHOD_SCAFFOLD)
        return NULL;
    pthread_mutex_lock(&lock);

    KnownMethod *known = table_enter(&methods, (TableKey){ function, module ^ token });

    if (known && !known->method)
        known->method = new_method(function, nature, &name);

    Method *method = known ? known->method : NULL;

    pthread_mutex_unlock(&lock);
    return method;
}

void methods_offer_all(void)
{
    for (const Method *method = newest; method; method = method->next)
        offer(method);
}
