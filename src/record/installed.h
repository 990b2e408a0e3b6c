/* The files that prowl loads into other programs. */
#ifndef PROWL_RECORD_INSTALLED_H
#define PROWL_RECORD_INSTALLED_H

/* The caller frees these; NULL if the file was not built. */
char *installed_path(const char *name);
char *installed_folder(const char *name);

#endif
