/*
 * A buffered stream of bytes from a file or a pipe, with compression and encodings undone.
 *
 * A source that fails, is damaged or is cancelled simply ends. Readers therefore only look for
 * the end, and whoever opened the source asks source_state afterwards.
 */
#ifndef PROWL_UTIL_SOURCE_H
#define PROWL_UTIL_SOURCE_H

#include "util/error.h"
#include "util/text.h"

typedef struct Source Source;

typedef enum {
    SOURCE_SOUND,
    SOURCE_DAMAGED, /* ended early; what was read is good */
    SOURCE_FAILED,
    SOURCE_STOPPED, /* by its watcher, or for lack of memory */
} SourceState;

/*
 * Called before each read from the file and every few milliseconds of waiting for a pipe, on the
 * thread that reads. Counts are bytes of the file as stored; `size` is 0 for a pipe.
 */
typedef struct {
    bool (*keep_going)(void *context, uint64_t done, uint64_t size);
    void *context;
} Watcher;

/* "-" is standard input. */
Source *source_open(const char *path, Watcher watcher, Error *err);

/* Takes over the descriptor. */
Source *source_from_fd(int fd, Watcher watcher);
void source_free(Source *source);

/* The file's path, or NULL for a pipe. */
const char *source_path(const Source *source);

/* `problem` is filled unless the source is sound. */
SourceState source_state(const Source *source, Error *problem);

/*
 * The bytes ahead, without consuming them: at least `wanted` unless the source ends first, and
 * often more. They hold until the next peek or line. Memory grows only as bytes really arrive.
 */
Slice source_peek(Source *source, size_t wanted);

/* Consumes bytes that a peek has shown. */
void source_skip(Source *source, size_t count);

/* Consumes bytes unseen, or all that are left. In a plain file they are not even read. */
void source_pass(Source *source, uint64_t count);

/* Consumes bytes that a peek has shown, and keeps them: `into` trades storage with the source. */
void source_take(Source *source, size_t count, Text *into);

/* The next line without its LF, CRLF or CR. False at the end. */
bool source_line(Source *source, Slice *line);

/* Consumes the next line only if it is `line`, ends with LF and has already arrived. */
bool source_take_line(Source *source, Slice line);

/* Whether the line last returned had no line end. */
bool source_ended_mid_line(const Source *source);

/* Decoded bytes consumed, and the number of the line last returned. */
uint64_t source_offset(const Source *source);
uint64_t source_line_number(const Source *source);

#endif
