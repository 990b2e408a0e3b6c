/*
 * Records the entries and exits of firmware's functions, and prints them as a cycle trace that
 * prowl opens. It needs no C library. Compile the code to be measured with -finstrument-functions,
 * and in one file:
 *
 *     #define PROWL_CYCLES() (DWT->CYCCNT)
 *     #include <prowl/probe.h>
 *
 * Other files include it without PROWL_CYCLES. These may be defined as well:
 *
 *     PROWL_RECORDS       the size of the ring, at 12 bytes each; the newest are kept (1024)
 *     PROWL_CONTEXT()     a number for the running task or interrupt (on Cortex-M, the exception's)
 *     PROWL_LOCK()        masks interrupts and gives a uint32_t (on Cortex-M, through PRIMASK)
 *     PROWL_UNLOCK(state) restores them
 *
 * Whatever these call must not be instrumented.
 */
#ifndef PROWL_PROBE_H
#define PROWL_PROBE_H

#include <stdint.h>

#define PROWL_UNTRACED __attribute__((no_instrument_function))

#ifdef __cplusplus
extern "C" {
#endif

/* Empties the ring and begins to record. */
PROWL_UNTRACED void prowl_start(void);
PROWL_UNTRACED void prowl_stop(void);

/* Stops, and hands the trace to `print` a line at a time. */
PROWL_UNTRACED void prowl_dump(void (*print)(const char *line));

#ifdef PROWL_CYCLES

#ifndef PROWL_RECORDS
#define PROWL_RECORDS 1024
#endif

#if defined(__ARM_ARCH_PROFILE) && __ARM_ARCH_PROFILE == 'M'
#ifndef PROWL_CONTEXT
#define PROWL_CONTEXT() prowl_exception_number()
PROWL_UNTRACED static inline uint32_t prowl_exception_number(void)
{
    uint32_t number;

    __asm__ volatile("mrs %0, ipsr" : "=r"(number));
    return number;
}
#endif

#ifndef PROWL_LOCK
#define PROWL_LOCK() prowl_mask_interrupts()
#define PROWL_UNLOCK(state) __asm__ volatile("msr primask, %0" : : "r"(state) : "memory")
PROWL_UNTRACED static inline uint32_t prowl_mask_interrupts(void)
{
    uint32_t before;

    __asm__ volatile("mrs %0, primask\n\tcpsid i" : "=r"(before) : : "memory");
    return before;
}
#endif
#endif

#ifndef PROWL_CONTEXT
#define PROWL_CONTEXT() 0
#endif

#ifndef PROWL_LOCK
#define PROWL_LOCK() 0
#define PROWL_UNLOCK(state) ((void)(state))
#endif

typedef struct {
    uintptr_t function;
    uint32_t cycles;
    uint16_t context;
    char event;
} ProwlRecord;

static struct {
    ProwlRecord records[PROWL_RECORDS];
    uint32_t next, count;
    volatile uint8_t recording;
} prowl_ring;

/* The counter is read under the lock, so that the records are in order of time. */
PROWL_UNTRACED static inline void prowl_record(const void *function, char event)
{
    if (!prowl_ring.recording)
        return;

    uint32_t state = PROWL_LOCK();
    ProwlRecord *record = &prowl_ring.records[prowl_ring.next];
    record->cycles = (uint32_t)(PROWL_CYCLES());
    record->function = (uintptr_t)function;
    record->context = (uint16_t)(PROWL_CONTEXT());
    record->event = event;
    prowl_ring.next = prowl_ring.next + 1 == PROWL_RECORDS ? 0 : prowl_ring.next + 1;
    prowl_ring.count += prowl_ring.count < PROWL_RECORDS;
    PROWL_UNLOCK(state);
}

PROWL_UNTRACED __attribute__((used)) void __cyg_profile_func_enter(void *function, void *caller)
{
    (void)caller;
    prowl_record(function, 'E');
}

PROWL_UNTRACED __attribute__((used)) void __cyg_profile_func_exit(void *function, void *caller)
{
    (void)caller;
    prowl_record(function, 'X');
}

void prowl_start(void)
{
    uint32_t state = PROWL_LOCK();

    prowl_ring.next = prowl_ring.count = 0;
    prowl_ring.recording = 1;
    PROWL_UNLOCK(state);
}

void prowl_stop(void)
{
    prowl_ring.recording = 0;
}

/* Writes backwards, ending just before `end`. Returns where the number starts. */
PROWL_UNTRACED static char *prowl_prepend(char *end, unsigned long value, unsigned base)
{
    do
        *--end = "0123456789abcdef"[value % base];
    while (value /= base);
    if (base == 16) {
        *--end = 'x';
        *--end = '0';
    }
    return end;
}

void prowl_dump(void (*print)(const char *line))
{
    prowl_stop();
    print("cycles,event,function,context\n");
    for (uint32_t age = prowl_ring.count; age > 0; age--) {
        const ProwlRecord *record =
            &prowl_ring.records[(prowl_ring.next + PROWL_RECORDS - age) % PROWL_RECORDS];
        char line[48], *start = line + sizeof line;

        *--start = '\0';
        *--start = '\n';
        start = prowl_prepend(start, record->context, 10);
        *--start = ',';
        start = prowl_prepend(start, record->function, 16);
        *--start = ',';
        *--start = record->event;
        *--start = ',';
        print(prowl_prepend(start, record->cycles, 10));
    }
}

#endif

#ifdef __cplusplus
}
#endif

#endif
