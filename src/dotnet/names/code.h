/* The methods of one process, and where and until when their machine code lies. */
#ifndef PROWL_DOTNET_NAMES_CODE_H
#define PROWL_DOTNET_NAMES_CODE_H

#include "dotnet/names/assembly.h"
#include "dotnet/names/roles.h"
#include "log/writer.h"

typedef struct ManagedCode ManagedCode;

/* From 1; 0 is none. A method has a body for each time that it was compiled. */
typedef uint32_t BodyId;

/* `root` goes before the paths of assemblies when they are read. Borrows the log. */
ManagedCode *code_new(LogWriter *log, const char *root);
void code_free(ManagedCode *code);

/* Modules and methods may be told in either order, and more than once. */
void code_add_module(ManagedCode *code, uint64_t id, Slice path,
                     const uint8_t pdb_id[PDB_ID_BYTES]);

/* NULL for a module that has not been told. */
Assembly *code_assembly(const ManagedCode *code, uint64_t module);

/* Each in turn, from 0; NULL after the last. */
Assembly *code_assembly_at(const ManagedCode *code, size_t index);

typedef struct {
    uint64_t module, start;
    uint32_t token;
    uint32_t size; /* 0: it reaches to the next body */
    Slice names;   /* class, name and signature, in UTF-16 as the event has them */
    bool replaces_on_stack;
} BodyInfo;

/* Gives the body that is there already, if it is the same. */
BodyId code_add_body(ManagedCode *code, const BodyInfo *info, int64_t since);
void code_end_body(ManagedCode *code, BodyId body, int64_t time);

/* Takes as many IL offsets as native ones, of four bytes each. */
void code_map_body(ManagedCode *code, BodyId id, Slice il_offsets, Slice native_offsets);

BodyId code_find(ManagedCode *code, uint64_t address, int64_t time);

typedef struct {
    uint64_t start;
    Slice name; /* holds as long as the code */
    Owner owner;
    MethodRole role;
    uint32_t method; /* the same for all its bodies */
    bool replaces_on_stack;
    bool lasting; /* no other body has been at its addresses */
} BodyTraits;

/* Changes when a body stops being `lasting`. */
uint32_t code_generation(const ManagedCode *code);

/* These two settle what the method is called and whose it is, so ask as late as can be. */
BodyTraits code_describe(ManagedCode *code, BodyId id);
LogFrame code_frame(ManagedCode *code, BodyId id, uint64_t address);

/* The name alone, which settles nothing. */
Slice code_name(ManagedCode *code, BodyId body);

#endif
