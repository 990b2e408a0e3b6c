/* The files that prowl loads into other programs. */
#ifndef PROWL_CONTROL_PARTS_H
#define PROWL_CONTROL_PARTS_H

#define PART_MONO_RECORDER "libmono-profiler-prowl.so"
#define PART_NATIVE_RECORDER "libprowl-native.so"
#define PART_SITE_HOST "prowl-host.exe"

/* The caller frees these; NULL if the part was not built. */
char *part_path(const char *name);
char *part_folder(const char *name);

#endif
