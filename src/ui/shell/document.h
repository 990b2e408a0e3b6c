/* An open profile, and where it comes from. */
#ifndef PROWL_UI_SHELL_DOCUMENT_H
#define PROWL_UI_SHELL_DOCUMENT_H

#include "import/import.h"
#include "import/prowl/follow.h"

typedef struct {
    StringList files;   /* merged into one; none for a program that has no log yet */
    char *baseline;     /* the file whose samples it holds for comparison, or NULL */
    StringList symbols; /* the places that were searched after it was opened */
    Profile *profile;
    Builder *builder;   /* until the document settles */
    Follower *follower; /* while the log grows */
} Document;

Document *document_new(const StringList *files);
void document_free(Document *document);

/*
 * Reads the files; the options' watcher may look at the profile meanwhile. A log that is `growing`,
 * or that looks so, is read as far as it goes, and then followed.
 */
bool document_read(Document *document, const ImportOptions *options, bool growing, Error *err);

/* Adds a file's samples to those of a document that has no baseline yet. */
bool document_add_baseline(Document *document, const char *path, const ImportOptions *options,
                           Error *err);

/* Unless its log still grows, lets go of the memory that only reading needs. */
void document_settle(Document *document);

/* Reads some of what is new in a growing log, and lets go of it once it has ended. */
FollowState document_follow(Document *document, Error *err);

/* The path of its only file, or NULL. */
const char *document_path(const Document *document);

/* False for a pipe or a device. */
bool can_read_again(const char *path);

#endif
