#include "record/runtimes/python/frames.h"

#include "util/cursor.h"
#include "util/process.h"

/* These end the loops that a torn read can describe. */
enum { MOST_THREADS = 4096, MOST_FRAMES = 2048, MOST_CHARACTERS = 4096, MOST_LINE_BYTES = 1 << 20 };

enum { PAGE_BYTES = 4096 };

/* The same in every version that has a layout. */
enum { OBJECT_LENGTH = 16, STRING_STATE = 32, BYTES_DATA = 32, FIRST_OWNER_IN_C = 3 };

typedef struct {
    char bytes[PYTHON_OBJECT_BYTES];
    size_t length;
} Object;

void python_frames_free(PythonFrames *frames)
{
    array_free(&frames->codes);
    array_free(&frames->calls);
    dictionary_free(&frames->code_numbers);
    dictionary_free(&frames->call_numbers);
    map_free(&frames->codes_at);
}

static bool fetch(const PythonMemory *memory, uint64_t address, Object *object)
{
    object->length = process_read(memory->pid, address, object->bytes, sizeof object->bytes);
    return object->length > 0;
}

static uint64_t field(const Object *object, uint64_t offset, size_t size)
{
    Cursor cursor = cursor_over(slice_tail((Slice){ object->bytes, object->length }, offset));

    return cursor_fixed(&cursor, size);
}

static uint64_t word(const Object *object, uint64_t offset)
{
    return field(object, offset, sizeof(uint64_t));
}

static uint64_t word_at(const PythonMemory *memory, uint64_t address)
{
    uint64_t value = 0;

    process_read(memory->pid, address, &value, sizeof value);
    return value;
}

static bool add_bytes(const PythonMemory *memory, uint64_t address, size_t length, Text *text)
{
    size_t start = text->count;

    array_resize(text, start + length);
    return !length || process_read(memory->pid, address, text->items + start, length) == length;
}

/* Adds it as UTF-8, with a NUL. A string's state has its width in bits 2-4, then two flags. */
static bool add_string(const PythonMemory *memory, uint64_t address, Text *text)
{
    enum { COMPACT = 1 << 5, ASCII = 1 << 6 };
    Object string;

    fetch(memory, address, &string);

    uint64_t length = word(&string, OBJECT_LENGTH), state = field(&string, STRING_STATE, 1);
    uint64_t start = state & ASCII ? memory->layout.ascii_text : memory->layout.unicode_text;
    size_t width = state >> 2 & 7;
    Text raw = { 0 };
    bool is_sound = (state & COMPACT) && (width == 1 || width == 2 || width == 4) &&
                    length <= MOST_CHARACTERS &&
                    add_bytes(memory, address + start, length * width, &raw);

    for (Cursor rest = cursor_over(text_slice(&raw)); is_sound && cursor_left(&rest);) {
        char encoded[4];
        uint32_t character = (uint32_t)cursor_fixed(&rest, width);

        is_sound = character != 0;
        text_add(text, (Slice){ encoded, encode_character(character, encoded) });
    }
    array_push(text, '\0');
    array_free(&raw);
    return is_sound;
}

static uint32_t read_code(PythonFrames *frames, const PythonMemory *memory, const Object *object)
{
    const PythonLayout *layout = &memory->layout;
    uint32_t first_line = (uint32_t)field(object, layout->code_first_line, sizeof first_line);
    uint64_t lines = word(object, layout->code_lines);
    uint64_t length = word_at(memory, lines + OBJECT_LENGTH);
    uint32_t number = 0;
    Text key = { 0 };

    text_add(&key, (Slice){ (const char *)&first_line, sizeof first_line });
    if (add_string(memory, word(object, layout->code_name), &key) &&
        add_string(memory, word(object, layout->code_file), &key) && length <= MOST_LINE_BYTES &&
        add_bytes(memory, lines + BYTES_DATA, length, &key)) {
        DictionaryEntry *entry = dictionary_entry(&frames->code_numbers, text_slice(&key));

        if (!entry->value) {
            const char *name = entry->key.data + sizeof first_line;

            array_push(&frames->codes,
                       (PythonCode){ name, name + strlen(name) + 1, first_line,
                                     slice_tail(entry->key, entry->key.length - length) });
            entry->value = (uint32_t)frames->codes.count;
        }
        number = entry->value;
    }
    array_free(&key);
    return number;
}

/* A code object's address is used again once it is freed, but hardly with the same contents. */
static uint32_t code_at(PythonFrames *frames, const PythonMemory *memory, uint64_t address)
{
    const PythonLayout *layout = &memory->layout;
    Object object;

    if (!fetch(memory, address, &object))
        return 0;

    uint64_t key = hash_mix((uint64_t)memory->pid, address);

    key = hash_mix(key, word(&object, layout->code_name));
    key = hash_mix(key, word(&object, layout->code_file));
    key = hash_mix(key, word(&object, layout->code_lines));
    key = hash_mix(key, field(&object, layout->code_first_line, sizeof(uint32_t)));
    if (!map_get(&frames->codes_at, key))
        map_put(&frames->codes_at, key, read_code(frames, memory, &object));
    return map_get(&frames->codes_at, key);
}

