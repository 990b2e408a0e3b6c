/* `prowl manual`: the man page, the page of options and the completions, from the parser's tables.
 */
#include "cli/commands.h"
#include "cli/completions.h"
#include "ui/actions.h"

/* roff takes a line that starts with a dot or an apostrophe as a request. */
static void write_roff(Slice text)
{
    fputs("\\&", stdout);
    for (size_t i = 0; i < text.length; i++) {
        if (text.data[i] == '\\' || text.data[i] == '-')
            fputs(text.data[i] == '-' ? "\\-" : "\\e", stdout);
        else
            putchar(text.data[i]);
    }
    putchar('\n');
}

static const char *option_usage(const Option *option, Text *out)
{
    out->count = 0;
    if (option->letter)
        text_format(out, "-%c, ", option->letter);
    text_format(out, "--%s%s%s", option->name, option->argument ? " " : "",
                option->argument ? option->argument : "");
    return text_string(out);
}

/* The command under which a group is described: the first that has it, plain `prowl` aside. */
static const Command *home_of(const OptionGroup *group)
{
    for (const Command *const *command = commands + 1; *command; command++)
        for (size_t g = 0; g < MOST_GROUPS; g++)
            if ((*command)->groups[g] == group)
                return *command;
    return commands[0];
}

static void write_man_group(const Command *command, const OptionGroup *group, Text *text)
{
    printf(".PP\n.I \"%s\"\n", group->title);
    if (home_of(group) != command) {
        printf("\\(em see\n.BR \"prowl %s\" .\n", home_of(group)->name);
        return;
    }
    for (size_t i = 0; i < group->count; i++) {
        fputs(".TP\n.B\n", stdout);
        write_roff(slice_of(option_usage(&group->options[i], text)));
        write_roff(slice_of(option_meaning(&group->options[i], text)));
    }
}

static void write_man_command(const Command *command, Text *text)
{
    Slice examples = slice_of(command->examples);

    text->count = 0;
    text_format(text, "prowl %s%s%s", command->name, *command->name ? " " : "", command->usage);
    puts(".SS");
    write_roff(text_slice(text));
    write_roff(slice_of(command->summary));
    puts(".PP\n.RS\n.EX");
    for (Slice line; take_line(&examples, &line);)
        write_roff(line);
    puts(".EE\n.RE");
    for (size_t g = 0; g < MOST_GROUPS && command->groups[g]; g++)
        write_man_group(command, command->groups[g], text);
}

static void write_man_keys(void)
{
    puts(".SH KEYS");
    for (Scope scope = 0; scope < SCOPE_COUNT; scope++) {
        printf(".SS %s\n", scope_titles[scope]);
        for (Action action = ACT_NONE + 1; action < ACTION_COUNT; action++) {
            if (bindings[action].scope != scope)
                continue;
            puts(".TP 18\n.B");
            write_roff(slice_of(bindings[action].keys));
            write_roff(slice_of(bindings[action].help));
        }
    }
}

static void write_man_page(void)
{
    Text text = { 0 };

    puts(".TH PROWL 1 \"\" \"prowl " PROWL_VERSION "\"\n"
         ".SH NAME\nprowl \\- a terminal profiler for .NET, Mono and native programs\n"
         ".SH SYNOPSIS\n.B prowl\n.RI [ FILE ...]\n.br\n.B prowl\n.I COMMAND\n.RI [ ARGUMENT ...]\n"
         ".SH DESCRIPTION\nprowl starts a program, turns logging on and off with a key, and shows "
         "where time and memory went in terms of your own code.\nIt also opens the profiles that "
         "other tools wrote.\n.SH COMMANDS");
    for (const Command *const *command = commands; *command; command++)
        write_man_command(*command, &text);
    write_man_keys();
    puts(".SH EXIT STATUS\n0 done; 1 a file or program failed; 2 wrong usage; 3 the threshold of\n"
         ".B diff \\-\\-fail\\-above\nwas passed.\n.B prowl record\nexits with the program's "
         "status.\n"
         ".SH ENVIRONMENT\n.TP\n.B NO_COLOR\nDraw without colours.\n.TP\n.B EDITOR\nWhat the key e "
         "opens a source file with.\n"
         ".TP\n.B PROWL_THREADS\nHow many threads may read a Mono or prowl log.\n"
         ".SH FILES\n.TP\n.I $XDG_CONFIG_HOME/prowl/config\nSettings and key bindings.\n"
         ".TP\n.I $XDG_STATE_HOME/prowl\nRecent logs and sessions.\n"
         ".SH SEE ALSO\nThe full manual is in\n.IR share/doc/prowl ,\nunder the prefix where prowl "
         "is installed.");
    array_free(&text);
}

static void write_markdown_group(const Command *command, const OptionGroup *group, Text *text)
{
    if (home_of(group) != command) {
        printf("\n%s: as for [prowl %s](#prowl-%s).\n", group->title, home_of(group)->name,
               home_of(group)->name);
        return;
    }
    printf("\n| %s | |\n|---|---|\n", group->title);
    for (size_t i = 0; i < group->count; i++) {
        printf("| `%s` ", option_usage(&group->options[i], text));
        printf("| %s |\n", option_meaning(&group->options[i], text));
    }
}

static void write_markdown(void)
{
    Text text = { 0 };

    puts("# Commands\n\nExit status: 0 done, with any warnings on standard error; 1 a file or "
         "program failed; 2 wrong usage;\n3 the threshold of `diff --fail-above` was passed. "
         "`prowl record` exits with the program's status.");
    for (const Command *const *each = commands; *each; each++) {
        const Command *command = *each;
        const char *blank = *command->name ? " " : "";

        printf("\n## prowl%s%s\n\n`prowl%s%s %s`\n\n%s\n\n```\n%s\n```\n", blank, command->name,
               blank, command->name, command->usage, command->summary, command->examples);
        for (size_t g = 0; g < MOST_GROUPS && command->groups[g]; g++)
            write_markdown_group(command, command->groups[g], &text);
    }
    array_free(&text);
}

static const struct {
    const char *name;
    void (*write)(void);
} forms[] = {
    { "man", write_man_page },         { "markdown", write_markdown },
    { "bash", write_bash_completion }, { "zsh", write_zsh_completion },
    { "fish", write_fish_completion },
};

static const char *form_name(size_t index)
{
    return index < LENGTH(forms) ? forms[index].name : NULL;
}

static int manual(int argc, char **argv)
{
    StringList operands = { 0 };
    Error err;
    int status;

    if (command_parse(&manual_command, argc, argv, NULL, &operands, &status)) {
        int form = parse_choice(operands.count == 1 ? operands.items[0] : "", form_name, &err);

        if (form < 0)
            status = usage_error(&manual_command, "%s", err.message);
        else
            forms[form].write();
    }
    strings_free(&operands);
    return status;
}

const Command manual_command = {
    .name = "manual",
    .usage = "FORM",
    .summary = "Print the man page or a shell's completions. FORM is man, markdown, bash, zsh or "
               "fish. An installation puts them in place by itself.",
    .examples = "prowl manual man | man -l -\n"
                "source <(prowl manual bash)",
    .run = manual,
};
