/* Takes parts out of an assembly's PE file. Each is empty, if the file does not have it. */
#ifndef PROWL_DOTNET_NAMES_IMAGE_H
#define PROWL_DOTNET_NAMES_IMAGE_H

#include "util/text.h"

enum { PDB_ID_BYTES = 16 };

/* Also empty unless the file has that PDB id, or the id is zeros and the file has none. */
Text image_metadata(const char *path, const uint8_t pdb_id[PDB_ID_BYTES]);
Text image_embedded_pdb(const char *path);

/* The PDB of the same name in the same folder. */
Text image_pdb_beside(const char *path);

#endif
