#include "record/processes/arguments.h"

#include <unistd.h>

#include "util/process.h"

#define LEFT_OUT "..."

static bool names_file(const char *word, const char *root, const char *folder)
{
    char *path = xformat("%s/%s", word[0] == '/' ? root : folder, word);
    bool exists = word[0] && access(path, F_OK) == 0;

    free(path);
    return exists;
}

/* A server may have written a title, with anything in it, over its program's name. */
static void add_program(StringList *kept, const char *word, bool is_whole)
{
    char *name = xstrndup(word, is_whole ? strlen(word) : strcspn(word, " "));

    strings_add(kept, name);
    free(name);
}

static StringList choose(const StringList *command, const char *root, const char *folder,
                         bool keep_all)
{
    StringList kept = { 0 };

    for (size_t i = 0; i < command->count; i++) {
        const char *word = command->items[i];
        bool may_stay = keep_all || names_file(word, root, folder);

        if (i == 0)
            add_program(&kept, word, may_stay);
        else if (may_stay)
            strings_add(&kept, word);
        else if (strcmp(*array_last(&kept), LEFT_OUT) != 0)
            strings_add(&kept, LEFT_OUT);
    }
    return kept;
}

StringList arguments_to_log(const StringList *command, const char *folder, bool keep_all)
{
    return choose(command, "", folder, keep_all);
}

StringList process_arguments_to_log(pid_t pid, bool keep_all)
{
    StringList command = process_arguments(pid);
    char *root = xformat("/proc/%d/root", pid), *folder = xformat("/proc/%d/cwd", pid);
    StringList kept = choose(&command, root, folder, keep_all);

    free(folder);
    free(root);
    strings_free(&command);
    return kept;
}
