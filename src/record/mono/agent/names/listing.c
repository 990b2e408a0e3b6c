#include "record/mono/agent/names/listing.h"

#include <inttypes.h>
#include <mono/metadata/mono-debug.h>
#include <stdio.h>

#include "record/mono/agent/names/names.h"
#include "record/mono/code_list.h"
#include "util/memory.h"

/* prowl's last look in a period can come a little after the agent's last flush. */
#define AFTER_PAUSE (100 * MILLISECOND)

/* A dynamic method's code can be freed at any time, so what is needed of that is copied. */
typedef struct Compiled {
    struct Compiled *older;
    MonoMethod *method;
    MonoDomain *domain;
    int64_t time;
    const uint8_t *start;
    int size;
    uint8_t prologue[PROLOGUE_BYTES];
} Compiled;

/* Mono's header leaves it opaque. */
typedef struct {
    uint32_t il_offset, native_offset;
} CodePoint;

static _Atomic(Compiled *) unlisted;
static char *run_folder;

static void on_compiled(UNUSED MonoProfiler *self, MonoMethod *method, MonoJitInfo *code)
{
    /* The end is also reported under other methods that share the code. */
    Compiled *compiled = method == mono_jit_info_get_method(code) ? malloc(sizeof *compiled) : NULL;

    if (!compiled)
        return;
    *compiled = (Compiled){ unlisted,
                            method,
                            mono_domain_get(),
                            clock_now(),
                            mono_jit_info_get_code_start(code),
                            .size = mono_jit_info_get_code_size(code) };
    memcpy(compiled->prologue, compiled->start, (size_t)MIN(compiled->size, PROLOGUE_BYTES));
    while (!atomic_compare_exchange_weak(&unlisted, &compiled->older, compiled))
        continue;
}

void listing_install(void)
{
    const char *folder = getenv(ENV_RUN_FOLDER);

    run_folder = folder ? strdup(folder) : NULL;
    if (run_folder)
        mono_profiler_set_jit_done_callback(mono_profiler_create(NULL), on_compiled);
}

static void write_text(FILE *out, const char *text)
{
    fputc_unlocked('\t', out);
    for (; text && *text; text++)
        fputc_unlocked(*text == '\t' || *text == '\n' ? ' ' : *text, out);
}

static void write_lines(FILE *out, MonoDebugMethodInfo *symbols, const Compiled *compiled)
{
    MonoDebugMethodJitInfo *map = mono_debug_find_method(compiled->method, compiled->domain);

    for (uint32_t i = 0; map && i < map->num_line_numbers; i++) {
        CodePoint point = ((const CodePoint *)map->line_numbers)[i];
        MonoDebugSourceLocation *place =
            mono_debug_method_lookup_location(symbols, (int)point.il_offset);

        if (place)
            fprintf(out, "\t%" PRIu32 "\t%" PRIu32, point.native_offset, place->row);
        mono_debug_free_source_location(place);
    }
    if (map)
        mono_debug_free_method_jit_info(map);
}

static void write_body(FILE *out, const Compiled *compiled)
{
    MonoMethod *method = compiled->method;
    MonoDebugMethodInfo *symbols = mono_debug_lookup_method(method);
    MonoDebugSourceLocation *first = symbols ? mono_debug_method_lookup_location(symbols, 0) : NULL;
    char *name = method_name(method);

    fprintf(out, "%" PRIuPTR "\t%d\t%" PRId64 "\t", (uintptr_t)compiled->start, compiled->size,
            compiled->time);
    for (int i = 0; i < compiled->size && i < PROLOGUE_BYTES; i++) {
        fputc_unlocked("0123456789abcdef"[compiled->prologue[i] / 16], out);
        fputc_unlocked("0123456789abcdef"[compiled->prologue[i] % 16], out);
    }
    write_text(out, name);
    write_text(out, module_name(mono_method_get_class(method)));
    write_text(out, first ? first->source_file : NULL);
    fprintf(out, "\t%" PRIu32, first ? first->row : 0);
    if (symbols)
        write_lines(out, symbols, compiled);
    fputc_unlocked('\n', out);
    mono_debug_free_source_location(first);
    mono_free(name);
}

/* The program may close or reuse any descriptor, so this one is open only for the moment. */
static void append(const char *text, size_t length)
{
    char path[PATH_MAX];

    snprintf(path, sizeof path, CODE_LIST_PATH, run_folder, getpid());

    int fd = protocol_folder_is_ours(run_folder)
                 ? open(path, O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC | O_NOFOLLOW, 0600)
                 : -1;

    for (ssize_t count; fd >= 0 && length > 0 && (count = write(fd, text, length)) > 0;
         length -= (size_t)count)
        text += count;
    if (fd >= 0)
        close(fd);
}

void listing_write(void)
{
    if (!run_folder)
        return;

    int64_t whole_until = clock_now() + (current_period ? 0 : AFTER_PAUSE);
    char *text = NULL;
    size_t length = 0;
    FILE *out = open_memstream(&text, &length);

    for (Compiled *older, *at = atomic_exchange(&unlisted, NULL); at; at = older) {
        older = at->older;
        if (out)
            write_body(out, at);
        free(at);
    }
    if (!out)
        return;
    fprintf(out, "%" PRId64 "\n", whole_until);
    if (fclose(out) == 0)
        append(text, length);
    free(text);
}
