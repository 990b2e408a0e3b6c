/* What an assembly's file and its portable PDB tell, and the runtime's events do not. */
#ifndef PROWL_DOTNET_NAMES_ASSEMBLY_H
#define PROWL_DOTNET_NAMES_ASSEMBLY_H

#include "dotnet/names/image.h"

/* Files are read when they are first needed. Those of another build count as missing. */
typedef struct Assembly Assembly;

/* `pdb_id` is what the runtime said of the loaded one; all zeros if it was built with no PDB. */
Assembly *assembly_new(const char *path, const uint8_t pdb_id[PDB_ID_BYTES]);
void assembly_free(Assembly *assembly);

/* The line of an offset into a method's IL, or 0. Replaces `file` with that line's file. */
uint32_t assembly_line(Assembly *assembly, uint32_t method_token, uint32_t offset, Text *file);

/* Appends the classes that a nested one lies in, each followed by a plus. */
void assembly_add_outer_classes(Assembly *assembly, uint32_t type_token, Text *out);

/* Visits each static field that is no constant. */
typedef void StaticVisitor(void *context, Slice field, uint32_t type_token);
void assembly_each_static(Assembly *assembly, StaticVisitor *visit, void *context);

/* Appends a class's full name, as the runtime writes it. */
void assembly_add_class(Assembly *assembly, uint32_t type_token, Text *out);

/* Lets go of what the last three read. */
void assembly_trim(Assembly *assembly);

#endif
