/*
 * A value change dump, as of IEEE 1364. Each thread is a scope, with a wire for each function that
 * is high while the function is on the stack, the stack's depth, and the running function's name
 * as one of GTKWave's string signals.
 */
#include <ctype.h>
#include <inttypes.h>

#include "export/moments.h"
#include "export/writers.h"
#include "util/dictionary.h"

enum { LONGEST_WORD = 200, DEPTH_BITS = 17 };

/* A signal's code in the file is a letter for its kind and a number. */
typedef struct {
    const View *view;
    const Profile *profile;
    FILE *out;
    Dictionary scopes, names; /* the words given to threads and to functions */
    Slice *words;             /* by function */
    Map wires;                /* from 1, by thread and function */
    uint32_t *nesting;        /* by wire */
    uint32_t *depths;         /* by thread */
} WaveDump;

/* Names are ASCII and end at a blank, and dots, brackets and dollars all mean something. */
static Text word_of(Slice name)
{
    Text word = { 0 };

    for (bool gap = false; name.length && word.count < LONGEST_WORD;) {
        uint32_t character = take_character(&name);
        bool ascii = character < 0x80;
        bool kept = !ascii || character == '_' || isalnum((int)character);

        if (kept && gap && word.count)
            array_push(&word, '_');
        if (!ascii)
            text_format(&word, "u%04" PRIX32, character);
        else if (kept)
            array_push(&word, (char)character);
        gap = !kept;
    }
    if (word.count == 0)
        array_push(&word, '_');
    return word;
}

/*
 * Viewers know a signal by its name, so one that is taken gets a number. `taken` keeps the result.
 */
static Slice unique_word(Dictionary *taken, Slice name)
{
    Text word = word_of(name);
    size_t stem = word.count;

    while (*dictionary_at(taken, text_slice(&word))) {
        word.count = stem;

        uint32_t number = ++*dictionary_at(taken, text_slice(&word));
        text_format(&word, "__%" PRIu32, number);
    }

    DictionaryEntry *entry = dictionary_entry(taken, text_slice(&word));
    entry->value = 1;
    array_free(&word);
    return entry->key;
}

static void write_word(FILE *out, Slice word)
{
    fwrite(word.data, 1, word.length, out);
}

static uint32_t wire_of(const WaveDump *dump, const CallMoment *moment)
{
    return map_get(&dump->wires, pack_pair(moment->thread, moment->function));
}

static void declare_thread(WaveDump *dump, ThreadId thread)
{
    Text title = { 0 };

    fputs("$scope module ", dump->out);
    write_word(dump->out,
               unique_word(&dump->scopes, slice_of(thread_title(dump->profile, thread, &title))));
    fprintf(dump->out,
            " $end\n$var string 1 r%" PRIu32 " running $end\n"
            "$var integer %d d%" PRIu32 " depth $end\n$scope module functions $end\n",
            thread, DEPTH_BITS, thread);
    array_free(&title);
}

static void declare_wire(WaveDump *dump, const CallMoment *moment)
{
    uint32_t wire = (uint32_t)dump->wires.count + 1;
    Slice *word = &dump->words[moment->function];

    map_put(&dump->wires, pack_pair(moment->thread, moment->function), wire);
    fprintf(dump->out, "$var wire 1 w%" PRIu32 " ", wire);
    if (!word->length)
        *word =
            unique_word(&dump->names, exported_name(dump->view, dump->profile, moment->function));
    write_word(dump->out, *word);
    fputs(" $end\n", dump->out);
}

static void write_thread_state(const WaveDump *dump, ThreadId thread, FunctionId running)
{
    uint32_t depth = dump->depths[thread];

    fputc('s', dump->out);
    if (running)
        write_word(dump->out, dump->words[running]);
    else
        fputc('-', dump->out);
    fprintf(dump->out, " r%" PRIu32 "\nb", thread);
    for (int bit = 31 - __builtin_clz(depth | 1); bit >= 0; bit--)
        fputc(depth >> bit & 1 ? '1' : '0', dump->out);
    fprintf(dump->out, " d%" PRIu32 "\n", thread);
}

static bool starts_thread(const Moments *moments, size_t at)
{
    return at == 0 || at == moments->count ||
           moments->items[at].thread != moments->items[at - 1].thread;
}

static void write_header(WaveDump *dump, const Moments *moments)
{
    fputs("$version prowl $end\n$timescale 1 ns $end\n", dump->out);
    for (size_t i = 0; i < moments->count; i++) {
        if (starts_thread(moments, i))
            declare_thread(dump, moments->items[i].thread);
        if (!wire_of(dump, &moments->items[i]))
            declare_wire(dump, &moments->items[i]);
        if (starts_thread(moments, i + 1))
            fputs("$upscope $end\n$upscope $end\n", dump->out);
    }
    fputs("$enddefinitions $end\n#0\n$dumpvars\n", dump->out);
    for (size_t i = 0; i < moments->count; i++)
        if (starts_thread(moments, i))
            write_thread_state(dump, moments->items[i].thread, 0);
    for (size_t wire = 1; wire <= dump->wires.count; wire++)
        fprintf(dump->out, "0w%zu\n", wire);
    fputs("$end\n", dump->out);
}

static void write_change(WaveDump *dump, const CallMoment *moment)
{
    uint32_t wire = wire_of(dump, moment);

    if (moment->is_entry) {
        dump->depths[moment->thread]++;
        if (dump->nesting[wire]++ == 0)
            fprintf(dump->out, "1w%" PRIu32 "\n", wire);
    } else {
        dump->depths[moment->thread]--;
        if (--dump->nesting[wire] == 0)
            fprintf(dump->out, "0w%" PRIu32 "\n", wire);
    }
    write_thread_state(dump, moment->thread, moment->running);
}

static int compare_moments(const void *left, const void *right)
{
    const CallMoment *a = left, *b = right;

    return a->time != b->time ? ORDER(a->time, b->time) : ORDER(a->order, b->order);
}

bool write_vcd(View *view, FILE *out, Error *err)
{
    WaveDump dump = { .view = view, .profile = view_profile(view), .out = out };
    Moments moments = moments_of(view);
    int64_t now = 0;

    (void)err;
    dump.depths = xcalloc(dump.profile->threads.count, sizeof *dump.depths);
    dump.words = xcalloc(dump.profile->functions.count, sizeof *dump.words);
    write_header(&dump, &moments);
    dump.nesting = xcalloc(dump.wires.count + 1, sizeof *dump.nesting);
    array_sort(&moments, compare_moments);
    for (size_t i = 0; i < moments.count; i++) {
        if (moments.items[i].time > now) {
            now = moments.items[i].time;
            fprintf(out, "#%" PRId64 "\n", now);
        }
        write_change(&dump, &moments.items[i]);
    }
    array_free(&moments);
    map_free(&dump.wires);
    dictionary_free(&dump.scopes);
    dictionary_free(&dump.names);
    free(dump.words);
    free(dump.nesting);
    free(dump.depths);
    return true;
}
