#include "feed.h"

#include <ctype.h>
#include <fcntl.h>
#include <libgen.h>
#include <sys/mman.h>
#include <unistd.h>
#include <zlib.h>

#include "analysis/catalog/catalog.h"
#include "analysis/costs/timeline.h"
#include "control/session/file.h"
#include "export/export.h"
#include "export/report.h"
#include "import/import.h"
#include "import/prowl/follow.h"
#include "log/format.h"
#include "ui/keymap.h"
#include "ui/live/transcript.h"
#include "user/history.h"
#include "user/settings.h"
#include "util/file.h"

enum { MEMORY_LIMIT = 256 << 20, ROWS = 200 };

static void print_view(const View *view, size_t choice, FILE *out)
{
    const TreeRequest request = { .of = "a" };
    Error err;

    for (size_t i = 0; tree_kind(i); i++) {
        if ((i + choice / 4) % 3)
            continue;

        Report report = { tree_kind(i)->name, view, tree_kind(i)->build(view, &request, &err),
                          .top = ROWS };

        if (report.tree)
            report_format(choice % 4)->write(&report, out);
        tree_free(report.tree);
    }
}

/* What a reader accepts must not break anything after it. For speed, each input tries a part. */
static void use_profile(const Profile *profile, size_t choice)
{
    static const TransformKind transforms[] = { TRANSFORM_MINE, TRANSFORM_INVERT,
                                                TRANSFORM_COLLAPSE };
    ViewOptions options = { .system = choice % 5 == 0 };
    size_t exporter_count = 0;
    Output output;
    Error err;

    while (exporters[exporter_count].name)
        exporter_count++;
    transforms_add(&options.transforms, transforms[choice / 9 % LENGTH(transforms)], NULL);

    View *view = view_new(profile, &options, &err);
    if (!output_open(&output, "/dev/null", &err))
        abort();
    print_view(view, choice, output.stream);
    export_view(&exporters[choice % MAX(exporter_count, 1)], view, &output, &err);
    if (profile->end > profile->start)
        free(timeline_calls(view, (Window){ profile->start, profile->end, 80 }, 1, 0, 20));
    view_free(view);
    transforms_free(&options.transforms);
}

typedef struct {
    char text[64];
} TargetName;

static TargetName target_of(const Importer *importer)
{
    TargetName target = { "" };

    for (size_t i = 0; importer->name[i] && i + 1 < sizeof target.text; i++)
        target.text[i] = (char)(importer->name[i] == ' ' ? '-' : tolower(importer->name[i]));
    return target;
}

static int file_holding(Slice bytes)
{
    int fd = memfd_create("input", MFD_CLOEXEC);

    write_all(fd, bytes);
    lseek(fd, 0, SEEK_SET);
    return fd;
}

/* Goes straight to the one reader, since the others' probes would take most of the time. */
static bool read_profile(const char *target, Slice bytes)
{
    const Importer *importer;

    for (size_t i = 0;
         (importer = importer_at(i)) && strcmp(target_of(importer).text, target) != 0;)
        i++;
    if (!importer)
        abort();
    if (bytes.length == 0 || importer->probe(slice_head(bytes, PROBE_BYTES)) == MATCH_NONE)
        return false;

    const ImportOptions options = { .costs_only = hash_slice(bytes) % 3 == 1 };
    Source *in = source_from_fd(file_holding(bytes), (Watcher){ 0 });
    Profile *profile = profile_new();
    Builder *builder = builder_new(profile, MEMORY_LIMIT);
    Error err;
    if (importer->read(in, builder, &options, &err) && builder_ok(builder, &err) &&
        profile_validate(profile, &err) && hash_slice(bytes) % 3 == 0)
        use_profile(profile, hash_slice(bytes) >> 8);
    builder_free(builder);
    profile_free(profile);
    source_free(in);
    return true;
}

static void follow(const char *path, Builder *builder)
{
    Error err;
    Follower *follower = follower_open(path, builder, &err);

    while (!follower_poll(follower, &err).ended)
        continue;
    follower_free(follower);
}

/* The whole way in: gzip, encodings, the choice of reader, following a log, and merging. */
static void read_file(Slice bytes)
{
    const ImportOptions options = { .memory_limit = MEMORY_LIMIT };
    int fd = file_holding(bytes);
    char *path = xformat("/proc/self/fd/%d", fd);
    Profile *profile = profile_new();
    Builder *builder = builder_new(profile, MEMORY_LIMIT);
    Error err;

    if (slice_starts(bytes, LOG_MAGIC))
        follow(path, builder);
    else if (import_into(builder, path, &options, &err) &&
             import_more(builder, path, hash_slice(bytes) % 2, &options, &err))
        use_profile(profile, hash_slice(bytes) >> 8);
    builder_free(builder);
    profile_free(profile);
    free(path);
    close(fd);
}

