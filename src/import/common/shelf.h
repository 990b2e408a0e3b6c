/* The files that --symbols offers, found by their build ids whatever their names. */
#ifndef PROWL_IMPORT_COMMON_SHELF_H
#define PROWL_IMPORT_COMMON_SHELF_H

#include "symbols/elf_file.h"
#include "util/source.h"

/* In place of a folder, it stands for the servers in DEBUGINFOD_URLS. */
#define DEBUGINFOD "debuginfod"

typedef struct {
    char *path, *build_id; /* in hex */
    ElfContent content;
} ShelvedFile;

/* Set the first two, and zero the rest. */
typedef struct Shelf {
    /* Is told of the bytes of a folder's files, with no size; or of so many downloads, of all. */
    Watcher watcher;
    bool is_quiet;   /* else a download shows its progress on standard error */
    bool is_stopped; /* by the watcher; what was found until then stays */
    size_t downloads_done, downloads;
    StringList folders;
    ARRAY(ShelvedFile) files;
} Shelf;

void shelf_free(Shelf *shelf);

/* Unless it has that one already. */
bool shelf_add_folder(Shelf *shelf, const char *folder, Error *err);

typedef enum { FETCH_PROGRAM, FETCH_DEBUG_FILE } FetchedKind;

/* It is no error if no server has the file. */
bool shelf_fetch(Shelf *shelf, FetchedKind kind, const char *build_id, Error *err);

/* Of the files of that build that hold its machine code, the one that holds most; or NULL. */
const ShelvedFile *shelf_program(const Shelf *shelf, const char *build_id);

#endif
