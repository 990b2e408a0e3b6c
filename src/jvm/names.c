#include "jvm/names.h"

/* The JVM's own limit is 2048 frames, and 65535 bytes for a name. */
enum { MOST_FRAMES = 4096, MOST_NAME_BYTES = 4096 };
enum { USERS_STACK, USERS_FUNCTION };

void java_names_end_chunk(JavaNames *names)
{
    map_free(&names->stacks);
    map_free(&names->methods);
}

void java_names_free(JavaNames *names)
{
    java_names_end_chunk(names);
    dictionary_free(&names->functions);
    dictionary_free(&names->types);
    dictionary_free(&names->children);
    map_free(&names->users);
    array_free(&names->name);
    array_free(&names->file);
}

bool java_stack_is_users(const JavaNames *names, LogId stack)
{
    return map_get(&names->users, pack_pair(USERS_STACK, stack));
}

static LogId child(JavaNames *names, LogId parent, LogId function, uint32_t line)
{
    const uint32_t key[] = { parent, function, line };
    uint32_t *stack = dictionary_at(&names->children, (Slice){ (const char *)key, sizeof key });

    if (*stack != 0)
        return *stack;
    *stack = log_stack(names->log, parent, (LogFrame){ .function = function, .line = line });
    if (java_stack_is_users(names, parent) ||
        map_get(&names->users, pack_pair(USERS_FUNCTION, function)))
        map_put(&names->users, pack_pair(USERS_STACK, *stack), true);
    return *stack;
}

static LogId function_id(JavaNames *names, LogFunction function)
{
    uint32_t *id = dictionary_at(&names->functions, function.symbol);

    function.language = LANGUAGE_JAVA;
    if (!*id)
        *id = log_function(names->log, function);
    if (function.owner == OWNER_USER)
        map_put(&names->users, pack_pair(USERS_FUNCTION, *id), true);
    return *id;
}

LogId java_placeholder(JavaNames *names, LogId parent, const char *name, Owner owner)
{
    LogId function = function_id(names, (LogFunction){ .symbol = slice_of(name), .owner = owner });

    return child(names, parent, function, 0);
}

static Slice class_name(JfrChunk *chunk, JfrValue class, Text *text)
{
    text->count = 0;
    jfr_add_text(chunk, class, "name", text);
    text->count = MIN(text->count, MOST_NAME_BYTES);
    return text_slice(text);
}

static void add_dotted(Text *text, Slice name)
{
    for (size_t i = 0; i < name.length; i++)
        array_push(text, name.data[i] == '/' ? '.' : name.data[i]);
}

static bool is_in_library(Slice class)
{
    static const char *const packages[] = { "java/",    "javax/",  "jdk/",  "sun/",
                                            "com/sun/", "kotlin/", "scala/" };

    for (size_t i = 0; i < LENGTH(packages); i++)
        if (slice_starts(class, packages[i]))
            return true;
    return false;
}

/* A recording names no files; by custom each is named for its outermost class. */
static LogId define_method(JavaNames *names, JfrChunk *chunk, JfrValue method)
{
    Slice class = class_name(chunk, jfr_field(chunk, method, "type"), &names->file);
    LogFunction function = { .owner = jfr_number(chunk, method, "hidden") ? OWNER_PLUMBING
                                      : is_in_library(class)              ? OWNER_SYSTEM
                                                                          : OWNER_USER };

    names->name.count = 0;
    add_dotted(&names->name, class);
    array_push(&names->name, '.');
    jfr_add_text(chunk, method, "name", &names->name);
    names->file.count = slice_head(class, slice_find(class, "$")).length;
    text_add(&names->file, slice_of(".java"));
    function.symbol = slice_head(text_slice(&names->name), 2 * (size_t)MOST_NAME_BYTES);
    function.file = text_slice(&names->file);
    return function_id(names, function);
}

static LogFrame read_frame(JavaNames *names, JfrChunk *chunk, JfrValue frame)
{
    JfrValue method = jfr_field(chunk, frame, "method");
    uint64_t identity = jfr_identity(chunk, method);
    int32_t line = (int32_t)jfr_number(chunk, frame, "lineNumber");

    if (method.type && !map_get(&names->methods, identity))
        map_put(&names->methods, identity, define_method(names, chunk, method));
    return (LogFrame){ map_get(&names->methods, identity), .line = (uint32_t)MAX(line, 0) };
}

static LogId define_stack(JavaNames *names, JfrChunk *chunk, JfrValue trace)
{
    ARRAY(LogFrame) frames = { 0 };
    JfrValue frame;
    uint64_t count = jfr_array(chunk, trace, "frames", &frame);

    while (frames.count < MIN(count, MOST_FRAMES) && !frame.at.overrun) {
        array_push(&frames, read_frame(names, chunk, frame));
        jfr_skip_value(&chunk->types, frame.type, &frame.at);
    }

    bool is_cut = !count || frames.count < count || jfr_number(chunk, trace, "truncated");
    LogId stack = is_cut ? java_placeholder(names, 0, "[incomplete stack]", OWNER_USER) : 0;

    for (size_t i = frames.count; i-- > 0;)
        stack = frames.items[i].function
                    ? child(names, stack, frames.items[i].function, frames.items[i].line)
                    : java_placeholder(names, stack, "[unknown]", OWNER_SYSTEM);
    array_free(&frames);
    return stack;
}

LogId java_stack(JavaNames *names, JfrChunk *chunk, JfrValue trace)
{
    uint64_t identity = jfr_identity(chunk, trace);

    if (!map_get(&names->stacks, identity))
        map_put(&names->stacks, identity, define_stack(names, chunk, trace));
    return map_get(&names->stacks, identity);
}

/* What follows the brackets in an array's name: Ljava/lang/String; or a letter. */
static Slice element_name(Slice code)
{
    static const char *const primitives[] = { "Zboolean", "Bbyte", "Cchar",  "Sshort",
                                              "Iint",     "Jlong", "Ffloat", "Ddouble" };

    for (size_t i = 0; code.length == 1 && i < LENGTH(primitives); i++)
        if (primitives[i][0] == code.data[0])
            return slice_of(primitives[i] + 1);
    take_prefix(&code, "L");
    return take_until(&code, ';');
}

LogId java_class(JavaNames *names, JfrChunk *chunk, JfrValue class)
{
    Slice name = class_name(chunk, class, &names->file);
    uint32_t *id = dictionary_at(&names->types, name);
    size_t rank = 0;

    if (*id || !name.length)
        return *id;
    while (take_prefix(&name, "["))
        rank++;
    names->name.count = 0;
    add_dotted(&names->name, rank ? element_name(name) : name);
    while (rank-- > 0)
        text_add(&names->name, slice_of("[]"));
    return *id = log_type(names->log, text_slice(&names->name), 0);
}
