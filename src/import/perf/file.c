#include "import/perf/file.h"

#include <sys/utsname.h>
#include <zstd.h>

#include "import/formats.h"

enum { PIPE_HEADER_BYTES = 16, SECTION_BYTES = 16, BUILD_ID_BYTES = 20 };

/* perf's own records, after the kernel's. */
enum {
    RECORD_ATTR = 64,
    RECORD_TRACING_DATA = 66,
    RECORD_BUILD_ID = 67,
    RECORD_TRACE_INFO = 70,
    RECORD_EVENT_UPDATE = 78,
    RECORD_FEATURE = 80,
    RECORD_COMPRESSED = 81,
    RECORD_COMPRESSED_ALIGNED = 83,
};

enum {
    FEATURE_BUILD_IDS = 2,
    FEATURE_HOST = 3,
    FEATURE_RELEASE = 4,
    FEATURE_ARCHITECTURE = 6,
    FEATURE_PROCESSOR = 8,
    FEATURE_COMMAND = 11,
    FEATURE_EVENTS = 12,
    FEATURE_FOLDER = 24,
};

/* The records inside compressed ones form one stream. */
typedef struct {
    ZSTD_DCtx *context;
    Text records;
} Inflation;

static Slice rest_of(Cursor *cursor)
{
    return cursor_bytes(cursor, cursor_left(cursor));
}

static Slice take_text(Cursor *cursor)
{
    return padded_text(cursor_bytes(cursor, cursor_fixed(cursor, 4)));
}

static Slice take_section(Cursor *cursor, Slice whole)
{
    uint64_t offset = take_word64(cursor);

    return slice_head(slice_tail(whole, offset), take_word64(cursor));
}

static bool hold(PerfFile *file, size_t bytes)
{
    return builder_can_hold(file->out, file->held_bytes + bytes + array_bytes(&file->records));
}

static Slice keep(PerfFile *file, Text buffer)
{
    file->held_bytes += buffer.capacity;
    array_push(&file->buffers, buffer);
    return text_slice(&buffer);
}

static void add_event(PerfFile *file, Slice attr, Slice ids)
{
    FileEvent event = { .name = slice_of("") };

    if (file->events.count == MOST_METRICS) {
        file->is_damaged = true;
        return;
    }
    memcpy(&event.attr, attr.data, MIN(attr.length, sizeof event.attr));
    file->needs_perf |=
        (event.attr.sample_type & (PERF_SAMPLE_READ | PERF_SAMPLE_BRANCH_STACK)) != 0;
    array_push(&file->events, event);
    for (Cursor each = cursor_over(ids); cursor_left(&each);)
        map_put(&file->event_numbers, take_word64(&each), (uint32_t)file->events.count);
}

/* Returns its length, or 0 if there is no whole record there. */
static size_t record_length(Slice bytes)
{
    struct perf_event_header header = { 0 };

    memcpy(&header, bytes.data, MIN(bytes.length, sizeof header));
    return header.size >= sizeof header && header.size <= bytes.length ? header.size : 0;
}

static void add_build_id(PerfFile *file, OpenRecord record)
{
    enum { TELLS_SIZE = 1 << 15 };

    cursor_bytes(&record.body, sizeof(pid_t));

    Slice id = cursor_bytes(&record.body, BUILD_ID_BYTES);
    uint8_t size = (uint8_t)cursor_fixed(&record.body, 4);

    array_push(&file->build_ids, record.misc & TELLS_SIZE ? slice_head(id, size) : id);
    *dictionary_at(&file->build_id_numbers, padded_text(rest_of(&record.body))) =
        (uint32_t)file->build_ids.count;
}

Slice perf_file_build_id(PerfFile *file, Slice path)
{
    uint32_t number = *dictionary_at(&file->build_id_numbers, path);

    return number ? file->build_ids.items[number - 1] : slice_of("");
}

static void name_events(PerfFile *file, Cursor cursor)
{
    uint64_t count = cursor_fixed(&cursor, 4), attr_bytes = cursor_fixed(&cursor, 4);

    for (size_t i = 0; i < MIN(count, file->events.count); i++) {
        cursor_bytes(&cursor, attr_bytes);

        uint64_t ids = cursor_fixed(&cursor, 4);

        file->events.items[i].name = take_text(&cursor);
        cursor_bytes(&cursor, ids * sizeof(uint64_t));
    }
}

static Slice join_command(PerfFile *file, Cursor cursor)
{
    Text command = { 0 };

    for (uint64_t count = cursor_fixed(&cursor, 4); count && !cursor.overrun; count--) {
        text_add(&command, take_text(&cursor));
        text_add(&command, slice_of(count > 1 ? " " : ""));
    }
    return keep(file, command);
}

