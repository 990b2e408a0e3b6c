/* The files that prowl loads into other programs. */
#ifndef PROWL_RECORD_INSTALLED_H
#define PROWL_RECORD_INSTALLED_H

#define PART_MONO_RECORDER "libmono-profiler-prowl.so"
#define PART_NATIVE_RECORDER "libprowl-native.so"
#define PART_SITE_HOST "prowl-host.exe"

/* The caller frees these; NULL if the part was not built. */
char *installed_path(const char *name);
char *installed_folder(const char *name);

#endif
