#include "cli/command.h"

#include <getopt.h>
#include <inttypes.h>
#include <stdarg.h>

enum { FIRST_LONG_CODE = 256, HELP_WIDTH = 79, HELP_INDENT = 26 };

static void complain(const char *prefix, const char *message)
{
    fputs(prefix, stderr);
    write_plain(stderr, slice_of(message));
    fputc('\n', stderr);
}

static void __attribute__((format(printf, 1, 0))) say(const char *format, va_list arguments)
{
    Error news;

    vsnprintf(news.message, sizeof news.message, format, arguments);
    complain("prowl: ", news.message);
}

int usage_error(const Command *command, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    say(format, arguments);
    va_end(arguments);
    fprintf(stderr, "Try 'prowl %s%s--help'.\n", command->name, *command->name ? " " : "");
    return EXIT_USAGE;
}

int failure(const Error *err)
{
    complain("prowl: ", err->message);
    return EXIT_FAILED;
}

void warn(const char *message)
{
    complain("prowl: warning: ", message);
}

void inform(const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    say(format, arguments);
    va_end(arguments);
}

bool parse_count(const char *value, uint64_t least, uint64_t most, uint64_t *count, Error *err)
{
    return (parse_unsigned(slice_of(value), count) && *count >= least && *count <= most) ||
           fail(err, "'%s' is not a whole number from %" PRIu64 " to %" PRIu64, value, least, most);
}

int parse_choice(const char *value, const char *(*choice)(size_t index), Error *err)
{
    Text all = { 0 };

    for (size_t i = 0; choice(i); i++)
        if (strcmp(choice(i), value) == 0)
            return (int)i;
    list_choices(choice, &all);
    fail(err, "'%s' is not one of %s", value, text_string(&all));
    array_free(&all);
    return -1;
}

static void write_wrapped(FILE *out, Slice text, int column, int indent)
{
    for (Slice word; (word = take_word(&text)).length;) {
        if (column > indent && column + 1 + (int)word.length > HELP_WIDTH)
            column = fprintf(out, "\n%*s", indent, "") - 1;
        column += fprintf(out, "%s%.*s", column > indent ? " " : "", SLICE_SHOWN(word));
    }
    fputc('\n', out);
}

static void option_help(const Option *option, FILE *out)
{
    Text help = { 0 };
    int column = option->letter ? fprintf(out, "  -%c, ", option->letter) : fprintf(out, "  ");

    column += fprintf(out, "--%s %s", option->name, option->argument ? option->argument : "");
    if (column >= HELP_INDENT)
        column = fprintf(out, "\n") - 1;
    fprintf(out, "%*s", HELP_INDENT - column, "");
    write_wrapped(out, slice_of(option_meaning(option, &help)), HELP_INDENT, HELP_INDENT);
    array_free(&help);
}

void command_help(const Command *command, FILE *out)
{
    Slice examples = slice_of(command->examples);

    fprintf(out, "Usage: prowl %s%s%s\n\n", command->name, *command->name ? " " : "",
            command->usage);
    write_wrapped(out, slice_of(command->summary), 0, 0);
    for (size_t g = 0; g < MOST_GROUPS && command->groups[g]; g++) {
        fprintf(out, "\n%s:\n", command->groups[g]->title);
        for (size_t i = 0; i < command->groups[g]->count; i++)
            option_help(&command->groups[g]->options[i], out);
    }
    if (examples.length)
        fputs("\nExamples:\n", out);
    for (Slice line; take_line(&examples, &line);)
        fprintf(out, "  %.*s\n", (int)line.length, line.data);
}

/* A command's options as getopt wants them. `entries` runs parallel to `longs`. */
typedef struct {
    ARRAY(struct option) longs;
    Text shorts;
    ARRAY(struct Entry {
        const Option *option;
        size_t group;
    }) entries;
} Grammar;

static Grammar grammar_of(const Command *command)
{
    Grammar grammar = { 0 };

    text_format(&grammar.shorts, "%c:h", command->takes_program ? '+' : '-');
    for (size_t g = 0; g < MOST_GROUPS && command->groups[g]; g++) {
        for (size_t i = 0; i < command->groups[g]->count; i++) {
            const Option *option = &command->groups[g]->options[i];
            int code = option->letter ? option->letter : FIRST_LONG_CODE + (int)grammar.longs.count;

            array_push(&grammar.longs,
                       (struct option){ option->name, option->argument != NULL, NULL, code });
            array_push(&grammar.entries, (struct Entry){ option, g });
            if (option->letter)
                text_format(&grammar.shorts, "%c%s", option->letter, option->argument ? ":" : "");
        }
    }
    array_push(&grammar.longs, (struct option){ "help", no_argument, NULL, 'h' });
    array_push(&grammar.longs, (struct option){ 0 });
    return grammar;
}

static int take_option(const Command *command, const Grammar *grammar, int code, char **argv,
                       void *const targets[])
{
    for (size_t i = 0; i < grammar->entries.count; i++) {
        struct Entry entry = grammar->entries.items[i];
        Error err;

        if (grammar->longs.items[i].val != code)
            continue;
        if (command->groups[entry.group]->take(targets[entry.group], entry.option->id, optarg,
                                               &err))
            return EXIT_DONE;
        return usage_error(command, "--%s: %s", entry.option->name, err.message);
    }
    if (code == ':')
        return usage_error(command, "%s needs a value", argv[optind - 1]);
    if (optopt > 0 && optopt < FIRST_LONG_CODE)
        return usage_error(command, "there is no option -%c", optopt);
    return usage_error(command, optopt ? "%s takes no value" : "there is no option %s",
                       argv[optind - 1]);
}

bool command_parse(const Command *command, int argc, char **argv, void *const targets[],
                   StringList *operands, int *status)
{
    Grammar grammar = grammar_of(command);
    const char *shorts = text_string(&grammar.shorts);
    int code = 0;

    *status = EXIT_DONE;
    optind = 0;
    while (*status == EXIT_DONE &&
           (code = getopt_long(argc, argv, shorts, grammar.longs.items, NULL)) != -1 &&
           code != 'h') {
        if (code == 1)
            strings_add(operands, optarg);
        else
            *status = take_option(command, &grammar, code, argv, targets);
    }
    if (code == 'h')
        command_help(command, stdout);
    for (int i = optind; code == -1 && i < argc; i++)
        strings_add(operands, argv[i]);
    array_free(&grammar.longs);
    array_free(&grammar.shorts);
    array_free(&grammar.entries);
    return code == -1;
}