static void read_feature(PerfFile *file, uint64_t feature, Slice bytes)
{
    Cursor cursor = cursor_over(bytes);
    struct utsname own;

    if (feature == FEATURE_BUILD_IDS)
        for (size_t length; (length = record_length(bytes)); bytes = slice_tail(bytes, length))
            add_build_id(file, record_open((const uint8_t *)bytes.data));
    else if (feature == FEATURE_HOST)
        file->host = take_text(&cursor);
    else if (feature == FEATURE_RELEASE)
        file->release = take_text(&cursor);
    else if (feature == FEATURE_PROCESSOR)
        file->processor = take_text(&cursor);
    else if (feature == FEATURE_ARCHITECTURE)
        file->needs_perf |= uname(&own) != 0 || !slice_is(take_text(&cursor), own.machine);
    else if (feature == FEATURE_COMMAND)
        file->command = join_command(file, cursor);
    else if (feature == FEATURE_EVENTS)
        name_events(file, cursor);
    file->is_folder |= feature == FEATURE_FOLDER;
}

static size_t count_fields(uint64_t sample_type, uint64_t wanted)
{
    return (size_t)__builtin_popcountll(sample_type & wanted);
}

/* Of a sample's first words, or of another record's last ones. */
static uint64_t word_at(Cursor body, size_t index, bool from_end)
{
    size_t words = cursor_left(&body) / sizeof(uint64_t);

    if (index >= words)
        return 0;
    cursor_bytes(&body, (from_end ? words - 1 - index : index) * sizeof(uint64_t));
    return take_word64(&body);
}

const FileEvent *event_of_record(const PerfFile *file, OpenRecord record)
{
    uint64_t type = file->events.items->attr.sample_type;
    bool is_sample = record.type == PERF_RECORD_SAMPLE;
    uint64_t before = is_sample
                          ? PERF_SAMPLE_IP | PERF_SAMPLE_TID | PERF_SAMPLE_TIME | PERF_SAMPLE_ADDR
                          : PERF_SAMPLE_STREAM_ID | PERF_SAMPLE_CPU;
    size_t index = type & PERF_SAMPLE_IDENTIFIER ? 0 : count_fields(type, before);
    uint32_t number = file->events.count > 1 && type & (PERF_SAMPLE_IDENTIFIER | PERF_SAMPLE_ID)
                          ? map_get(&file->event_numbers, word_at(record.body, index, !is_sample))
                          : 0;

    return &file->events.items[number ? number - 1 : 0];
}

/* One with no time keeps its place after the one before. */
static uint64_t time_of(const PerfFile *file, OpenRecord record)
{
    const struct perf_event_attr *attr = &event_of_record(file, record)->attr;
    bool is_sample = record.type == PERF_RECORD_SAMPLE;
    uint64_t before = PERF_SAMPLE_IDENTIFIER |
                      (is_sample ? PERF_SAMPLE_IP | PERF_SAMPLE_TID
                                 : PERF_SAMPLE_ID | PERF_SAMPLE_STREAM_ID | PERF_SAMPLE_CPU);

    if (!(attr->sample_type & PERF_SAMPLE_TIME) || !(is_sample || attr->sample_id_all))
        return file->records.count ? array_last(&file->records)->time : 0;
    return word_at(record.body, count_fields(attr->sample_type, before), !is_sample);
}

static void inflate_record(PerfFile *file, Inflation *inflation, Slice bytes)
{
    ZSTD_inBuffer in = { bytes.data, bytes.length, 0 };
    ZSTD_outBuffer out = { 0 };
    Text *records = &inflation->records;

    if (!inflation->context)
        inflation->context = ZSTD_createDCtx();
    do {
        if (!hold(file, 2 * records->count))
            return;
        array_reserve(records, records->count + ZSTD_DStreamOutSize());
        out = (ZSTD_outBuffer){ records->items, records->capacity, records->count };
        file->is_damaged |= ZSTD_isError(ZSTD_decompressStream(inflation->context, &out, &in)) != 0;
        records->count = out.pos;
    } while (!file->is_damaged && (in.pos < in.size || out.pos == out.size));
}

/* Returns how many bytes follow it that are no record. */
static uint64_t read_own_record(PerfFile *file, OpenRecord record, Inflation *inflation)
{
    enum { UPDATES_NAME = 2 };
    Cursor *body = &record.body;

    if (record.type == RECORD_ATTR) {
        Slice attr = cursor_bytes(body, word_at(*body, 0, false) >> 32);

        add_event(file, attr, rest_of(body));
    } else if (record.type == RECORD_BUILD_ID) {
        add_build_id(file, record);
    } else if (record.type == RECORD_FEATURE) {
        uint64_t feature = take_word64(body);

        read_feature(file, feature, rest_of(body));
    } else if (record.type == RECORD_EVENT_UPDATE && take_word64(body) == UPDATES_NAME) {
        uint32_t number = map_get(&file->event_numbers, take_word64(body));

        if (number)
            file->events.items[number - 1].name = padded_text(rest_of(body));
    } else if (record.type == RECORD_COMPRESSED && inflation) {
        inflate_record(file, inflation, rest_of(body));
    } else if (record.type == RECORD_COMPRESSED_ALIGNED && inflation) {
        inflate_record(file, inflation, cursor_bytes(body, take_word64(body)));
    }
    file->needs_perf |= record.type == RECORD_TRACE_INFO;
    return record.type == RECORD_TRACING_DATA ? cursor_fixed(body, 4) : 0;
}

