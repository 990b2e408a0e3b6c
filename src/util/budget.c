#include "util/budget.h"

#include <fcntl.h>
#include <inttypes.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>

#include "util/allowance.h"

enum {
    SHARE_OF_ROOM = 128, /* small, since what is charged can lead a library to take much more */
    LEAST_LEEWAY = 64 << 10,
    LEAST_EXCESS = 8 << 20,
};

/* No machine has it, and sums of a few do not overflow. */
#define MOST_BYTES (UINT64_C(1) << 60)

/* The allocators have no other way to learn of these. */
static _Thread_local Budget *current;
static void (*last_resort)(const Error *why); /* only in a dedicated process */

static int64_t bounded(uint64_t bytes)
{
    return (int64_t)(bytes < MOST_BYTES ? bytes : MOST_BYTES);
}

static int64_t status_bytes(const char *status, const char *key)
{
    const char *line = strstr(status, key);

    return line ? strtoll(line + strlen(key), NULL, 10) * 1024 : 0;
}

/* Mapped files are left out, as the kernel can drop their pages. This must not allocate. */
static int64_t held_by_process(void)
{
    char status[16 << 10];
    int saved = errno, fd = open("/proc/thread-self/status", O_RDONLY | O_CLOEXEC);
    ssize_t length = fd < 0 ? 0 : read(fd, status, sizeof status - 1);

    if (fd >= 0)
        close(fd);
    errno = saved;
    status[length > 0 ? length : 0] = '\0';
    return status_bytes(status, "\nRssAnon:") + status_bytes(status, "\nVmSwap:");
}

void budget_open(Budget *budget, size_t limit)
{
    budget->limit = bounded(limit ? limit : memory_allowance() / 2);
    budget->before = held_by_process() - budget->used;
    budget->ask_at = 0;
    budget->spent_at = 0;
}

/* How far those bytes would go past the point where the budget is spent; 0 if they fit. */
static int64_t excess_with(Budget *budget, int64_t bytes)
{
    int64_t used = held_by_process() - budget->before;

    /* A budget for a part is not charged itself, but the one for the whole is. */
    if (current && !last_resort && used > current->charged)
        used = current->charged;

    int64_t room = budget->limit - used - bytes;

    budget->used = used;
    budget->ask_at = budget->charged + LEAST_LEEWAY + (room > 0 ? room / SHARE_OF_ROOM : 0);
    if (room >= 0)
        return 0;
    if (!budget->spent_at)
        budget->spent_at = used > budget->limit ? used : budget->limit;
    return used + bytes - budget->spent_at;
}

bool budget_allows(Budget *budget, uint64_t bytes)
{
    if (budget->spent_at)
        return false;
    budget->ask_at -= bounded(bytes);
    if (budget->charged >= budget->ask_at)
        excess_with(budget, bounded(bytes));
    return !budget->spent_at;
}

bool budget_refuse(const Budget *budget, Error *err)
{
    return fail(err,
                "the profile needs more than the limit of %" PRId64 " MiB of memory; "
                "--max-memory raises it",
                budget->limit >> 20);
}

Budget *budget_switch(Budget *budget)
{
    Budget *earlier = current;

    current = budget;
    return earlier;
}

Budget *budget_current(void)
{
    return current;
}

static void give_up(const Budget *budget)
{
    static atomic_flag is_ending = ATOMIC_FLAG_INIT;
    Error why;

    current = NULL;
    while (atomic_flag_test_and_set(&is_ending))
        pause();
    budget_refuse(budget, &why);
    if (budget->file)
        fail_within(&why, "%s", budget->file);
    last_resort(&why);
}

bool budget_charge(uint64_t bytes)
{
    Budget *budget = current;

    if (!budget)
        return true;
    budget->charged += bounded(bytes);
    if (budget->charged >= budget->ask_at &&
        excess_with(budget, bounded(bytes)) > budget->limit / 4 + LEAST_EXCESS && last_resort)
        give_up(budget);
    return !budget->spent_at;
}

void budget_dedicate_process(void (*end_program)(const Error *why))
{
    last_resort = end_program;
}
