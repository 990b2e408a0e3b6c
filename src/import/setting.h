/* Sets the options of reading from words, as the command line and the public library both do. */
#ifndef PROWL_IMPORT_SETTING_H
#define PROWL_IMPORT_SETTING_H

#include "import/import.h"

/* `name` is an option of `prowl report` without its dashes. Borrows the value, or takes NULL. */
bool import_set(ImportOptions *options, const char *name, const char *value, Error *err);

/* False if an option was given that the reader of that profile has no use for. */
bool import_check_options(const ImportOptions *options, const Profile *profile, Error *err);

#endif
