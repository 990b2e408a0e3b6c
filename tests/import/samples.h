#ifndef PROWL_TESTS_IMPORT_SAMPLES_H
#define PROWL_TESTS_IMPORT_SAMPLES_H

/* For shell commands. */
#define SAMPLES "$SOURCE/tests/import/samples/"
#define PROGRAMS "$SOURCE/tests/import/programs/"

#endif
