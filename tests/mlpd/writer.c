#include "mlpd/writer.h"

#include "support/paths.h"

enum { BUFFER_HEADER_BYTES = 48, POINTER_BASE = 0x5000, OBJECT_BASE = 0x300, CODE_BYTES = 16 };

static void put_byte(StockLog *log, unsigned byte)
{
    array_push(&log->bytes, (char)byte);
}

static void put_fixed(StockLog *log, uint64_t value, int size)
{
    for (int i = 0; i < size; i++)
        put_byte(log, value >> 8 * i & 0xff);
}

static void put_unsigned(StockLog *log, uint64_t value)
{
    for (; value >= 0x80; value >>= 7)
        put_byte(log, (value & 0x7f) | 0x80);
    put_byte(log, value);
}

static void put_signed(StockLog *log, int64_t value)
{
    for (; value < -64 || value >= 64; value >>= 7)
        put_byte(log, (value & 0x7f) | 0x80);
    put_byte(log, value & 0x7f);
}

static void put_text(StockLog *log, const char *text)
{
    text_add(&log->bytes, (Slice){ text, strlen(text) + 1 });
}

static void put_pointer(StockLog *log, uint64_t pointer)
{
    put_signed(log, (int64_t)(pointer - POINTER_BASE));
}

static void put_object(StockLog *log, uint64_t address)
{
    put_signed(log, (int64_t)((address >> 3) - OBJECT_BASE));
}

static void put_method(StockLog *log, uint64_t method)
{
    put_signed(log, (int64_t)(method - log->method));
    log->method = method;
}

static void put_flags(StockLog *log)
{
    if (log->version < 13)
        put_unsigned(log, 0);
}

static void put_event(StockLog *log, uint8_t code, int64_t time)
{
    put_byte(log, code);
    put_unsigned(log, (uint64_t)time - log->time);
    log->time = (uint64_t)time;
}

void emit_code(StockLog *log, uint8_t code)
{
    put_event(log, code, (int64_t)log->time);
}

static void put_code_untimed_before_13(StockLog *log, uint8_t code)
{
    if (log->version < 13)
        put_byte(log, code);
    else
        emit_code(log, code);
}

static size_t frame_count(const uint64_t *frames)
{
    size_t count = 0;

    while (frames && frames[count])
        count++;
    return count;
}

static void put_backtrace(StockLog *log, const uint64_t *frames)
{
    put_flags(log);
    put_unsigned(log, frame_count(frames));
    for (; *frames; frames++)
        (log->version < 13 ? put_pointer : put_method)(log, *frames);
}

static void end_buffer(StockLog *log)
{
    size_t length = log->bytes.count - log->buffer_start - BUFFER_HEADER_BYTES;

    for (int i = 0; i < 4 && log->buffer_start; i++)
        log->bytes.items[log->buffer_start + 4 + i] = (char)(length >> 8 * i);
}

void emit_buffer(StockLog *log, uint64_t thread, int64_t time)
{
    end_buffer(log);
    log->buffer_start = log->bytes.count;
    log->thread = thread;
    log->time = (uint64_t)time;
    put_fixed(log, 0x4d504c01, 8);
    put_fixed(log, log->time, 8);
    put_fixed(log, POINTER_BASE, 8);
    put_fixed(log, OBJECT_BASE, 8);
    put_fixed(log, thread, 8);
    put_fixed(log, log->method, 8);
}

StockLog stock_log_new(unsigned version, unsigned pointer_size)
{
    static const char *const texts[] = { "log", "x86-64", "linux" };
    unsigned major = version >= 16 ? 3 : version >= 14 ? 2 : version == 13;
    StockLog log = { .version = version };

    put_fixed(&log, 0x4d505a01, 4);
    put_byte(&log, major);
    put_byte(&log, major ? 0 : 4);
    put_byte(&log, version);
    put_byte(&log, pointer_size);
    put_fixed(&log, UINT64_C(1300000000000), 8);
    if (major >= 3)
        put_fixed(&log, 0, 8);
    put_fixed(&log, 0, 8);
    put_fixed(&log, 4242, 4);
    put_fixed(&log, 0, major ? 2 : 4);
    for (size_t i = 0; i < LENGTH(texts) && major; i++) {
        put_fixed(&log, strlen(texts[i]) + 1, 4);
        put_text(&log, texts[i]);
    }
    emit_buffer(&log, MAIN_THREAD, 0);
    if (version >= 11)
        emit_thread(&log, THREAD_STARTS, MAIN_THREAD, NULL);
    emit_thread(&log, THREAD_NAMED, MAIN_THREAD, "Main");
    return log;
}

