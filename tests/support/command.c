#include "support/command.h"

#include <fcntl.h>
#include <libgen.h>
#include <spawn.h>
#include <stdarg.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

#include "util/memory.h"

void enter_scratch(void)
{
    static bool entered;

    if (entered)
        return;
    entered = true;
    cr_assert_eq(chdir(scratch_file("")), 0);
    setenv("HOME", scratch_file(""), 1);
    setenv("XDG_STATE_HOME", scratch_file("state"), 1);
    setenv("XDG_CONFIG_HOME", scratch_file("config"), 1);
    setenv("SOURCE", source_file("."), 1);
    setenv("LANG", "C.UTF-8", 1);
    setenv("PATH",
           formatted("%s:/usr/bin:/usr/sbin:%s", dirname(until_test_ends(xstrdup(prowl_program()))),
                     getenv("PATH")),
           1);
    unsetenv("LC_ALL");
    unsetenv("NO_COLOR");
    unsetenv("DISPLAY");
    /* Criterion tells its worker processes apart by this; a test's children are not workers. */
    unsetenv("BXFI_MAP");
}

static Result run(char *command)
{
    const char *out = scratch_file(".out"), *err = scratch_file(".err");
    char *argv[] = { "timeout", "-k", "5", "120", "bash", "-o", "pipefail", "-c", command, NULL };
    posix_spawn_file_actions_t files;
    pid_t child;
    int status;

    enter_scratch();
    unlink(out);
    unlink(err);
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_addopen(&files, STDOUT_FILENO, out, O_WRONLY | O_CREAT, 0600);
    posix_spawn_file_actions_addopen(&files, STDERR_FILENO, err, O_WRONLY | O_CREAT, 0600);
    cr_assert_eq(posix_spawnp(&child, argv[0], &files, NULL, argv, environ), 0);
    posix_spawn_file_actions_destroy(&files);
    cr_assert_eq(waitpid(child, &status, 0), child);
    return (Result){ WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status),
                     file_content(out).data, file_content(err).data };
}

static char *command_line(const char *format, va_list arguments)
{
    char *command;

    cr_assert(vasprintf(&command, format, arguments) >= 0);
    return until_test_ends(command);
}

Result shell(const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    char *command = command_line(format, arguments);
    va_end(arguments);
    return run(command);
}

const char *shell_ok(const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    char *command = command_line(format, arguments);
    va_end(arguments);

    Result result = run(command);
    cr_assert_eq(result.status, 0, "%s\nexited with %d:\n%.2000s", command, result.status,
                 result.err);
    return result.out;
}

void skip_test(const char *reason)
{
    if (getenv("CI"))
        cr_assert_fail("CI skips no test: %s", reason);
    /* Not as a warning, which would fail the run. */
    fprintf(stderr, "[SKIP] %s: %s\n", criterion_current_test->name, reason);
    cr_skip_test("%s", reason);
}

void need_program(const char *name)
{
    if (shell("command -v %s", name).status != 0)
        skip_test(formatted("%s is not installed", name));
}

void expect_text(const char *text, const char *part, bool present, const char *file, int line)
{
    cr_expect_eq(strstr(text, part) != NULL, present, "%s:%d: \"%s\" is %s:\n%.4000s", file, line,
                 part, present ? "missing from" : "unwanted in", text);
}

const char *need_offline(void)
{
    if (shell("unshare -n true").status == 0)
        return "unshare -n";
    if (shell("unshare -rn true").status != 0)
        skip_test("a network namespace is refused here");
    return "unshare -rn";
}
