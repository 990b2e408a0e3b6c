#include "record/processes/thread_name.h"

#include <stdio.h>

#include "util/process.h"

ThreadName thread_name(pid_t tid)
{
    Text content = process_file(tid, "comm");
    ThreadName name;

    snprintf(name.text, sizeof name.text, "%.*s", SLICE_SHOWN(slice_trim(text_slice(&content))));
    array_free(&content);
    return name;
}
