#include "record/mono/agent/names/names.h"

#include <mono/metadata/debug-helpers.h>
#include <mono/metadata/mono-debug.h>

#include "record/agent/calls/slow_names.h"
#include "record/mono/agent/names/native_names.h"
#include "util/hash.h"

static HashTable modules = NAME_TABLE, functions = NAME_TABLE, types = NAME_TABLE;
static HashTable lines = NAME_TABLE, stacks = NAME_TABLE, stand_ins = NAME_TABLE;

void names_forget(void)
{
    table_empty(&modules);
    table_empty(&functions);
    table_empty(&types);
    table_empty(&lines);
}

char *method_name(MonoMethod *method)
{
    return mono_method_full_name(method, true);
}

bool names_offer(MonoMethod *method)
{
    if (!slow_wish_count() || !slow_may_want(mono_method_get_name(method)))
        return false;

    char *name = method_name(method);
    bool taken = slow_offer((uintptr_t)method, name);

    mono_free(name);
    return taken;
}

void names_offer_all(void)
{
    for (size_t slot = 0; slot < functions.capacity; slot++) {
        const Name *function = table_slot(&functions, slot);

        if (function)
            names_offer((MonoMethod *)(uintptr_t)function->key.first);
    }
}

char *class_name(MonoClass *class)
{
    return mono_type_get_name(mono_class_get_type(class));
}

/* ASP.NET names what it compiles at random, which would keep two runs from being compared. */
static const char *steady_name(const char *assembly)
{
    static const char *const stems[][2] = {
        { "App_Web_", "App_Web.dll" },
        { "App_Code.", "App_Code.dll" },
        { "App_global.asax_", "App_global.asax.dll" },
    };

    for (size_t i = 0; i < sizeof stems / sizeof *stems; i++)
        if (slice_starts(slice_of(assembly), stems[i][0]))
            return stems[i][1];
    return NULL;
}

/* An assembly that was built in memory has only a name. */
const char *module_name(MonoClass *class)
{
    MonoImage *image = mono_class_get_image(class);
    const char *path = mono_image_get_filename(image);
    bool is_file = path && path[0] == '/' && !strstr(path, "/data-0x");
    const char *assembly = mono_image_get_name(image), *steady = steady_name(assembly);

    return steady ? steady : is_file ? path : assembly;
}

static LogId module_of(MonoClass *class)
{
    Name *name =
        remembered(&modules, (TableKey){ .first = (uintptr_t)mono_class_get_image(class) });

    if (!name->id)
        name->id = log_module(stream, slice_of(module_name(class)), slice_of(""));
    return name->id;
}

LogId names_type(MonoClass *class)
{
    Name *name = remembered(&types, (TableKey){ .first = (uintptr_t) class });

    if (!name->id) {
        char *text = class_name(class);

        name->id = log_type(stream, slice_of(text), module_of(class));
        mono_free(text);
    }
    return name->id;
}

static Name function_of(MonoMethod *method)
{
    Name *name = remembered(&functions, (TableKey){ .first = (uintptr_t)method });

    if (name->id)
        return *name;

    MonoDebugMethodInfo *symbols = mono_debug_lookup_method(method);
    MonoDebugSourceLocation *start = symbols ? mono_debug_method_lookup_location(symbols, 0) : NULL;
    char *text = method_name(method);
    slow_offer((uintptr_t)method, text);
    name->has_lines = symbols != NULL;
    name->id = log_function(stream, (LogFunction){
                                        .symbol = slice_of(text),
                                        .module = module_of(mono_method_get_class(method)),
                                        .file = slice_of(start ? start->source_file : NULL),
                                        .line = start ? start->row : 0,
                                        .language = LANGUAGE_MONO,
                                    });
    mono_free(text);
    mono_debug_free_source_location(start);
    return *name;
}

static uint32_t line_of(FrameKey place)
{
    Name *line =
        remembered(&lines, (TableKey){ place.subject, pack_pair(place.scope, place.offset) });
    MonoDomain *domain = line->id ? NULL : mono_domain_get_by_id(place.scope);

    if (domain) {
        MonoDebugSourceLocation *location =
            mono_debug_lookup_source_location((MonoMethod *)place.subject, place.offset, domain);

        line->id = location ? location->row : 0;
        mono_debug_free_source_location(location);
    }
    return line->id;
}

/* A frame that is no function; `text` is a literal. */
static LogId stand_in(const char *text)
{
    Name *name = remembered(&stand_ins, (TableKey){ .first = (uintptr_t)text });

    if (!name->id)
        name->id = log_function(stream, (LogFunction){ .symbol = slice_of(text),
                                                       .language = LANGUAGE_MONO,
                                                       .owner = OWNER_SYSTEM });
    return name->id;
}

static LogId precompiled_function(FrameKey key)
{
    MonoDomain *domain = mono_domain_get_by_id(key.scope);
    MonoJitInfo *code =
        mono_jit_info_table_find(domain ? domain : mono_get_root_domain(), (void *)key.subject);

    return code ? function_of(mono_jit_info_get_method(code)).id : stand_in("[unknown]");
}

static LogFrame place_frame(FrameKey place)
{
    Name function = function_of((MonoMethod *)place.subject);

    return (LogFrame){ .function = function.id, .line = function.has_lines ? line_of(place) : 0 };
}

static LogFrame frame_of(FrameKey key)
{
    static const char *const activities[] = {
        [ACTIVITY_RUNTIME] = "[runtime]",
        [ACTIVITY_GC] = "[garbage collector]",
        [ACTIVITY_JIT] = "[JIT compiler]",
        [ACTIVITY_PROFILER] = "[profiler]",
    };

    switch (key.kind) {
    case KEY_FUNCTION:
        return (LogFrame){ .function = function_of((MonoMethod *)key.subject).id };
    case KEY_PLACE:
        return place_frame(key);
    case KEY_PRECOMPILED:
        return (LogFrame){ .function = precompiled_function(key) };
    case KEY_ADDRESS:
        return (LogFrame){ .function = native_function(key.subject) };
    case KEY_ACTIVITY:
        return (LogFrame){ .function = stand_in(activities[key.subject]) };
    default:
        return (LogFrame){ .function = stand_in("[too many stacks]") };
    }
}

/* Many nodes come to the same stack: those of other threads, and other offsets in one line. */
LogId names_define(LogId parent, FrameKey key)
{
    if (key.kind == KEY_LABEL)
        return names_type((MonoClass *)key.subject);

    LogFrame frame = frame_of(key);
    Name *stack = remembered(&stacks, (TableKey){ pack_pair(frame.function, frame.line), parent });
    if (!stack->id)
        stack->id = log_stack(stream, parent, frame);
    return stack->id;
}