const char *stock_log_save(StockLog *log, const char *name)
{
    end_buffer(log);

    const char *path = scratch_bytes(name, text_slice(&log->bytes));
    array_free(&log->bytes);
    return path;
}

const char *stock_log_finish(StockLog *log, const char *name)
{
    if (log->version >= 11)
        emit_thread(log, THREAD_ENDS, MAIN_THREAD, NULL);
    return stock_log_save(log, name);
}

static void put_entity(StockLog *log, uint8_t code, unsigned kind, uint64_t id)
{
    emit_code(log, code);
    put_byte(log, kind);
    put_pointer(log, id);
}

void emit_thread(StockLog *log, uint8_t code, uint64_t thread, const char *name)
{
    put_entity(log, code, 5, thread);
    put_flags(log);
    if (name)
        put_text(log, name);
}

void emit_image(StockLog *log, uint64_t image, const char *path)
{
    put_entity(log, 0x22, 2, image);
    put_flags(log);
    put_text(log, path);
    if (log->version >= 16)
        put_text(log, "00000000-0000-0000-0000-000000000000");
}

void emit_image_end(StockLog *log, uint64_t image, const char *path)
{
    put_entity(log, 0x42, 2, image);
    put_flags(log);
    put_text(log, path);
}

void emit_class(StockLog *log, uint64_t class, uint64_t image, const char *name)
{
    put_entity(log, 0x22, 1, class);
    put_pointer(log, image);
    put_flags(log);
    put_text(log, name);
}

void emit_vtable(StockLog *log, uint64_t vtable, uint64_t domain, uint64_t class)
{
    if (log->version < 15)
        return;
    put_entity(log, 0x22, 7, vtable);
    put_pointer(log, domain);
    put_pointer(log, class);
}

uint64_t stock_log_type(const StockLog *log, uint64_t vtable, uint64_t class)
{
    return log->version >= 15 ? vtable : class;
}

void emit_domain_end(StockLog *log, uint64_t domain)
{
    put_entity(log, 0x42, 4, domain);
    put_flags(log);
}

void emit_method(StockLog *log, uint64_t method, const char *name)
{
    emit_code(log, 0x43);
    put_method(log, method);
    put_pointer(log, method);
    put_unsigned(log, CODE_BYTES);
    put_text(log, name);
}

void emit_enter(StockLog *log, int64_t time, uint64_t method)
{
    put_event(log, 0x23, time);
    put_method(log, method);
}

void emit_leave(StockLog *log, int64_t time, uint64_t method)
{
    put_event(log, 0x13, time);
    put_method(log, method);
}

void emit_unwind(StockLog *log, int64_t time, uint64_t method)
{
    put_event(log, 0x33, time);
    put_method(log, method);
}

void emit_allocation(StockLog *log, uint64_t type, uint64_t address, uint64_t size,
                     const uint64_t *frames)
{
    emit_code(log, frames ? 0x10 : 0x00);
    put_pointer(log, type);
    put_object(log, address);
    put_unsigned(log, size);
    if (frames)
        put_backtrace(log, frames);
}

void emit_throw(StockLog *log, uint64_t address, const uint64_t *frames)
{
    emit_code(log, frames ? 0x84 : 0x04);
    put_object(log, address);
    if (frames)
        put_backtrace(log, frames);
}

void emit_monitor(StockLog *log, int64_t time, unsigned state, uint64_t address)
{
    put_event(log, log->version >= 14 ? 0x05 : 0x05 | state << 4, time);
    if (log->version >= 14)
        put_byte(log, state);
    put_object(log, address);
}

