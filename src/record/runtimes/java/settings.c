#include "record/runtimes/java/settings.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "util/clock.h"
#include "util/file.h"
#include "util/text.h"

/* Each sample stops its thread with a signal. */
enum { DEFAULT_RATE = 100 };

static void add_event(Text *text, const char *event, const char *setting, const char *value)
{
    text_format(
        text,
        "<event name='jdk.%s'><setting name='enabled'>true</setting>"
        "<setting name='stackTrace'>true</setting><setting name='%s'>%s</setting></event>\n",
        event, setting, value);
}

int64_t java_sampling_interval(uint32_t rate)
{
    return (int64_t)(1000 / (rate ? MIN(rate, 1000) : DEFAULT_RATE)) * MILLISECOND;
}

static void add_sampling(Text *text, uint32_t rate)
{
    static const char *const waits[] = { "JavaMonitorEnter", "JavaMonitorWait", "ThreadPark",
                                         "ThreadSleep",      "SocketRead",      "SocketWrite",
                                         "FileRead",         "FileWrite" };
    char *period = xformat("%d ms", (int)(java_sampling_interval(rate) / MILLISECOND));

    add_event(text, "ExecutionSample", "period", period);
    for (size_t i = 0; i < LENGTH(waits); i++)
        add_event(text, waits[i], "threshold", "1 ms");
    free(period);
}

bool java_settings_write(int folder, const char *name, Modes modes, uint32_t rate)
{
    int fd = openat(folder, name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    Text text = { 0 };

    if (fd < 0)
        return false;
    text_add(&text, slice_of("<configuration version='2.0'>\n"));
    if (modes & MODE_SAMPLE)
        add_sampling(&text, rate);
    if (modes & MODE_ALLOC) {
        /* Each is a buffer's worth. JVM 11 lacks the throttled event. */
        add_event(&text, "ObjectAllocationInNewTLAB", "enabled", "true");
        add_event(&text, "ObjectAllocationOutsideTLAB", "enabled", "true");
    }
    text_add(&text, slice_of("</configuration>\n"));

    bool is_written = fchmod(fd, 0644) == 0 && write_all(fd, text_slice(&text));

    close(fd);
    array_free(&text);
    return is_written;
}
