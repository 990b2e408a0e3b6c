#include "recording.h"

#include <criterion/criterion.h>
#include <sys/stat.h>

Recording recording_start(const char *path, const char *function, uint64_t pid)
{
    LogWriter *log = log_open(path);

    cr_assert(log);

    LogFrame frame = { .function =
                           log_function(log, (LogFunction){ .symbol = slice_of(function) }) };
    return (Recording){
        log,
        log_stack(log, 0, frame),
        log_thread(log, (LogThread){ .pid = pid }),
        log_metric(log, (LogMetric){ .name = slice_of("samples") }),
    };
}

bool recording_add(const Recording *recording, int64_t time, int64_t samples)
{
    LogSample where = { .time = time, .stack = recording->stack, .thread = recording->thread };

    log_sample(recording->log, where, &(LogValue){ recording->metric, samples }, 1, NULL);
    return log_flush(recording->log);
}

int64_t size_of_file(const char *path)
{
    struct stat status;

    cr_assert_eq(stat(path, &status), 0);
    return status.st_size;
}
