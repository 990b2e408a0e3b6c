/* Mappings, functions and locations. */
#include "export/pprof/writer.h"

static bool may_be_program(const Profile *profile, ModuleId module)
{
    Slice name = profile->strings.items[profile->modules.items[module].name];

    return module && !slice_starts(name, "[") && !slice_ends(name, ".so") &&
           !slice_contains(name, ".so.");
}

/* The one in which the most stacks start their user's code. */
static ModuleId main_module(const Profile *profile)
{
    ModuleId *hosts = xcalloc(profile->stacks.count, sizeof *hosts), best = 0;
    size_t *votes = xcalloc(profile->modules.count, sizeof *votes);

    for (StackId id = 1; id < profile->stacks.count; id++) {
        const Function *function = &profile->functions.items[stack_function(profile, id)];

        hosts[id] = hosts[profile->stacks.items[id].parent];
        if (!hosts[id] && function->owner == OWNER_USER &&
            may_be_program(profile, function->module))
            hosts[id] = function->module;
        votes[hosts[id]]++;
    }
    for (ModuleId id = 1; id < profile->modules.count; id++)
        if (may_be_program(profile, id) && (!best || votes[id] > votes[best]))
            best = id;
    free(votes);
    free(hosts);
    return best;
}

/* Ids are the profile's plus 1, since 0 is not allowed. */
static void emit_module(PprofWriter *writer, ModuleId id)
{
    Pprof__Mapping mapping = PPROF__MAPPING__INIT, *mappings = &mapping;

    mapping.id = id + 1;
    mapping.filename = pprof_stored_string(writer, writer->profile->modules.items[id].path);
    mapping.has_functions = mapping.has_filenames = true;
    mapping.has_line_numbers = mapping.has_inline_frames = true;
    pprof_emit(writer, (Pprof__Profile){ .n_mapping = 1, .mapping = &mappings });
}

/* pprof takes the first mapping for the program's, so there is one even if that is unknown. */
void pprof_emit_modules(PprofWriter *writer)
{
    ModuleId first = main_module(writer->profile);

    emit_module(writer, first);
    for (ModuleId id = 1; id < writer->profile->modules.count; id++)
        if (id != first)
            emit_module(writer, id);
}

/*
 * Given a system name equal to the name, pprof strips whatever looks like C++ parameters. Go's own
 * profiles have one, though, and their generic functions must be stripped alike to match.
 */
static StringId system_name(const Profile *profile, const Function *function)
{
    bool is_go = slice_ends(profile->strings.items[function->file], ".go");

    return function->symbol != function->name || is_go ? function->symbol : 0;
}

/* A line has no file of its own in pprof, so a function has an entry for each of its files. */
static uint32_t function_id(PprofWriter *writer, Frame frame)
{
    const Function *from = &writer->profile->functions.items[frame.function];
    StringId file = frame.file ? frame.file : from->file;
    uint64_t key = pack_pair(frame.function, file);
    Pprof__Function function = PPROF__FUNCTION__INIT, *functions = &function;

    if (!map_get(&writer->function_ids, key)) {
        function.id = writer->function_ids.count + 1;
        function.name = pprof_string_index(
            writer, exported_name(writer->view, writer->profile, frame.function));
        function.system_name = pprof_stored_string(writer, system_name(writer->profile, from));
        function.filename = pprof_stored_string(writer, file);
        function.start_line = file == from->file ? from->line : 0;
        pprof_emit(writer, (Pprof__Profile){ .n_function = 1, .function = &functions });
        map_put(&writer->function_ids, key, (uint32_t)function.id);
    }
    return map_get(&writer->function_ids, key);
}

/* A location is a frame and those inlined into it, which lie in the same module. */
static bool joins_caller(const Profile *profile, StackId id)
{
    const Function *functions = profile->functions.items;
    Stack stack = profile->stacks.items[id];

    return profile->frames.items[stack.frame].inlined && stack.parent &&
           functions[stack_function(profile, id)].module ==
               functions[stack_function(profile, stack.parent)].module;
}

void pprof_number_runs(PprofWriter *writer)
{
    const Profile *profile = writer->profile;

    writer->stack_runs = xcalloc(profile->stacks.count, sizeof *writer->stack_runs);
    for (StackId id = 1; id < profile->stacks.count; id++) {
        Stack stack = profile->stacks.items[id];
        uint64_t key = pack_pair(joins_caller(profile, id) ? writer->stack_runs[stack.parent] : 0,
                                 stack.frame);

        if (!map_get(&writer->runs, key))
            map_put(&writer->runs, key, (uint32_t)writer->runs.count + 1);
        writer->stack_runs[id] = map_get(&writer->runs, key);
    }
}

/* Of the run that `stack` ends. Code that is only an address has no lines, as in pprof's own. */
static void emit_location(PprofWriter *writer, StackId stack, uint32_t id)
{
    const Profile *profile = writer->profile;
    const Function *function = &profile->functions.items[stack_function(profile, stack)];
    Slice symbol = profile->strings.items[function->symbol];
    Pprof__Location location = PPROF__LOCATION__INIT, *locations = &location;
    ARRAY(Pprof__Line) lines = { 0 };
    ARRAY(Pprof__Line *) pointers = { 0 };
    uint64_t address;

    if (slice_starts(symbol, "0x") && parse_unsigned(symbol, &address) &&
        !joins_caller(profile, stack))
        location.address = address;
    for (bool more = !location.address; more; stack = profile->stacks.items[stack].parent) {
        Frame frame = profile->frames.items[profile->stacks.items[stack].frame];
        Pprof__Line line = PPROF__LINE__INIT;

        line.function_id = function_id(writer, frame);
        line.line = frame.line;
        array_push(&lines, line);
        more = joins_caller(profile, stack);
    }
    for (size_t i = 0; i < lines.count; i++)
        array_push(&pointers, &lines.items[i]);
    location.id = id;
    location.mapping_id = function->module ? function->module + 1 : 0;
    location.n_line = pointers.count;
    location.line = pointers.items;
    pprof_emit(writer, (Pprof__Profile){ .n_location = 1, .location = &locations });
    array_free(&lines);
    array_free(&pointers);
}

void pprof_locate_stack(PprofWriter *writer, StackId stack, LocationIds *ids)
{
    const Profile *profile = writer->profile;

    for (ids->count = 0; stack; stack = profile->stacks.items[stack].parent) {
        uint32_t run = writer->stack_runs[stack];

        if (!map_get(&writer->emitted, run))
            emit_location(writer, stack, run);
        map_put(&writer->emitted, run, true);
        array_push(ids, run);
        while (joins_caller(profile, stack))
            stack = profile->stacks.items[stack].parent;
    }
}
