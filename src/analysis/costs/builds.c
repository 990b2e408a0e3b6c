#include "analysis/costs/builds.h"

#include "util/dictionary.h"

enum { FILES_COLUMNS = 18, FEWEST_FILES = 3 };

/* In place of a path's number, for an ending that several paths have. */
#define SHARED_ENDING UINT32_MAX

static Slice without_suffix(Slice name)
{
    return slice_head(name, slice_find_last(name, '.'));
}

/* Build tools put these before the source file: NAME.d lists what its object file depends on. */
static bool is_bookkeeping(Slice name, Slice later_words)
{
    if (slice_ends(name, ".d"))
        return true;
    while (slice_ends(name, ".o") && later_words.length) {
        Slice later = slice_basename(take_until(&later_words, ' '));

        if (!slice_ends(later, ".o") && slice_contains(later, ".") &&
            (slice_equal(later, without_suffix(name)) ||
             slice_equal(without_suffix(later), without_suffix(name))))
            return true;
    }
    return false;
}

static bool has_word(Slice words, Slice word)
{
    while (words.length)
        if (slice_equal(take_until(&words, ' '), word))
            return true;
    return false;
}

/* GCC passes /tmp/ccXXXXXX.s and such from one of its steps to the next. */
static bool is_temporary(Slice path)
{
    Slice name = slice_basename(path);

    return slice_starts(path, "/") && slice_starts(name, "cc") &&
           without_suffix(name).length == strlen("ccXXXXXX") &&
           (slice_ends(name, ".s") || slice_ends(name, ".o") || slice_ends(name, ".res"));
}

static bool take_file(Slice *arguments, Slice *path)
{
    while (arguments->length) {
        *path = take_until(arguments, ' ');
        take_prefix(path, "./");

        Slice name = slice_basename(*path);

        if (!slice_starts(*path, "-") && !slice_starts(name, ".") && slice_contains(name, ".") &&
            !is_temporary(*path) && !is_bookkeeping(name, *arguments))
            return true;
    }
    return false;
}

/* The ending of the path with one more folder. */
static Slice longer_ending(Slice path, Slice ending)
{
    size_t slash =
        slice_find_last(slice_head(path, path.length - ending.length - (ending.length > 0)), '/');

    return slash == SLICE_NOT_FOUND ? path : slice_tail(path, slash + 1);
}

FileEndings file_endings(const Profile *profile)
{
    enum { MOST_FOLDERS = 16 };
    FileEndings endings = { 0 };

    for (size_t i = 0; i < profile->processes.count; i++) {
        Slice command = profile->strings.items[profile->processes.items[i].command], path;

        for (take_until(&command, ' '); take_file(&command, &path);) {
            uint32_t number = (uint32_t)hash_slice(path) / 2 + 1;
            Slice ending = { 0 };

            for (int folders = 0; folders <= MOST_FOLDERS && ending.length < path.length;
                 folders++) {
                ending = longer_ending(path, ending);

                uint32_t known = map_get(&endings, hash_slice(ending));

                map_put(&endings, hash_slice(ending),
                        known && known != number ? SHARED_ENDING : number);
            }
        }
    }
    return endings;
}

static Slice distinct_ending(const FileEndings *endings, Slice path)
{
    Slice ending = longer_ending(path, (Slice){ 0 });

    while (ending.length < path.length && map_get(endings, hash_slice(ending)) == SHARED_ENDING)
        ending = longer_ending(path, ending);
    return ending;
}

const char *files_of_command(Tree *tree, const FileEndings *endings, Slice command)
{
    Text files = { 0 };
    Slice path;

    for (take_until(&command, ' '); take_file(&command, &path);) {
        Slice name = distinct_ending(endings, path);

        if (has_word(text_slice(&files), name))
            continue;
        if (files.count && files.count + 1 + name.length > FILES_COLUMNS) {
            text_add(&files, slice_of(" ..."));
            break;
        }
        text_format(&files, "%s%.*s", files.count ? " " : "", SLICE_SHOWN(name));
    }

    const char *kept = tree_keep_text(tree, "%s", text_string(&files));

    array_free(&files);
    return kept;
}

typedef struct {
    ARRAY(BuildTool) all;
    Dictionary numbers; /* from 1, by program */
    Map pairs;          /* 1 for the hash of each tool and file */
} Tools;

static void add_run(Tools *tools, const Tree *processes, NodeId row, Slice file)
{
    uint32_t *number =
        dictionary_at(&tools->numbers, slice_of(tree_node(processes, row)->label->name));

    if (!*number) {
        array_push(&tools->all, (BuildTool){ .costliest = row, .file = file });
        *number = (uint32_t)tools->all.count;
    }

    BuildTool *tool = &tools->all.items[*number - 1];
    uint64_t pair = hash_mix(hash_slice(file), *number);
    int64_t cost = tree_value(processes, row, COLUMN_SELF);

    tool->files += !map_get(&tools->pairs, pair);
    map_put(&tools->pairs, pair, 1);
    tool->cost = add_capped(tool->cost, cost);
    if (cost > tree_value(processes, tool->costliest, COLUMN_SELF)) {
        tool->costliest = row;
        tool->file = file;
    }
}

BuildTool main_build_tool(const Tree *processes)
{
    int column = tree_find_column(processes, "files");
    Tools tools = { 0 };
    BuildTool best = { 0 };

    for (NodeId row = 1; row < processes->nodes.count; row++) {
        Slice files = slice_of(tree_text(processes, row, column));

        if (files.length)
            add_run(&tools, processes, row, take_until(&files, ' '));
    }
    for (size_t i = 0; i < tools.all.count; i++)
        if (tools.all.items[i].files >= FEWEST_FILES && tools.all.items[i].cost > best.cost)
            best = tools.all.items[i];
    array_free(&tools.all);
    dictionary_free(&tools.numbers);
    map_free(&tools.pairs);
    return best;
}
