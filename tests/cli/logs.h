/* Writes logs whose every figure is known, as a recorder would. */
#ifndef PROWL_TESTS_CLI_LOGS_H
#define PROWL_TESTS_CLI_LOGS_H

#include "log/writer.h"
#include "support/answers.h"
#include "support/script.h"
#include "util/clock.h"
#include "util/memory.h"

/* In the scratch folder. */
LogWriter *start_log(const char *name);
void finish_log(LogWriter *log);

/* Functions from the outermost, with ; between them. Class Lib is in lib.dll, System in mscorlib.
 */
LogId stack_in(LogWriter *log, const char *functions);

/* main calls work. All zeros is a log that counts one sample, and tells no rate. */
typedef struct {
    int64_t samples;
    unsigned rate;
    bool tells_rate, has_cpu;
    ProgramEnding ending;
} SampledLog;

void write_sampled_log(const char *name, SampledLog about);

/* Has something for every view, and for every option to change. */
void write_rich_log(const char *name, int64_t weight);

#define APP_BUILD_ID "0123456789abcdef"

/* The same, where samples in app.exe have met the instruction at `address`. */
void write_rich_log_with_code(const char *name, int64_t weight, uint32_t address);

#endif
