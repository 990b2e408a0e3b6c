#include "cli/completions.h"

#include "cli/commands.h"

static void each_option(const Command *command, void (*write)(const Command *, const Option *))
{
    for (size_t g = 0; g < MOST_GROUPS && command->groups[g]; g++)
        for (size_t i = 0; i < command->groups[g]->count; i++)
            write(command, &command->groups[g]->options[i]);
}

static void write_choices(const Option *option)
{
    for (size_t i = 0; option->choice(i); i++)
        printf("%s%s", i ? " " : "", option->choice(i));
}

static void write_command_names(void)
{
    for (const Command *const *command = commands + 1; *command; command++)
        printf("%s%s", command > commands + 1 ? " " : "", (*command)->name);
}

/* The first clause, less what any of the shells would take for syntax. */
static void write_description(const char *help)
{
    for (; *help && !strchr(";:", *help) && strncmp(help, ". ", 2) != 0; help++)
        if (!strchr("'\"[]\\`$", *help))
            putchar(*help);
}

static void write_bash_name(const Command *command, const Option *option)
{
    (void)command;
    printf(" --%s", option->name);
}

static void write_bash_choices(const Command *command, const Option *option)
{
    if (!option->choice)
        return;
    printf("        %s:--%s) words='", command->name, option->name);
    write_choices(option);
    puts("' ;;");
}

/* Bash splits --view=tree into three words, and leaves a list with commas as one. */
static const char bash_head[] =
    "_prowl() {\n"
    "    local word=${COMP_WORDS[COMP_CWORD]} before=${COMP_WORDS[COMP_CWORD - 1]}\n"
    "    local command=${COMP_WORDS[1]} words= listed=\n"
    "    [[ $word == = ]] && word=\n"
    "    [[ $before == = ]] && before=${COMP_WORDS[COMP_CWORD - 2]}\n"
    "    [[ $word == *,* ]] && listed=${word%,*},\n"
    "    if [[ \" ${COMP_WORDS[*]:0:COMP_CWORD} \" == *' -- '* ]]; then\n"
    "        [[ $before == -- ]] && mapfile -t COMPREPLY < <(compgen -c -- \"$word\")\n"
    "        return\n"
    "    fi\n"
    "    case $command:$before in\n"
    "        attach:attach) words=$(cd /proc && compgen -G '[0-9]*') ;;\n"
    "        manual:manual) words='man markdown bash zsh fish' ;;";

void write_bash_completion(void)
{
    puts(bash_head);
    for (const Command *const *command = commands + 1; *command; command++)
        each_option(*command, write_bash_choices);
    puts("    esac\n    [[ $word == -* ]] && case $command in");
    for (const Command *const *command = commands + 1; command[-1]; command++) {
        printf("        %s) words='--help", *command ? (*command)->name : "*");
        each_option(*command ? *command : commands[0], write_bash_name);
        puts("' ;;");
    }
    fputs("    esac\n    ((COMP_CWORD == 1)) && words+=' --version ", stdout);
    write_command_names();
    puts(
        "'\n    mapfile -t COMPREPLY < <(compgen -P \"$listed\" -W \"$words\" -- \"${word##*,}\")\n"
        "    ((COMP_CWORD > 1)) || mapfile -t -O ${#COMPREPLY[@]} COMPREPLY < <(compgen -f -- "
        "\"$word\")\n"
        "}\ncomplete -o default -o filenames -F _prowl prowl");
}

static void write_zsh_option(const Command *command, const Option *option)
{
    (void)command;
    printf(" \\\n        '*--%s[", option->name);
    write_description(option->help);
    putchar(']');
    if (option->argument)
        printf(":%.*s:%s", (int)strcspn(option->argument, ":"), option->argument,
               option->choice ? "(" : "_files");
    if (option->argument && option->choice) {
        write_choices(option);
        putchar(')');
    }
    putchar('\'');
}

void write_zsh_completion(void)
{
    puts("#compdef prowl\ncase $((CURRENT > 2))$words[2] in");
    for (const Command *const *command = commands + 1; *command; command++) {
        printf("    1%s) shift words; ((CURRENT--)); _arguments -S --help", (*command)->name);
        each_option(*command, write_zsh_option);
        puts(" '*:file:_files' ;;");
    }
    fputs("    *) _arguments --help --version", stdout);
    each_option(commands[0], write_zsh_option);
    fputs(" \\\n        '1: :{compadd ", stdout);
    write_command_names();
    puts("; _files}' '*:file:_files' ;;\nesac");
}

static void write_fish_option(const Command *command, const Option *option)
{
    printf("complete -c prowl -n '%s%s' -l %s",
           *command->name ? "__fish_seen_subcommand_from " : "__fish_use_subcommand", command->name,
           option->name);
    if (option->choice) {
        fputs(" -xa '", stdout);
        write_choices(option);
        putchar('\'');
    }
    fputs(option->argument ? " -r -d '" : " -d '", stdout);
    write_description(option->help);
    puts("'");
}

void write_fish_completion(void)
{
    for (const Command *const *command = commands; *command; command++) {
        if (command != commands) {
            printf("complete -c prowl -n __fish_use_subcommand -a %s -d '", (*command)->name);
            write_description((*command)->summary);
            puts("'");
        }
        each_option(*command, write_fish_option);
    }
}