static uint32_t call_number(PythonFrames *frames, PythonCall call)
{
    uint32_t *number =
        dictionary_at(&frames->call_numbers, (Slice){ (const char *)&call, sizeof call });

    if (!*number) {
        array_push(&frames->calls, call);
        *number = (uint32_t)frames->calls.count;
    }
    return *number;
}

void python_threads(const PythonMemory *memory, PythonThreads *threads)
{
    const PythonLayout *layout = &memory->layout;
    uint64_t interpreter = word_at(memory, memory->runtime + layout->runtime_interpreters);

    threads->count = 0;
    for (size_t i = 0; interpreter && i < MOST_THREADS; i++) {
        uint64_t state = word_at(memory, interpreter + layout->interpreter_threads);

        for (Object thread; state && threads->count < MOST_THREADS && fetch(memory, state, &thread);
             state = word(&thread, layout->thread_next))
            array_push(threads, (PythonThread){ (pid_t)word(&thread, layout->thread_id), state });
        interpreter = word_at(memory, interpreter + layout->interpreter_next);
    }
}

/* A caller's frame mostly lies just below, so one copy serves for many. */
typedef struct {
    uint64_t start;
    size_t length;
    char bytes[PAGE_BYTES + PYTHON_OBJECT_BYTES];
} FrameWindow;

static bool fetch_frame(const PythonMemory *memory, uint64_t address, FrameWindow *window,
                        Object *frame)
{
    if (address < window->start || address - window->start + sizeof frame->bytes > window->length) {
        window->start = address - address % PAGE_BYTES;
        window->length = process_read(memory->pid, window->start, window->bytes,
                                      address % PAGE_BYTES + sizeof frame->bytes);
    }

    Slice rest = slice_tail((Slice){ window->bytes, window->length }, address - window->start);

    frame->length = MIN(rest.length, sizeof frame->bytes);
    memcpy(frame->bytes, rest.data, frame->length);
    return frame->length > 0;
}

bool python_stack(PythonFrames *frames, const PythonMemory *memory, PythonThread thread,
                  uint32_t *call)
{
    const PythonLayout *layout = &memory->layout;
    struct {
        uint64_t code, instruction;
    } found[MOST_FRAMES];
    FrameWindow window = { 0 };
    size_t depth = 0;
    uint64_t address = word_at(memory, thread.state + layout->thread_frame);

    if (layout->has_cframe)
        address = word_at(memory, address + layout->cframe_frame);

    /* The frames change and their code does not, so they are all read first. */
    for (size_t i = 0; address; i++) {
        Object frame;

        if (i == MOST_FRAMES || !fetch_frame(memory, address, &window, &frame))
            return false;
        found[depth].code = word(&frame, layout->frame_code);
        found[depth].instruction = word(&frame, layout->frame_instruction);
        depth += field(&frame, layout->frame_owner, 1) < FIRST_OWNER_IN_C;
        address = word(&frame, layout->frame_previous);
    }
    *call = 0;
    for (uint32_t code = 0; depth-- > 0;) {
        if (!code || found[depth].code != found[depth + 1].code)
            code = code_at(frames, memory, found[depth].code);

        int64_t offset =
            (int64_t)(found[depth].instruction - found[depth].code - layout->code_instructions);

        if (!code)
            return false;
        *call = call_number(frames, (PythonCall){ *call, code, (uint32_t)MAX(offset, 0) });
    }
    return true;
}

/* Six bits to a byte, and the sign in the lowest. */
static int64_t take_line_step(Cursor *table)
{
    uint64_t value = 0;
    uint8_t byte = 0x40;

    for (unsigned shift = 0; (byte & 0x40) && shift < 32; shift += 6) {
        byte = cursor_byte(table);
        value |= (uint64_t)(byte & 0x3f) << shift;
    }
    return value & 1 ? -(int64_t)(value >> 1) : (int64_t)(value >> 1);
}

/* Only an entry's first byte has the top bit, and then its form and its length in words less 1. */
uint32_t python_line(const PythonCode *code, uint32_t instruction)
{
    enum { SAME_LINE = 10, WITH_STEP = 13, NO_LINE = 15 };
    int64_t line = code->first_line;
    uint32_t end = 0;

    for (Cursor table = cursor_over(code->lines); cursor_left(&table);) {
        uint8_t first = cursor_byte(&table), form = first >> 3 & 0xf;

        if (!(first & 0x80))
            continue;
        if (form >= SAME_LINE && form != NO_LINE)
            line += form < WITH_STEP ? form - SAME_LINE : take_line_step(&table);
        end += ((first & 7U) + 1) * 2;
        if (instruction < end)
            return form == NO_LINE ? 0 : (uint32_t)line;
    }
    return 0;
}
