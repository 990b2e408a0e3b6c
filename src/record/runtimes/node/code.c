#include "record/runtimes/node/code.h"

#include "util/search.h"
#include "util/text.h"

/* Node 20 writes a file's name after freeing it, and the allocator has used so many bytes. */
enum { SPOILT_BYTES = 16 };

typedef struct ScriptBody {
    uint32_t function;
    bool is_optimized;
    size_t first_mark, mark_count;
} ScriptBody;

void script_code_free(ScriptCode *code)
{
    generated_free(&code->generated);
    array_free(&code->bodies);
    array_free(&code->functions);
    array_free(&code->files);
    array_free(&code->marks);
    dictionary_free(&code->function_numbers);
    dictionary_free(&code->file_numbers);
    dictionary_free(&code->files_by_ending);
}

static uint32_t *file_by_ending(ScriptCode *code, Slice name)
{
    Text key = { 0 };

    text_format(&key, "%zu ", name.length);
    text_add(&key, slice_tail(name, SPOILT_BYTES));

    uint32_t *number = dictionary_at(&code->files_by_ending, text_slice(&key));

    array_free(&key);
    return number;
}

static uint32_t add_file(ScriptCode *code, Slice name)
{
    DictionaryEntry *entry = dictionary_entry(&code->file_numbers, name);

    if (!entry->value) {
        array_push(&code->files, (ScriptFile){ .path = entry->key });
        entry->value = (uint32_t)code->files.count;
        *file_by_ending(code, name) = entry->value;
    }
    return entry->value;
}

uint32_t script_code_file(ScriptCode *code, Slice name, uint32_t usual)
{
    Slice own = usual ? code->files.items[usual - 1].path : slice_of("");
    bool may_be_own = name.length == own.length;

    if (slice_equal(name, own))
        return usual;
    if (!memchr(name.data, '\0', name.length) && *dictionary_at(&code->file_numbers, name))
        return *dictionary_at(&code->file_numbers, name);
    if (may_be_own && slice_equal(slice_tail(name, SPOILT_BYTES), slice_tail(own, SPOILT_BYTES)))
        return usual;

    uint32_t other = *file_by_ending(code, name);

    return other || !may_be_own ? other : usual;
}

static bool take_last_number(Slice *text, uint64_t *number)
{
    size_t colon = slice_find_last(*text, ':');

    if (colon == SLICE_NOT_FOUND || !parse_unsigned(slice_tail(*text, colon + 1), number))
        return false;
    text->length = colon;
    return true;
}

/* Both a name, such as `get size`, and a path may hold blanks. */
static size_t find_name_end(Slice text)
{
    static const char *const starts[] = { " file://", " /", " node:" };

    for (size_t i = 0; i < LENGTH(starts); i++)
        if (slice_contains(text, starts[i]))
            return slice_find(text, starts[i]);
    return slice_find_last(text, ' ');
}

/* `text` is NAME FILE:LINE:COLUMN, or all a name. Node 18 gives no column. */
static ScriptFunction parse_function(ScriptCode *code, Slice text)
{
    Slice rest = text;
    uint64_t line, column;

    if (!take_last_number(&rest, &column) || find_name_end(rest) == SLICE_NOT_FOUND)
        return (ScriptFunction){ .name = text };
    if (!take_last_number(&rest, &line)) {
        line = column;
        column = 1;
    }

    size_t end = find_name_end(rest);
    uint32_t file = add_file(code, slice_tail(rest, end + 1));

    return (ScriptFunction){ end ? slice_head(rest, end) : slice_of("(anonymous)"), file,
                             .start = pack_pair((uint32_t)line, (uint32_t)column),
                             .previous = code->files.items[file - 1].last_function };
}

/* Takes off the kind of code and the mark of its tier. True for an optimizing compiler's. */
static bool take_tier(Slice *symbol)
{
    static const char *const kinds[] = { "JS:", "Eval:", "Script:", "Function:", "LazyCompile:" };
    static const char *const optimized[] = { "*", "+", "o*", "o+" };

    for (size_t i = 0; i < LENGTH(kinds); i++) {
        if (!take_prefix(symbol, kinds[i]) || take_prefix(symbol, "~") || take_prefix(symbol, "^"))
            continue;
        for (size_t k = 0; k < LENGTH(optimized); k++) {
            if (take_prefix(symbol, optimized[k])) {
                take_prefix(symbol, "'");
                return true;
            }
        }
    }
    return false;
}