static void put_field(char *header, size_t offset, size_t size, uint64_t value)
{
    for (size_t i = 0; i < size; i++)
        header[offset + i] = (char)(value >> 8 * i);
}

/* No mutation gets past a checksum, so the records are wrapped here, in a stored deflate block. */
static void read_records(Slice records, uint16_t version)
{
    enum { BLOCK_HEAD = 5 };
    char head[HEADER_BYTES + BLOCK_HEAD] = LOG_MAGIC;
    Text chunk = { 0 };

    records = slice_head(records, UINT16_MAX);
    put_field(head, HEADER_VERSION, 2, version);
    put_field(head, HEADER_KIND, 2, CHUNK_RECORDS);
    put_field(head, HEADER_STREAM, 8, hash_slice(records) % 2); /* saved, or recorded */
    put_field(head, HEADER_STORED, 4, records.length + BLOCK_HEAD);
    put_field(head, HEADER_PLAIN, 4, records.length);
    put_field(head, HEADER_BYTES, BLOCK_HEAD, 1 | records.length << 8 | ~records.length << 24);
    text_add(&chunk, (Slice){ head, sizeof head });
    text_add(&chunk, records);
    put_field(chunk.items, HEADER_PAYLOAD_CRC, 4,
              crc32_z(0, (Bytef *)chunk.items + HEADER_BYTES, chunk.count - HEADER_BYTES));
    put_field(chunk.items, HEADER_CRC, 4, crc32_z(0, (Bytef *)chunk.items, HEADER_CRC));
    read_profile("prowl", text_slice(&chunk));
    array_free(&chunk);
}

static void read_session(Slice bytes)
{
    Session session = { 0 };
    Text printed = { 0 };
    Error err;

    if (session_parse(&session, bytes, &err) && session_check(&session, &err))
        session_print(&session, &printed);
    array_free(&printed);
    session_clear(&session);
}

/* Frees the path. */
static void put_file(char *path, Slice bytes)
{
    char *folder = xstrdup(path);
    Error err;

    make_folders(dirname(folder), &err);

    int fd = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
    write_all(fd, bytes);
    close(fd);
    free(folder);
    free(path);
}

static void read_settings(Slice bytes)
{
    Settings settings;
    Error err;

    put_file(config_path("config"), bytes);
    settings_load(&settings, &err);
    keymap_init(&(Keymap){ 0 }, &settings, &err);
    settings_free(&settings);
}

static void read_history(Slice bytes)
{
    put_file(state_path("history"), bytes);
    for (HistoryKind kind = 0; kind < HISTORY_KINDS; kind++) {
        StringList paths = history_list(kind);

        strings_free(&paths);
    }
}

/* What a program prints must reach the screen with no control character in it. */
static void read_output(Slice bytes)
{
    static Transcript transcript;

    transcript_add(&transcript, bytes);
    for (size_t number = transcript_first(&transcript); number <= transcript.last; number++) {
        Slice line = transcript_line(&transcript, number);

        for (size_t i = 0; i < line.length; i++)
            if ((unsigned char)line.data[i] < ' ')
                abort();
    }
    transcript_clear(&transcript);
}

static void read_rows(Slice bytes)
{
    read_records(bytes, VERSION_ROWS);
}

static void read_columns(Slice bytes)
{
    read_records(bytes, VERSION_COLUMNS);
}

static const struct {
    const char *name;
    void (*read)(Slice bytes);
} other_targets[] = {
    { "records", read_rows },    { "columns", read_columns }, { "file", read_file },
    { "output", read_output },   { "session", read_session }, { "settings", read_settings },
    { "history", read_history },
};

void list_targets(FILE *out)
{
    for (size_t i = 0; importer_at(i); i++)
        fprintf(out, "%s\n", target_of(importer_at(i)).text);
    for (size_t i = 0; i < LENGTH(other_targets); i++)
        fprintf(out, "%s\n", other_targets[i].name);
}

bool feed(const char *target, Slice bytes)
{
    for (size_t i = 0; i < LENGTH(other_targets); i++) {
        if (strcmp(target, other_targets[i].name) == 0) {
            other_targets[i].read(bytes);
            return true;
        }
    }
    return read_profile(target, bytes);
}
