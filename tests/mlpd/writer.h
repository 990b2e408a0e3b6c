/* Builds MLPD logs of any data version, for what no Mono at hand will write. */
#ifndef PROWL_TESTS_MLPD_WRITER_H
#define PROWL_TESTS_MLPD_WRITER_H

#include "util/text.h"

typedef struct {
    unsigned version;
    Text bytes;
    size_t buffer_start; /* 0 before the first buffer */
    uint64_t thread, time, method;
} StockLog;

/* Pointers of methods, the outermost first, up to a 0. */
#define FRAMES(...) ((const uint64_t[]){ __VA_ARGS__, 0 })

enum { THREAD_NAMED = 0x02, THREAD_STARTS = 0x22, THREAD_ENDS = 0x42, MAIN_THREAD = 0x7700 };

/* Opens with a buffer of the main thread, which starts at time 0. Times are nanoseconds. */
StockLog stock_log_new(unsigned version, unsigned pointer_size);
void emit_buffer(StockLog *log, uint64_t thread, int64_t time);

/* Both free the log and return the path of a scratch file. The first ends the main thread. */
const char *stock_log_finish(StockLog *log, const char *name);
const char *stock_log_save(StockLog *log, const char *name);

/* An event's code, at the time of the last one. */
void emit_code(StockLog *log, uint8_t code);

void emit_thread(StockLog *log, uint8_t code, uint64_t thread, const char *name);
void emit_image(StockLog *log, uint64_t image, const char *path);
void emit_image_end(StockLog *log, uint64_t image, const char *path);
void emit_class(StockLog *log, uint64_t class, uint64_t image, const char *name);
void emit_method(StockLog *log, uint64_t method, const char *name);

/* Writes nothing before version 15; `stock_log_type` gives what objects then refer to. */
void emit_vtable(StockLog *log, uint64_t vtable, uint64_t domain, uint64_t class);
uint64_t stock_log_type(const StockLog *log, uint64_t vtable, uint64_t class);
void emit_domain_end(StockLog *log, uint64_t domain);

void emit_enter(StockLog *log, int64_t time, uint64_t method);
void emit_leave(StockLog *log, int64_t time, uint64_t method);
void emit_unwind(StockLog *log, int64_t time, uint64_t method);

/* `frames` may be NULL. */
void emit_allocation(StockLog *log, uint64_t type, uint64_t address, uint64_t size,
                     const uint64_t *frames);
void emit_throw(StockLog *log, uint64_t address, const uint64_t *frames);
void emit_monitor(StockLog *log, int64_t time, unsigned state, uint64_t address);

/* A method's code lies at its pointer, so that is an address within it. */
void emit_sample(StockLog *log, int64_t time, uint64_t thread, uint64_t address,
                 const uint64_t *frames);
void emit_symbol(StockLog *log, uint64_t address, const char *name);

void emit_gc_phase(StockLog *log, int64_t time, unsigned phase, unsigned generation);
void emit_move(StockLog *log, uint64_t from, uint64_t to);
void emit_heap_object(StockLog *log, uint64_t address, uint64_t type, uint64_t size,
                      uint64_t target);

/* A static of the class with that vtable. */
void emit_root(StockLog *log, uint64_t address, uint64_t vtable);

/* Defines a counter, and logs each of the differences. */
void emit_counter(StockLog *log, const char *name, int64_t first, int64_t second);

/* One of each event that prowl passes over. */
void emit_noise(StockLog *log, uint64_t method);

#endif