/* V8 names it by its source, in one of these ways. */
static bool is_regular_expression(Slice symbol)
{
    return slice_starts(symbol, "RegExp:") || slice_starts(symbol, "RegExp.");
}

uint32_t script_code_update(ScriptCode *code)
{
    uint32_t file = 0;

    while (code->bodies.count < code->generated.bodies.count) {
        Slice symbol = slice_of(code->generated.bodies.items[code->bodies.count].symbol);

        if (!code->keeps_patterns && is_regular_expression(symbol))
            symbol = slice_of("(regular expression)");

        bool is_optimized = take_tier(&symbol);
        uint32_t *number = dictionary_at(&code->function_numbers, symbol);

        if (!*number) {
            ScriptFunction function = parse_function(code, symbol);

            array_push(&code->functions, function);
            *number = (uint32_t)code->functions.count;
            if (function.file)
                code->files.items[function.file - 1].last_function = *number;
        }
        array_push(&code->bodies,
                   (ScriptBody){ .function = *number, .is_optimized = is_optimized });
        file = code->functions.items[*number - 1].file;
    }
    return file;
}

/* The marks of baseline code have the offsets of its bytecode, but do tell where its text ends. */
void script_code_mark(ScriptCode *code, const ScriptMarks *marks)
{
    ScriptBody *body = array_last(&code->bodies);
    ScriptFunction *function = &code->functions.items[body->function - 1];

    body->first_mark = code->marks.count;
    for (size_t i = 0; i < marks->count; i++) {
        if (body->is_optimized)
            array_push(&code->marks, marks->items[i]);
        else
            function->end = MAX(function->end, marks->items[i].position);
    }
    body->mark_count = code->marks.count - body->first_mark;
}

/*
 * The function that starts nearest above. One whose end is unknown has hardly run, so it is not
 * preferred to a function around it that has.
 */
static uint32_t function_at(const ScriptCode *code, const ScriptMark *mark, uint32_t compiled)
{
    const ScriptFunction *functions = code->functions.items;
    uint32_t sure = 0, unsure = 0;

    for (uint32_t number = code->files.items[mark->file - 1].last_function; number;
         number = functions[number - 1].previous) {
        const ScriptFunction *function = &functions[number - 1];
        uint32_t *best = function->end ? &sure : &unsure;

        if (function->start <= mark->position &&
            (!function->end || mark->position <= function->end) &&
            (!*best || function->start > functions[*best - 1].start))
            *best = number;
    }
    if (!sure || !unsure)
        return MAX(sure, unsure);

    /* A file's top level is around everything. */
    bool is_top = functions[sure - 1].start == pack_pair(1, 1) && sure != compiled;
    bool is_nearer = functions[unsure - 1].start > functions[sure - 1].start;

    return is_nearer && (is_top || unsure == compiled) ? unsure : sure;
}

static bool starts_by(const void *mark, const void *offset)
{
    return ((const ScriptMark *)mark)->offset <= *(const uint64_t *)offset;
}

ScriptPlace script_code_place(const ScriptCode *code, size_t body, uint64_t address)
{
    const ScriptBody *known = &code->bodies.items[body];
    ScriptPlace place = { .function = known->function };

    if (!known->mark_count)
        return place;

    const ScriptMark *marks = code->marks.items + known->first_mark;
    uint64_t offset = address - code->generated.bodies.items[body].start;
    size_t count = count_before(&offset, marks, known->mark_count, sizeof *marks, starts_by);
    uint32_t inner =
        count && marks[count - 1].file ? function_at(code, &marks[count - 1], place.function) : 0;

    if (inner)
        place.line = position_line(marks[count - 1].position);
    if (inner != place.function)
        place.inlined = inner;
    return place;
}
