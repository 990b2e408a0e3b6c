#include "record/preload/patch/planner.h"

#include <inttypes.h>
#include <sys/mman.h>

#include "record/owners.h"
#include "record/preload/only.h"
#include "record/preload/patch/placing.h"
#include "record/preload/patch/surveyor.h"
#include "symbols/runtime_code.h"
#include "util/environment.h"
#include "util/file.h"

#define ENTRY_HOOK "__cyg_profile_func_enter"

enum { MOST_REASONS = 2000 };

/* NULL if there is none. */
static const char *obstacle_in(const ElfFile *file)
{
    GElf_Ehdr header;
    GElf_Dyn tag;

    if (!gelf_getehdr(elf_file_elf(file), &header) || header.e_machine != EM_X86_64 ||
        header.e_ident[EI_CLASS] != ELFCLASS64)
        return "only x86-64 code can be patched";
    for (ElfSection section = { 0 }; elf_file_next_section(file, &section);) {
        if (slice_is(section.name, ".go.buildinfo") || slice_ends(section.name, ".gopclntab"))
            return "Go's runtime must know every instruction that it runs";
        for (int i = 0; section.header.sh_type == SHT_DYNAMIC && gelf_getdyn(section.data, i, &tag);
             i++)
            if (tag.d_tag == DT_TEXTREL)
                return "the loader changes its code";
    }
    return NULL;
}

static bool is_static(const ElfFile *file)
{
    GElf_Phdr segment;

    for (int i = 0; gelf_getphdr(elf_file_elf(file), i, &segment); i++)
        if (segment.p_type == PT_INTERP)
            return false;
    return true;
}

/* Whatever forbids it to prowl is handed down to the program. */
static bool can_write_code(const char *path)
{
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    void *page = mmap(NULL, 1, PROT_READ | PROT_EXEC, MAP_PRIVATE, fd, 0);
    bool can = page == MAP_FAILED || mprotect(page, 1, PROT_READ | PROT_WRITE | PROT_EXEC) == 0;

    if (page != MAP_FAILED)
        munmap(page, 1);
    if (fd >= 0)
        close(fd);
    return can;
}

static const char *obstacle_to(const Launch *launch, const ElfFile *file)
{
    const char *obstacle = obstacle_in(file);
    Slice tunables = slice_of(environment_get(&launch->environment, "GLIBC_TUNABLES"));

    if (elf_file_links_to(file, ENTRY_HOOK))
        return NULL;
    if (obstacle)
        return obstacle;
    if (is_static(file))
        return "it is linked statically, so it cannot load prowl's recorder";
    if (slice_contains(tunables, "=SHSTK") || slice_contains(tunables, ",SHSTK"))
        return "GLIBC_TUNABLES gives it a shadow stack";
    return can_write_code(launch->executable) ? NULL
                                              : "this system lets no program change its code";
}

bool planner_admit(const Launch *launch, Error *err)
{
    Error no_elf;
    ElfFile *file = launch_is_script(launch) ? NULL : elf_file_open(launch->executable, &no_elf);
    const char *obstacle = file ? obstacle_to(launch, file) : NULL;

    elf_file_free(file);
    return !obstacle || fail(err, "cannot count the calls of %s: %s; use --mode sample",
                             launch_name(launch), obstacle);
}

static bool is_chosen(const RecordSettings *settings, const char *path, bool is_program)
{
    for (size_t i = 0; i < settings->only.count; i++)
        if (module_is_listed(path, settings->only.items[i]))
            return true;
    return settings->only.count == 0 &&
           (is_program ? !is_starter(path) : !is_in_system_folder(slice_of(path)));
}

/* The probes themselves run on these. */
static bool is_foundation(const char *path)
{
    return module_is_listed(path, "libc,ld-linux-x86-64") ||
           slice_starts(slice_basename(slice_of(path)), "libprowl-");
}

static void take_stock(Planner *planner, Journal *journal, const Survey *survey, const char *path)
{
    for (size_t i = 0; i < survey->bodies.count; i++) {
        const Body *body = &survey->bodies.items[i];

        planner->counted += body->is_counted;
        if (body->kind != BODY_FUNCTION || body->is_counted || ++planner->left_out > MOST_REASONS)
            continue;

        const char *symbol = elf_file_symbol(survey->file, body->start);

        if (symbol)
            text_format(&planner->reasons, "%s\t%s\n", symbol, body->doubt);
        else
            text_format(&planner->reasons, "%s+0x%" PRIx64 "\t%s\n", basename(path), body->start,
                        body->doubt);
    }
    journal_fact(journal, "functions", "%zu counted; %zu left out, as unsafe to patch",
                 planner->counted, planner->left_out);
}

