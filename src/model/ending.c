#include "model/ending.h"

#include <signal.h>
#include <stdio.h>
#include <string.h>

/* A shell whose command was killed exits with this plus the signal. */
enum { SHELL_SIGNAL_BASE = 128 };

static bool is_fault(int signal)
{
    return signal == SIGSEGV || signal == SIGABRT || signal == SIGBUS || signal == SIGILL ||
           signal == SIGFPE || signal == SIGKILL;
}

bool ending_is_crash(ProgramEnding ending)
{
    if (ending.kind == ENDING_KILLED)
        return ending.code != SIGINT && ending.code != SIGTERM && ending.code != SIGHUP;
    return ending.kind == ENDING_EXITED && is_fault(ending.code - SHELL_SIGNAL_BASE);
}

EndingWords ending_words(ProgramEnding ending)
{
    EndingWords words = { "" };

    if (ending.kind == ENDING_KILLED)
        snprintf(words.text, sizeof words.text, "was killed by signal %d (%s)", ending.code,
                 strsignal(ending.code));
    else if (ending.kind == ENDING_EXITED && ending_is_crash(ending))
        snprintf(words.text, sizeof words.text, "exited with status %d (%s)", ending.code,
                 strsignal(ending.code - SHELL_SIGNAL_BASE));
    else if (ending.kind == ENDING_EXITED)
        snprintf(words.text, sizeof words.text, "exited with status %d", ending.code);
    else if (ending.kind == ENDING_STOPPED)
        return (EndingWords){ "was stopped through prowl" };
    else if (ending.kind == ENDING_LEFT_RUNNING)
        return (EndingWords){ "was left running" };
    return words;
}
