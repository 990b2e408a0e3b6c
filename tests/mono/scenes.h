/* Builds and records the programs of programs/ under the real Mono. */
#ifndef PROWL_TESTS_MONO_SCENES_H
#define PROWL_TESTS_MONO_SCENES_H

#include "support/answers.h"
#include "support/script.h"

#define PROGRAMS "\"$SOURCE/tests/mono/programs\""

/* Makes NAME.exe in the scratch folder. */
static inline void compile(const char *name)
{
    need_program("mono");
    need_program("mcs");
    shell_ok("mcs -debug -out:%s.exe " PROGRAMS "/%s.cs", name, name);
}

static inline void compile_plugins(void)
{
    shell_ok("mcs -d:EVEN -out:Even.exe " PROGRAMS "/Plugin.cs && "
             "mcs -out:Odd.exe " PROGRAMS "/Plugin.cs");
}

static inline void compile_scenes(void)
{
    compile("Scenes");
}

/* Records one method of Scenes.cs into x.prowl, and returns what it printed. */
static inline const char *record_scene(const char *options, const char *method)
{
    return shell_ok("prowl record %s -o x.prowl -- Scenes.exe %s", options, method);
}

/*
 * Records into x.prowl in the background, runs `steps`, and then ends the program's input and
 * waits for it. The steps write to the program as descriptor 3, and read the files out and err.
 */
static inline const char *converse(const char *arguments, const char *steps)
{
    return script(formatted("rm -f in out err; mkfifo in\n"
                            "prowl record -o x.prowl %s <in >out 2>err & prowl=$!; exec 3>in\n"
                            "%s\nexec 3>&-; wait $prowl",
                            arguments, steps));
}

#endif
