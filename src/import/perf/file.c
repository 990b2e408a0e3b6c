#include "import/perf/file.h"

#include <sys/utsname.h>

#include "import/common/whole.h"
#include "import/formats.h"

enum { FILE_HEADER_BYTES = 104, PIPE_HEADER_BYTES = 16, SECTION_BYTES = 16, BUILD_ID_BYTES = 20 };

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

/* What comes before a file's records, and what follows them. */
typedef struct {
    Slice head, tail;
    uint64_t tail_at;
} Ends;

static Slice keep(PerfFile *file, Slice text)
{
    return (Slice){ arena_copy(&file->texts, text), text.length };
}

static Slice take_text(Cursor *cursor)
{
    return padded_text(cursor_bytes(cursor, cursor_u32(cursor)));
}

static Slice take_section(Cursor *cursor, const Ends *ends)
{
    uint64_t offset = cursor_u64(cursor);
    Slice rest = offset < ends->tail_at ? slice_tail(ends->head, offset)
                                        : slice_tail(ends->tail, offset - ends->tail_at);

    return slice_head(rest, cursor_u64(cursor));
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
        map_put(&file->event_numbers, cursor_u64(&each), (uint32_t)file->events.count);
}

void perf_file_add_build_id(PerfFile *file, PerfRecord record)
{
    enum { TELLS_SIZE = 1 << 15 };

    cursor_bytes(&record.body, sizeof(pid_t));

    Slice id = cursor_bytes(&record.body, BUILD_ID_BYTES);
    uint8_t size = (uint8_t)cursor_u32(&record.body);

    array_push(&file->build_ids, keep(file, record.misc & TELLS_SIZE ? slice_head(id, size) : id));
    *dictionary_at(&file->build_id_numbers, padded_text(cursor_rest(&record.body))) =
        (uint32_t)file->build_ids.count;
}

Slice perf_file_build_id(PerfFile *file, Slice path)
{
    uint32_t number = *dictionary_at(&file->build_id_numbers, path);

    return number ? file->build_ids.items[number - 1] : slice_of("");
}

static void name_events(PerfFile *file, Cursor cursor)
{
    uint64_t count = cursor_u32(&cursor), attr_bytes = cursor_u32(&cursor);

    for (size_t i = 0; i < MIN(count, file->events.count); i++) {
        cursor_bytes(&cursor, attr_bytes);

        uint64_t ids = cursor_u32(&cursor);

        file->events.items[i].name = keep(file, take_text(&cursor));
        cursor_bytes(&cursor, ids * sizeof(uint64_t));
    }
}

static Slice join_command(PerfFile *file, Cursor cursor)
{
    Text command = { 0 };

    for (uint64_t count = cursor_u32(&cursor); count && !cursor.overrun; count--) {
        text_add(&command, take_text(&cursor));
        text_add(&command, slice_of(count > 1 ? " " : ""));
    }

    Slice kept = keep(file, text_slice(&command));

    array_free(&command);
    return kept;
}

static void read_feature(PerfFile *file, uint64_t feature, Slice bytes)
{
    Cursor cursor = cursor_over(bytes);
    struct utsname own;

    if (feature == FEATURE_BUILD_IDS)
        for (PerfRecord id; (id = first_record(bytes)).length; bytes = slice_tail(bytes, id.length))
            perf_file_add_build_id(file, id);
    else if (feature == FEATURE_HOST)
        file->host = keep(file, take_text(&cursor));
    else if (feature == FEATURE_RELEASE)
        file->release = keep(file, take_text(&cursor));
    else if (feature == FEATURE_PROCESSOR)
        file->processor = keep(file, take_text(&cursor));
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
    return cursor_u64(&body);
}

const FileEvent *event_of_record(const PerfFile *file, PerfRecord record)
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

void time_of_record(const PerfFile *file, PerfRecord record, uint64_t *time)
{
    const struct perf_event_attr *attr = &event_of_record(file, record)->attr;
    bool is_sample = record.type == PERF_RECORD_SAMPLE;
    uint64_t before = PERF_SAMPLE_IDENTIFIER |
                      (is_sample ? PERF_SAMPLE_IP | PERF_SAMPLE_TID
                                 : PERF_SAMPLE_ID | PERF_SAMPLE_STREAM_ID | PERF_SAMPLE_CPU);

    if (attr->sample_type & PERF_SAMPLE_TIME && (is_sample || attr->sample_id_all))
        *time = word_at(record.body, count_fields(attr->sample_type, before), !is_sample);
}

