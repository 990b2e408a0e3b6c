#include "cli/commands.h"
#include "support/screen.h"

Test(manual, markdown_has_every_command)
{
    const char *page = shell_ok("prowl manual markdown");

    for (const Command *const *command = commands; *command; command++)
        expect_contains(page, (*command)->summary);
    expect_contains(page, "| `--fail-above PERCENT` |");
}

Test(manual, every_command_has_help_with_examples)
{
    for (const Command *const *command = commands; *command; command++)
        expect_contains(shell_ok("prowl %s --help", (*command)->name), "Examples:\n  ");
    expect_contains(shell_ok("prowl --version"), "prowl 0.");
}

Test(manual, the_man_page_renders_without_warnings)
{
    need_program("man");

    Result page = shell("prowl manual man | MANWIDTH=100 man --warnings -l -");
    cr_expect_str_empty(page.err);
    expect_contains(page.out, "--fail-above PERCENT");
    expect_contains(page.out, "Follow the hot path");
}

/* Only lines that start a prowl command are checked, up to the program that it runs. */
Test(manual, the_docs_use_only_options_that_exist)
{
    const char *unknown =
        shell_ok("cat $SOURCE/README.md $SOURCE/docs/*.md | grep -oP '(^|[`$] ?)prowl [^`|#]*' | "
                 "sed 's/ -- .*//' |"
                 " grep -oP -- ' \\K--[a-z-]+' | sort -u > used; test $(wc -l < used) -gt 10 &&"
                 " { prowl manual bash | grep -oP -- '--[a-z-]+' | sort -u | comm -13 - used; }");

    cr_expect_str_empty(unknown, "%s", unknown);
}

Test(manual, every_link_leads_somewhere)
{
    const char *broken =
        shell_ok("cd $SOURCE; for page in *.md docs/*.md; do"
                 " grep -oP '\\]\\(\\K(?!http)[^)]+' $page | while IFS='#' read -r file heading; do"
                 " target=$(dirname $page)/${file:-$(basename $page)};"
                 " test -e $target && { test -z \"$heading\" || grep -qix \"#* ${heading//-/.}\" "
                 "$target; } ||"
                 " echo $page: $file#$heading; done; done; true");

    cr_expect_str_empty(broken, "%s", broken);
}

Test(completions, bash)
{
    cr_expect_str_eq(shell_ok("source <(prowl manual bash); try() { COMP_WORDS=(prowl \"$@\"); "
                              "COMP_CWORD=$# COMPREPLY=(); _prowl; echo ${COMPREPLY[*]}; };"
                              "try rep; try report --raw; try export a --to = sp; try run --mode "
                              "calls,al; try run -- ./app --"),
                     "report\n--raw-names\nspeedscope\ncalls,alloc\n\n");
}

Test(completions, fish)
{
    need_program("fish");
    expect_contains(
        shell_ok("fish -c 'prowl manual fish | source; complete -C \"prowl report --view allo\"'"),
        "allocations");
}

Test(completions, zsh)
{
    need_program("zsh");
    shell_ok("mkdir functions; prowl manual zsh > functions/_prowl;"
             "echo 'fpath+=($PWD/functions); autoload compinit; compinit -u; PS1=ready:' > .zshrc");

    Screen *screen = screen_start(80, 24, "zsh -d");
    wait_for(screen, "ready:");
    screen_type(screen, "prowl repo\t--vie\tallo\t");
    wait_for(screen, "prowl report --view allocations");
}
