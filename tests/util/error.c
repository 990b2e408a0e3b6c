#include "util/source.h"

#include <sys/resource.h>

#include "support/command.h"

Test(error, too_many_open_files_has_a_cure)
{
    const char *path = scratch_text("a", "main 1\n");
    struct rlimit usual;
    Error err;

    getrlimit(RLIMIT_NOFILE, &usual);
    setrlimit(RLIMIT_NOFILE, &(struct rlimit){ 0, usual.rlim_max });

    Source *source = source_open(path, (Watcher){ 0 }, &err);
    setrlimit(RLIMIT_NOFILE, &usual);
    cr_assert_null(source);
    expect_contains(err.message, "`ulimit -n` raises");
}
