/* Assemblies, classes and methods, which are known by small ids and named before use. */
#include "import/mprof/reader.h"
#include "model/classify.h"
#include "util/text.h"

enum { LOADED_ASSEMBLY = 2, LOADED_FAILED = 16 };

TypeId mprof_class(Mprof *reader, uint64_t id)
{
    TypeId type = map_get(&reader->classes, id);

    return type ? type : builder_type(reader->out, slice_of("[unknown class]"), 0);
}

FunctionId mprof_method(Mprof *reader, uint64_t id)
{
    FunctionId function = map_get(&reader->methods, id);

    return function ? function : builder_function(reader->out, (FunctionInfo){ 0 });
}

static void read_class(Mprof *reader, Cursor *in, uint64_t id)
{
    uint64_t assembly = reader->directives[DIRECTIVE_CLASS_ASSEMBLIES] ? mprof_number(in) : 0;
    Slice name = cursor_string(in);

    take_prefix(&name, "."); /* how early writers spell an empty namespace */
    if (!in->overrun)
        map_put(&reader->classes, id,
                builder_type(reader->out, name, map_get(&reader->assemblies, assembly)));
}

/* Assemblies have no paths here, so all but the core library are judged by namespace. */
static Owner owner_of(const Profile *profile, const FunctionInfo *method)
{
    if (slice_is(profile->strings.items[profile->modules.items[method->module].name], "mscorlib"))
        return OWNER_SYSTEM;
    return classify(LANGUAGE_MONO, method->symbol, slice_of(""), slice_of(""));
}

static void read_method(Mprof *reader, Cursor *in, uint64_t id, Text *name)
{
    const Profile *profile = builder_profile(reader->out);
    TypeId type = mprof_class(reader, mprof_number(in));
    Type class = profile->types.items[type];
    bool is_wrapper = reader->directives[DIRECTIVE_WRAPPER_FLAGS] && mprof_number(in);

    name->count = 0;
    text_format(name, "%s%s:", is_wrapper ? "(wrapper) " : "", profile_string(profile, class.name));
    text_add(name, cursor_string(in));

    FunctionInfo info = { text_slice(name), class.module, .language = LANGUAGE_MONO };
    info.owner = is_wrapper ? OWNER_PLUMBING : owner_of(profile, &info);
    if (!in->overrun)
        map_put(&reader->methods, id, builder_function(reader->out, info));
}

bool mprof_read_names(Mprof *reader, Cursor *in)
{
    Text name = { 0 };

    mprof_clock(reader, in);
    mprof_number(in); /* thread */
    for (uint64_t id; (id = mprof_number(in));)
        read_class(reader, in, id);
    for (uint64_t id; (id = mprof_number(in));)
        read_method(reader, in, id, &name);
    mprof_clock(reader, in);
    array_free(&name);
    return true;
}

static void read_item(Mprof *reader, Cursor *in, bool loaded)
{
    uint8_t what = cursor_byte(in);
    Event event = { .kind = EVENT_ASSEMBLY, .value = loaded };

    event.time = mprof_time(reader, mprof_number(in));
    mprof_number(in); /* when it was done */
    mprof_number(in); /* thread */

    uint64_t id = reader->directives[DIRECTIVE_LOADED_IDS] ? mprof_number(in) : 0;
    Slice full_name = cursor_string(in), name = take_until(&full_name, ',');
    if (in->overrun || !(what & LOADED_ASSEMBLY) || what & LOADED_FAILED)
        return;
    if (loaded && id)
        map_put(&reader->assemblies, id, builder_module(reader->out, name));
    event.name = builder_string(reader->out, name);
    builder_add_event(reader->out, event);
}

bool mprof_read_loaded(Mprof *reader, Cursor *in)
{
    read_item(reader, in, true);
    return true;
}

bool mprof_read_unloaded(Mprof *reader, Cursor *in)
{
    read_item(reader, in, false);
    return true;
}
