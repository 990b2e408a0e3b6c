#include "ui/shell/document.h"

#include <sys/stat.h>

#include "import/setting.h"

Document *document_new(const StringList *files)
{
    Document *document = xcalloc(1, sizeof *document);

    for (size_t i = 0; i < files->count; i++)
        strings_add(&document->files, files->items[i]);
    document->profile = profile_new();
    return document;
}

void document_free(Document *document)
{
    if (!document)
        return;
    follower_free(document->follower);
    builder_free(document->builder);
    profile_free(document->profile);
    strings_free(&document->files);
    strings_free(&document->symbols);
    free(document->baseline);
    free(document);
}

const char *document_path(const Document *document)
{
    return document->files.count == 1 ? document->files.items[0] : NULL;
}

bool can_read_again(const char *path)
{
    struct stat status;

    return strcmp(path, "-") != 0 && stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

FollowState document_follow(Document *document, Error *err)
{
    FollowState state = follower_poll(document->follower, err);

    if (state.ended) {
        follower_free(document->follower);
        document->follower = NULL;
    }
    return state;
}

static bool catch_up(Document *document, Watcher watcher, Error *err)
{
    FollowState state;

    document->follower = follower_open(document_path(document), document->builder, err);
    if (!document->follower)
        return false;
    do
        state = document_follow(document, err);
    while (state.behind && watcher.keep_going(watcher.context, state.done, state.size));
    return !state.failed;
}

bool document_read(Document *document, const ImportOptions *options, bool growing, Error *err)
{
    const char *only = document_path(document);
    ImportOptions with_symbols = *options;

    for (size_t i = 0; i < document->symbols.count; i++)
        if (!import_set(&with_symbols, "symbols", document->symbols.items[i], err))
            return false;
    document->builder = builder_new(document->profile, options->memory_limit);
    if (only && (growing || (can_read_again(only) && log_is_growing(only))))
        return catch_up(document, options->watcher, err);
    return document->files.count == 0 || import_all(document->builder, document->files.items,
                                                    document->files.count, &with_symbols, err);
}

bool document_add_baseline(Document *document, const char *path, const ImportOptions *options,
                           Error *err)
{
    if (!document->follower && document->files.count &&
        !profile_is_comparable(document->profile, options->rigour, err))
        return fail_within(err, "%s", *array_last(&document->files));
    if (!document->builder)
        document->builder = builder_new(document->profile, options->memory_limit);
    if (!import_more(document->builder, path, true, options, err))
        return false;
    document->baseline = xstrdup(path);
    return true;
}

void document_settle(Document *document)
{
    if (!document || !document->builder || document->follower)
        return;
    builder_free(document->builder);
    document->builder = NULL;
    profile_trim(document->profile);
}