void emit_sample(StockLog *log, int64_t time, uint64_t thread, uint64_t address,
                 const uint64_t *frames)
{
    if (log->version >= 13)
        put_event(log, 0x07, time);
    else
        put_byte(log, 0x07);
    if (log->version <= 13)
        put_byte(log, 1);
    if (log->version < 13)
        put_unsigned(log, (uint64_t)time);
    if (log->version >= 11)
        put_pointer(log, thread);
    put_unsigned(log, 1);
    put_pointer(log, address);
    if (log->version < 6)
        return;
    put_unsigned(log, frame_count(frames));
    for (size_t i = frame_count(frames); i-- > 0;) {
        put_method(log, frames[i]);
        put_fixed(log, 0, log->version < 13 ? 2 : 0);
    }
}

void emit_symbol(StockLog *log, uint64_t address, const char *name)
{
    put_code_untimed_before_13(log, 0x17);
    put_pointer(log, address);
    put_unsigned(log, 0);
    put_text(log, name);
}

void emit_gc_phase(StockLog *log, int64_t time, unsigned phase, unsigned generation)
{
    put_event(log, 0x11, time);
    put_byte(log, phase);
    put_byte(log, generation);
}

void emit_move(StockLog *log, uint64_t from, uint64_t to)
{
    emit_code(log, 0x31);
    put_unsigned(log, 2);
    put_object(log, from);
    put_object(log, to);
}

void emit_heap_object(StockLog *log, uint64_t address, uint64_t type, uint64_t size,
                      uint64_t target)
{
    put_code_untimed_before_13(log, 0x26);
    put_object(log, address);
    put_pointer(log, type);
    put_unsigned(log, size);
    if (log->version >= 16)
        put_byte(log, 1);
    put_unsigned(log, target != 0);
    if (target) {
        put_unsigned(log, 16);
        put_object(log, target);
    }
}

void emit_root(StockLog *log, uint64_t address, uint64_t vtable)
{
    enum { STATICS = 0x9000 };

    if (log->version >= 15) {
        emit_code(log, 0x46);
        put_pointer(log, STATICS);
        put_unsigned(log, 64);
        put_byte(log, 3);
        put_pointer(log, vtable);
        put_text(log, "Static Fields");
    }
    put_code_untimed_before_13(log, 0x36);
    put_unsigned(log, 1);
    if (log->version >= 15) {
        put_pointer(log, STATICS + 8);
        put_object(log, address);
    } else {
        put_unsigned(log, 1);
        put_object(log, address);
        put_byte(log, 3);
        put_unsigned(log, 0);
    }
}

void emit_counter(StockLog *log, const char *name, int64_t first, int64_t second)
{
    enum { INDEX = 1, LONG = 3 };

    put_code_untimed_before_13(log, 0x37);
    put_unsigned(log, 1);
    put_unsigned(log, 1 << 9);
    put_text(log, name);
    put_fixed(log, LONG, 3); /* type, unit, variance */
    put_unsigned(log, INDEX);
    for (int i = 0; i < 2; i++) {
        put_event(log, 0x47, (int64_t)log->time + (log->version >= 13));
        put_unsigned(log, INDEX);
        put_byte(log, LONG);
        put_signed(log, i ? second : first);
        put_unsigned(log, 0);
    }
}

static void put_handles(StockLog *log, uint64_t method)
{
    bool traced = log->version >= 11;

    emit_code(log, traced ? 0x61 : 0x41);
    put_fixed(log, 0x0702, 2);
    put_object(log, 0x8000);
    if (traced)
        put_backtrace(log, FRAMES(method));
    emit_code(log, 0x51);
    put_fixed(log, 0x0702, 2);
}

void emit_noise(StockLog *log, uint64_t method)
{
    put_handles(log, method);
    emit_code(log, 0x14); /* a finally clause */
    put_fixed(log, 2, 2);
    put_method(log, method);
    if (log->version >= 14)
        put_object(log, 0);
    if (log->version >= 8) {
        emit_code(log, 0x18);
        put_byte(log, log->version >= 14 ? 5 : 6);
        put_pointer(log, 0xe000);
        put_unsigned(log, 32);
        put_text(log, "trampoline");
    }
    if (log->version >= 13) {
        emit_code(log, 0x0a);
        put_byte(log, 0);
        emit_code(log, 0xa1);
        put_object(log, 0x8000);
    }
}
