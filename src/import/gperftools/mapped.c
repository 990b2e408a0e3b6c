#include "import/gperftools/mapped.h"

#include <sys/stat.h>
#include <unistd.h>

#include "import/formats.h"
#include "symbols/disassembly.h"
#include "util/clock.h"

/* A few addresses may miss in the right file: it can have data among its code. */
enum { MOST_CHECKS_OF_A_FILE = 400, FITS_FOR_EACH_MISS = 20 };

typedef struct MatchEvidence {
    Range extent; /* of what was mapped as code, in the file */
    uint64_t inode;
    bool is_given;     /* by --elf */
    bool is_newer;     /* than the profile */
    bool is_untouched; /* to go by its inode and its time */
    unsigned checks, fits, misses;
} MatchEvidence;

static void read_maps(Mapped *mapped, Slice maps)
{
    Modules *modules = &mapped->binaries.modules;

    for (Slice line; take_line(&maps, &line);) {
        Mapping mapping;
        MappedFile file = { .pid = getpid() };

        if (!parse_mapping(line, slice_of(""), &mapping, &file) || is_generated_code(file.path))
            continue;
        mapping.module = modules_file(modules, file);
        space_map(&mapped->space, mapping);
        if (mapped->evidence.count < modules->all.count)
            array_push(&mapped->evidence,
                       (MatchEvidence){ .extent.start = UINT64_MAX, .inode = file.inode });

        Range *extent = &mapped->evidence.items[mapping.module->number].extent;

        extent->start = MIN(extent->start, mapping.offset);
        extent->end = MAX(extent->end, mapping.offset + (mapping.end - mapping.start));
    }
}

static bool use_given_file(Mapped *mapped, const char *path, Error *err)
{
    const Modules *modules = &mapped->binaries.modules;
    CodeModule *chosen = modules->all.items[0];

    for (size_t i = 0; i < modules->all.count; i++) {
        CodeModule *module = modules->all.items[i];

        if (slice_equal(slice_basename(slice_of(module->path)), slice_basename(slice_of(path))))
            chosen = module;
    }
    mapped->evidence.items[chosen->number].is_given = true;
    module_use_file(chosen, elf_file_open(path, err));
    return chosen->file || fail_within(err, "--elf");
}

static void date_files(Mapped *mapped, const char *profile_path)
{
    struct stat profile, file;
    int64_t written = profile_path && stat(profile_path, &profile) == 0
                          ? timespec_nanoseconds(profile.st_mtim)
                          : INT64_MAX;

    for (size_t i = 0; i < mapped->evidence.count; i++) {
        MatchEvidence *evidence = &mapped->evidence.items[i];

        if (evidence->is_given || stat(mapped->binaries.modules.all.items[i]->path, &file) != 0)
            continue;
        evidence->is_newer = timespec_nanoseconds(file.st_mtim) > written;
        evidence->is_untouched = written != INT64_MAX && file.st_ino == evidence->inode &&
                                 timespec_nanoseconds(file.st_ctim) <= written;
    }
}

bool mapped_open(Mapped *mapped, Slice maps, const Source *in, Builder *out,
                 const ImportOptions *options, Error *err)
{
    *mapped = (Mapped){ .binaries = { out, .shows_addresses = true } };
    read_maps(mapped, maps);
    if (mapped->evidence.count == 0) {
        builder_warn_of_damage(out, "the list of binaries is missing from the file's end, so "
                                    "functions are only addresses" COPY_AGAIN);
        return true;
    }
    if (options->elf && !use_given_file(mapped, options->elf, err))
        return false;
    date_files(mapped, source_path(in));
    return true;
}

void mapped_close(Mapped *mapped)
{
    binaries_warn(&mapped->binaries, "give the build that ran with --elf FILE");
    binaries_free(&mapped->binaries);
    array_free(&mapped->space);
    array_free(&mapped->evidence);
    map_free(&mapped->checked);
}

/* Beneath a signal handler, an address follows no call. So that counts only against a suspect. */
void mapped_check(Mapped *mapped, uint64_t address, bool is_sampled)
{
    const Mapping *mapping = space_find(&mapped->space, address);
    MatchEvidence *evidence = mapping ? &mapped->evidence.items[mapping->module->number] : NULL;

    if (!evidence || evidence->checks == MOST_CHECKS_OF_A_FILE ||
        map_get(&mapped->checked, address))
        return;
    evidence->checks++;
    map_put(&mapped->checked, address, 1);

    Location location = space_locate(&mapped->space, &mapped->binaries.modules, address);

    if (!mapping->module->file)
        return;

    Landing landing = location.module ? landing_at(location.module->file, location.address)
                                      : LANDS_WITHIN_INSTRUCTION;

    if (landing == LANDS_AFTER_CALL || (landing == LANDS_ON_INSTRUCTION && is_sampled))
        evidence->fits++;
    else if (landing == LANDS_WITHIN_INSTRUCTION ||
             (landing == LANDS_ON_INSTRUCTION && !evidence->is_untouched))
        evidence->misses++;
}

static bool is_as_mapped(const ElfFile *file, Range mapped)
{
    uint64_t page = (uint64_t)sysconf(_SC_PAGESIZE);
    Range code = elf_file_code_extent(file);

    return code.start - mapped.start < page && mapped.end - code.end < page;
}

static bool is_what_ran(const ElfFile *file, const MatchEvidence *evidence)
{
    return (evidence->is_untouched || is_as_mapped(file, evidence->extent)) &&
           evidence->misses * FITS_FOR_EACH_MISS <= evidence->fits &&
           (evidence->fits || !evidence->is_newer);
}

void mapped_choose_files(Mapped *mapped)
{
    for (size_t i = 0; i < mapped->evidence.count; i++) {
        CodeModule *module = mapped->binaries.modules.all.items[i];
        const MatchEvidence *evidence = &mapped->evidence.items[i];

        if (!module->file || is_what_ran(module->file, evidence))
            continue;
        if (!evidence->is_given) {
            elf_file_free(module->file);
            module_use_file(module, NULL);
        } else {
            builder_warn(mapped->binaries.out,
                         "the file given with --elf does not fit the profile's addresses in %s, so "
                         "its names may be wrong",
                         module->path);
        }
    }
}

StackId mapped_call(Mapped *mapped, StackId parent, uint64_t address, bool is_sampled)
{
    Location location =
        space_locate(&mapped->space, &mapped->binaries.modules, address - !is_sampled);

    return binaries_extend(&mapped->binaries, parent, location, is_sampled);
}