static void list_records(PerfFile *file, Slice bytes, Inflation *inflation)
{
    for (size_t length; !file->needs_perf && (length = record_length(bytes));
         bytes = slice_tail(bytes, length)) {
        const uint8_t *start = (const uint8_t *)bytes.data;
        OpenRecord record = record_open(start);

        if (record.type >= RECORD_ATTR) {
            length += read_own_record(file, record, inflation);
        } else if (file->events.count) {
            FileRecord listed = { time_of(file, record), start };

            array_push(&file->records, listed);
        }
    }
    file->is_damaged |= bytes.length > 0;
}

static void read_records(PerfFile *file, Slice bytes)
{
    Inflation inflation = { 0 };

    list_records(file, bytes, &inflation);
    list_records(file, keep(file, inflation.records), NULL);
    ZSTD_freeDCtx(inflation.context);
}

/* perf fills in the size of the data, and adds the features, only as it ends. */
static void read_sections(PerfFile *file, Cursor header, Slice whole)
{
    uint64_t attr_bytes = take_word64(&header);
    Cursor attrs = cursor_over(take_section(&header, whole));
    uint64_t data_at = take_word64(&header), data_bytes = take_word64(&header);
    Slice data = slice_tail(whole, data_at);
    Cursor features = cursor_over(slice_tail(data, data_bytes ? data_bytes : data.length));

    while (attr_bytes > SECTION_BYTES && cursor_left(&attrs) >= attr_bytes) {
        Slice attr = cursor_bytes(&attrs, attr_bytes - SECTION_BYTES);

        add_event(file, attr, take_section(&attrs, whole));
    }
    cursor_bytes(&header, SECTION_BYTES);
    for (uint64_t present = take_word64(&header); present; present &= present - 1)
        if (cursor_left(&features))
            read_feature(file, (uint64_t)__builtin_ctzll(present), take_section(&features, whole));
    file->is_damaged |= data_bytes == 0 || data_bytes >= data.length;
    read_records(file, data_bytes ? slice_head(data, data_bytes) : data);
}

static bool read_siblings(PerfFile *file, const char *path, Error *err)
{
    for (unsigned number = 0; path; number++) {
        char *name = xformat("%s.%u", path, number);
        Source *in = source_open(name, (Watcher){ 0 }, err);
        Text bytes = { 0 };

        free(name);
        if (!in)
            return number > 0;
        for (Slice ahead; (ahead = source_peek(in, 1)).length && hold(file, 2 * bytes.count);) {
            text_add(&bytes, ahead);
            source_skip(in, ahead.length);
        }
        source_free(in);
        read_records(file, keep(file, bytes));
    }
    return fail(err, "its samples are in the files beside it; name the folder that perf wrote");
}

static int compare_records(const void *left, const void *right)
{
    const FileRecord *a = left, *b = right;

    return a->time != b->time ? ORDER(a->time, b->time)
                              : ORDER((uintptr_t)a->start, (uintptr_t)b->start);
}

bool perf_file_read(PerfFile *file, Slice bytes, const char *path, Error *err)
{
    Cursor header = cursor_over(bytes);

    file->held_bytes = bytes.length;
    file->needs_perf = !slice_is(cursor_bytes(&header, sizeof(uint64_t)), "PERFILE2");
    if (file->needs_perf)
        return true;
    if (take_word64(&header) == PIPE_HEADER_BYTES)
        read_records(file, rest_of(&header));
    else
        read_sections(file, header, bytes);
    if (file->events.count == 0)
        return fail(err, "it ends within perf's header" COPY_AGAIN);
    if (file->is_folder && !file->needs_perf && !read_siblings(file, path, err))
        return false;
    if (hold(file, array_bytes(&file->records)))
        array_sort(&file->records, compare_records);
    return true;
}

void perf_file_free(PerfFile *file)
{
    for (size_t i = 0; i < file->buffers.count; i++)
        array_free(&file->buffers.items[i]);
    array_free(&file->buffers);
    array_free(&file->events);
    array_free(&file->records);
    array_free(&file->build_ids);
    map_free(&file->event_numbers);
    dictionary_free(&file->build_id_numbers);
}
