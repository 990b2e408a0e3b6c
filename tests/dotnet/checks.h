/* What the tests of .NET share. */
#ifndef PROWL_TESTS_DOTNET_CHECKS_H
#define PROWL_TESTS_DOTNET_CHECKS_H

#include <math.h>

#include "support/answers.h"
#include "support/dotnet.h"
#include "support/script.h"

#define MAIN "Shop.Scenes.Main(System.String[])"
#define SPIN "Shop.Scenes.Spin(int32)"

static inline void prepare_scenes(int version)
{
    need_dotnet(version);
    build_dotnet_program("Scenes");
}

/*
 * Starts the command, whose id is $prowl, runs `steps`, and then ends its input and waits for it.
 * The steps write to it as descriptor 3, and read the files out and err.
 */
static inline void converse(const char *command, const char *steps)
{
    script(formatted("rm -f in out err; mkfifo in\n"
                     "paused_after() { sed -n \"/period $1/,\\$p\" err | grep paused; }\n"
                     "%s <in >out 2>err & prowl=$!; exec 3>in\n%s\nexec 3>&-; wait $prowl",
                     command, steps));
}

#define expect_near(answers, path, field, wanted, tolerance)                                   \
    cr_expect(fabs((double)answer(answers, path, field) - (wanted)) <= (tolerance) * (wanted), \
              "%s: %s is %lld, not about %.0f", path, field,                                   \
              (long long)answer(answers, path, field), (double)(wanted))

#define expect_row(answers, path) cr_expect(has_row(answers, path), "no row %s", path)

/* The hottest line is the one of Scenes.cs with this comment. */
static inline void expect_line(const char *arguments, const char *comment)
{
    const char *line = shell_ok("grep -n '// %s$' \"$SOURCE/tests/dotnet/programs/Scenes.cs\" | "
                                "cut -d: -f1 | tr -d '\\n'",
                                comment);

    expect_contains(shell_ok("prowl report %s --format quickfix --top 1", arguments),
                    formatted("Scenes.cs:%s", line));
}

/* The scene Sugar: each part spins for a tenth of a second. */
static inline void expect_sugar(const char *file)
{
    Answers tree = ask("%s --view tree --top 0", file);

    expect_row(tree, "Shop.Scenes.Sugar() > Shop.Scenes.BuildReport > Shop.Scenes.Inner > " SPIN);
    expect_row(tree, "Shop.Scenes.BuildReport > " SPIN);
    expect_row(tree, "Shop.Scenes.Rows > " SPIN);
    expect_row(tree, "Shop.Scenes.Sugar() > Shop.Scenes.Sugar.Local(int32) > " SPIN);
    expect_row(tree, "Shop.Scenes.Sugar() > Shop.Scenes.Sugar.lambda#2() > " SPIN);
    cr_expect_not(has_row(tree, "Shop.Scenes.BuildReport() > Shop.Scenes.BuildReport"));
    expect_lacks(shell_ok("prowl export %s --to folded --flatten", file), "MoveNext");
    cr_expect_eq(
        shell("prowl export %s --to folded --flatten | grep 'Scenes.Inner;.*BuildReport'", file)
            .status,
        1, "an async method is shown as calling its awaiter");
}

/* The scene Allocate. Chance moves the 1,900 samples by 2.3 %, and those of SellAtDoor by 4.6. */
static inline void expect_allocations(const char *file)
{
    Answers classes = ask("%s --view allocations --top 0", file);

    expect_near(classes, "Shop.Ticket", "total", 192e6, 0.13);
    expect_near(classes, "Shop.Ticket", "objects", 8e6, 0.13);
    expect_near(classes, "Shop.Ticket > Shop.Scenes.SellAtDoor()", "total", 48e6, 0.25);
}

/* The scene Lives. */
static inline void expect_lives(const char *file)
{
    Answers lives = ask("%s --view lifetime --top 0", file);

    expect_near(lives, "Shop.Ticket", "died_young", 8e6, 0.13);
    expect_near(lives, "Shop.Visit", "died_old", 1e6, 0.25);
    expect_answer(lives, "Shop.Visit", "alive", 0);
    expect_near(lives, "Shop.Order", "alive", 5e5, 0.6);
    expect_answer(lives, "Shop.Order", "alive", answer(lives, "Shop.Order", "total"));
}

/* The scene Events. */
static inline void expect_events(const char *file)
{
    Answers events = ask("%s --view events --top 0", file);

    expect_answer(events, "Shop.SoldOut > Shop.Scenes.Reserve() > Shop.Scenes.Events()", "count",
                  7);
    expect_answer(events, "Collections > gen 0", "count", 1);
    expect_answer(events, "Collections > gen 2", "count", 1);
    cr_expect_gt(answer(events, "Collections > gen 2", "duration"), 0);
    cr_expect_gt(answer(events, "Collections > gen 2", "value"), 10000);
    cr_expect_gt(answer(events, "lock > Shop.Scenes.Contend(System.Object)", "duration"), 50000000);
    expect_answer(events, "JIT > Shop.Scenes.Reserve()", "count", 1);
}

#endif
