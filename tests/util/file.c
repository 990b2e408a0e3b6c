#include "util/file.h"

#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

#include "support/command.h"

static bool begin_replacing(Output *output)
{
    Error err;

    return output_open(output, "folder/kept", &err) && fputs("new\n", output->stream) >= 0 &&
           fflush(output->stream) == 0;
}

Test(file, is_replaced_only_when_whole_and_keeps_its_mode)
{
    Output output;
    Error err;

    shell_ok("mkdir folder; echo old > folder/kept; chmod 640 folder/kept");
    cr_assert(begin_replacing(&output));
    cr_expect_str_eq(shell_ok("cat folder/kept"), "old\n");
    cr_assert(output_commit(&output, &err), "%s", err.message);
    cr_expect_str_eq(shell_ok("cat folder/*; stat -c %%a folder/kept"), "new\n640\n");
}

Test(file, a_killed_writer_leaves_nothing_behind)
{
    Output output;
    int status;

    if (shell("mkdir folder; echo old > folder/kept; "
              "python3 -c 'import os; os.open(\"folder\", os.O_TMPFILE | os.O_WRONLY)'")
            .status != 0)
        skip_test("this file system has no unnamed files");

    pid_t writer = fork();
    if (writer == 0)
        _exit(begin_replacing(&output) ? raise(SIGKILL) : 1);
    cr_assert_eq(waitpid(writer, &status, 0), writer);
    cr_expect(WIFSIGNALED(status));
    cr_expect_str_eq(shell_ok("ls folder; cat folder/kept"), "kept\nold\n");
}