static void read_description(PerfFile *file, PerfRecord record)
{
    enum { UPDATES_NAME = 2 };
    Cursor *body = &record.body;

    if (record.type == RECORD_ATTR) {
        Slice attr = cursor_bytes(body, word_at(*body, 0, false) >> 32);

        add_event(file, attr, cursor_rest(body));
    } else if (record.type == RECORD_FEATURE) {
        uint64_t feature = cursor_u64(body);

        read_feature(file, feature, cursor_rest(body));
    } else if (record.type == RECORD_EVENT_UPDATE && cursor_u64(body) == UPDATES_NAME) {
        uint32_t number = map_get(&file->event_numbers, cursor_u64(body));

        if (number)
            file->events.items[number - 1].name = keep(file, padded_text(cursor_rest(body)));
    }
    file->needs_perf |= record.type == RECORD_TRACE_INFO;
}

static void read_first_records(PerfFile *file, Source *in)
{
    for (uint64_t at = file->records_at; at - file->records_at < file->records_length;) {
        PerfRecord record = first_record(slice_tail(source_peek(in, at + LONGEST_RECORD), at));

        if (!record.length || record.type == PERF_RECORD_SAMPLE ||
            record.type == RECORD_COMPRESSED || record.type == RECORD_COMPRESSED_ALIGNED)
            return;
        read_description(file, record);
        at += record_extent(record);
    }
}

/* perf fills in the length of the records, and adds the features, only as it ends. */
static void find_records(PerfFile *file, Slice head)
{
    enum { RECORDS_SECTION_AT = 40 };
    Cursor section = cursor_over(slice_tail(head, RECORDS_SECTION_AT));

    file->records_at = cursor_u64(&section);
    file->records_length = cursor_u64(&section);
    if (!file->records_length || file->records_length > TO_THE_END - file->records_at)
        file->records_length = TO_THE_END;
}

static void read_sections(PerfFile *file, const Ends *ends)
{
    Cursor header = cursor_over(slice_tail(ends->head, PIPE_HEADER_BYTES));
    uint64_t attr_bytes = cursor_u64(&header);
    Cursor attrs = cursor_over(take_section(&header, ends)), features = cursor_over(ends->tail);

    while (attr_bytes > SECTION_BYTES && cursor_left(&attrs) >= attr_bytes) {
        Slice attr = cursor_bytes(&attrs, attr_bytes - SECTION_BYTES);

        add_event(file, attr, take_section(&attrs, ends));
    }
    cursor_bytes(&header, 2 * SECTION_BYTES); /* the records', and one that is out of use */
    for (uint64_t present = cursor_u64(&header); present; present &= present - 1)
        if (cursor_left(&features))
            read_feature(file, (uint64_t)__builtin_ctzll(present), take_section(&features, ends));
    file->is_damaged |= ends->tail.length == 0;
}

/* The names of its events come last. A file is opened again for them; a pipe is held until then. */
static void read_ends(PerfFile *file, Source *in, Watcher watcher)
{
    bool is_finished = file->records_length != TO_THE_END;
    Ends ends = { .tail = slice_of(""),
                  .tail_at = is_finished ? file->records_at + file->records_length : TO_THE_END };
    Error ignored;
    Source *again =
        is_finished && source_path(in) ? source_open(source_path(in), watcher, &ignored) : NULL;

    if (again) {
        source_pass(again, ends.tail_at);
        ends.tail = peek_whole(again, file->out, 1);
    } else if (is_finished) {
        ends.tail = slice_tail(peek_whole(in, file->out, 1), ends.tail_at);
    }
    ends.head = source_peek(in, file->records_at);
    read_sections(file, &ends);
    source_free(again);
}

bool perf_file_describe(PerfFile *file, Source *in, Watcher watcher, Error *err)
{
    Slice head = source_peek(in, FILE_HEADER_BYTES);
    Cursor header = cursor_over(head);

    file->needs_perf = !slice_is(cursor_bytes(&header, sizeof(uint64_t)), "PERFILE2");
    if (file->needs_perf)
        return true;
    if (cursor_u64(&header) == PIPE_HEADER_BYTES) {
        file->records_at = PIPE_HEADER_BYTES;
        file->records_length = TO_THE_END;
    } else {
        find_records(file, head);
        read_ends(file, in, watcher);
    }
    read_first_records(file, in);
    return file->events.count || fail(err, "it ends within perf's header" COPY_AGAIN);
}

void perf_file_free(PerfFile *file)
{
    array_free(&file->events);
    array_free(&file->build_ids);
    map_free(&file->event_numbers);
    dictionary_free(&file->build_id_numbers);
    arena_free(&file->texts);
}