static void add_bytes(Text *plan, const void *items, size_t count, size_t size)
{
    if (count)
        text_add(plan, (Slice){ items, count * size });
}

static void write_plan(Text *plan, const Survey *survey, const Stubs *stubs)
{
    PlanHead head;
    GElf_Phdr segment;

    memset(&head, 0, sizeof head);
    head.image_start = UINT64_MAX;
    for (int i = 0; gelf_getphdr(elf_file_elf(survey->file), i, &segment); i++) {
        if (segment.p_type == PT_LOAD) {
            head.image_start = MIN(head.image_start, segment.p_vaddr);
            head.image_end = MAX(head.image_end, segment.p_vaddr + segment.p_memsz);
        }
    }
    head.code_start = survey->start;
    head.code_end = survey->end;
    head.patch_count = (uint32_t)stubs->patches.count;
    head.fixup_count = (uint32_t)stubs->fixups.count;
    head.stub_bytes = (uint32_t)stubs->code.count;
    head.origin_count = (uint32_t)stubs->origins.count;
    head.island_count = (uint32_t)stubs->islands.count;
    head.wide_states = survey->wide_states;
    add_bytes(plan, &head, 1, sizeof head);
    add_bytes(plan, stubs->patches.items, stubs->patches.count, sizeof(PlanPatch));
    add_bytes(plan, stubs->fixups.items, stubs->fixups.count, sizeof(PlanFixup));
    add_bytes(plan, stubs->code.items, stubs->code.count, 1);
}

static bool make_plan(Planner *planner, Journal *journal, const char *path, ElfFile *file,
                      Text *plan, Error *err)
{
    const char *obstacle = obstacle_in(file);
    Survey survey;
    Stubs stubs;

    if (obstacle)
        return fail(err, "%s", obstacle);

    bool is_surveyed = survey_module(&survey, file, err);

    if (is_surveyed) {
        stubs_begin(&stubs, &survey);
        place_probes(&survey, &stubs);
        stubs_finish(&stubs);
        write_plan(plan, &survey, &stubs);
        take_stock(planner, journal, &survey, path);
        stubs_free(&stubs);
    }
    survey_free(&survey);
    return is_surveyed;
}

/* Leaves `plan` empty unless it says to patch. */
static PlanVerdict decide(Planner *planner, const Recorder *recorder, ProcessImage module,
                          ModuleRole role, Text *plan)
{
    RecordContext *context = recorder->context;
    const char *path = module.program;
    bool is_program = role == MODULE_PROGRAM;
    PlanVerdict verdict = PLAN_SKIP_MODULE;
    Error why;

    if (is_program && !(owned_modes(recorder, module) & MODE_CALLS))
        return PLAN_SKIP_PROCESS;
    if (is_foundation(path))
        return PLAN_SKIP_MODULE;

    ElfFile *file = elf_file_open(path, &why);

    if (file && elf_file_links_to(file, ENTRY_HOOK) && role != MODULE_LOADED_LATER)
        verdict = PLAN_SKIP_PROCESS;
    else if (is_chosen(context->settings, path, is_program) &&
             !(file && make_plan(planner, context->journal, path, file, plan, &why)))
        journal_warn(context->journal, "the calls in %s are not counted: %s", path, why.message);
    elf_file_free(file);
    return verdict;
}

void planner_answer(Planner *planner, const Recorder *recorder, pid_t pid, const Notice *request)
{
    Text plan = { 0 };
    PlanHead refusal;

    memset(&refusal, 0, sizeof refusal);
    refusal.verdict = decide(planner, recorder, (ProcessImage){ pid, request->text },
                             (ModuleRole)request->value, &plan);
    if (plan.count == 0)
        add_bytes(&plan, &refusal, 1, sizeof refusal);
    if (!agents_reply(&recorder->context->agents, request, text_slice(&plan)))
        journal_warn(recorder->context->journal,
                     "the calls in %s are not counted: %s (prowl's temporary folder)",
                     request->text, explain_errno(errno));
    array_free(&plan);
}

void planner_finish(Planner *planner, Journal *journal)
{
    if (planner->reasons.count)
        journal_fact(journal, "Left out", "%s", text_string(&planner->reasons));
    array_free(&planner->reasons);
}
