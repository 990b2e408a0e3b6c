/*
 * gperftools' CPU profile, in words as wide as the program's pointers: the header 0 3 0
 * MICROSECONDS 0, records of COUNT DEPTH ADDRESS..., the trailer 0 1 0, and then its maps as text.
 */
#include "import/common/whole.h"
#include "import/formats.h"
#include "import/gperftools/mapped.h"
#include "util/clock.h"
#include "util/cursor.h"

enum { HEADER_WORDS = 5, PERIOD_WORD = 3, RECORD_HEAD_WORDS = 2, HELD_PER_BYTE = 4 };

typedef struct {
    Slice bytes;
    size_t width;
} Words;

static size_t word_count(Words words)
{
    return words.bytes.length / words.width;
}

static uint64_t word_at(Words words, size_t index)
{
    Cursor word = cursor_over(slice_tail(words.bytes, index * words.width));

    return cursor_fixed(&word, words.width);
}

/* Their width is 0 if there is no header. */
static Words words_of(Slice bytes)
{
    for (Words words = { bytes, 8 }; words.width >= 4; words.width /= 2)
        if (word_count(words) >= HEADER_WORDS && word_at(words, 0) == 0 && word_at(words, 1) == 3 &&
            word_at(words, 2) == 0 && word_at(words, PERIOD_WORD) <= UINT32_MAX)
            return words;
    return (Words){ 0 };
}

static Match probe_cpu(Slice head)
{
    return words_of(head).width ? MATCH_CERTAIN : MATCH_NONE;
}

/* The words of the record there; 0 if it is not whole. */
static size_t record_length(Words words, size_t at)
{
    size_t left = word_count(words) - at;

    if (left < RECORD_HEAD_WORDS || word_at(words, at + 1) > left - RECORD_HEAD_WORDS)
        return 0;
    return RECORD_HEAD_WORDS + word_at(words, at + 1);
}

static void check_record(Mapped *mapped, Words words, size_t at)
{
    for (size_t i = 0; i < word_at(words, at + 1); i++)
        mapped_check(mapped, word_at(words, at + RECORD_HEAD_WORDS + i), i == 0);
}

static void add_record(Mapped *mapped, Words words, size_t at)
{
    Builder *out = mapped->binaries.out;
    Sample where = { .time = TIME_NONE };
    int64_t count = (int64_t)MIN(word_at(words, at), INT64_MAX), time;

    for (size_t i = word_at(words, at + 1); i--;)
        where.stack =
            mapped_call(mapped, where.stack, word_at(words, at + RECORD_HEAD_WORDS + i), i == 0);
    if (__builtin_mul_overflow(count, word_at(words, PERIOD_WORD) * MICROSECOND, &time))
        time = INT64_MAX;
    builder_add(out, where, builder_standard_metric(out, METRIC_CPU), time);
    builder_add(out, where, builder_standard_metric(out, METRIC_SAMPLES), count);
}

/* Takes the maps from what follows the records. Another profile may follow them. */
static Slice take_maps(Words words, size_t end, Slice *rest)
{
    size_t trailer = record_length(words, end);
    Slice maps = trailer ? slice_tail(words.bytes, (end + trailer) * words.width) : slice_of("");
    size_t length = strnlen(maps.data, maps.length);

    *rest = slice_tail(maps, length);
    return slice_head(maps, length);
}

static bool read_cpu(Source *in, Builder *out, const ImportOptions *options, Error *err)
{
    Slice rest = peek_whole(in, out, HELD_PER_BYTE);
    bool opened = true;

    for (Words words; opened && (words = words_of(rest)).width;) {
        size_t end = HEADER_WORDS;
        Mapped mapped;

        while (record_length(words, end) && word_at(words, end))
            end += record_length(words, end);
        opened = mapped_open(&mapped, take_maps(words, end, &rest), in, out, options, err);
        for (size_t at = HEADER_WORDS; opened && at < end; at += record_length(words, at))
            check_record(&mapped, words, at);
        mapped_choose_files(&mapped);
        for (size_t at = HEADER_WORDS; opened && at < end; at += record_length(words, at))
            add_record(&mapped, words, at);
        mapped_close(&mapped);
    }
    return opened && (profile_has_data(builder_profile(out)) ||
                      fail(err, "the profile has no samples; run the program for longer, or raise "
                                "CPUPROFILE_FREQUENCY"));
}

const Importer gperftools_cpu_importer = { "gperftools CPU", probe_cpu, read_cpu, TAKES_ELF };
