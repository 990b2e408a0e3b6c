#include "record/preload/patch/surveyor.h"

#include "record/preload/patch/bodies.h"
#include "record/preload/patch/decode.h"
#include "symbols/imports.h"
#include "util/cursor.h"

static bool find_code(Survey *survey)
{
    survey->start = UINT64_MAX;
    for (ElfSection section = { 0 }; elf_file_next_section(survey->file, &section);) {
        if (section.header.sh_flags & SHF_EXECINSTR) {
            survey->start = MIN(survey->start, section.header.sh_addr);
            survey->end = MAX(survey->end, section.header.sh_addr + section.header.sh_size);
        }
    }

    Slice code = elf_file_code(survey->file, survey->start, survey->end - survey->start);

    survey->code = (const uint8_t *)code.data;
    return survey->start < survey->end && code.length == survey->end - survey->start;
}

/* Any word may be a pointer. Relocations are among the sections, so theirs are found too. */
static void mark_pointers(Survey *survey)
{
    for (ElfSection section = { 0 }; elf_file_next_section(survey->file, &section);) {
        const GElf_Shdr *header = &section.header;

        if ((header->sh_flags & (SHF_ALLOC | SHF_EXECINSTR)) != SHF_ALLOC)
            continue;

        Cursor words = cursor_over(elf_file_code(survey->file, header->sh_addr, header->sh_size));

        cursor_bytes(&words, -header->sh_addr % sizeof(uint64_t));
        while (cursor_left(&words))
            survey_mark(survey, cursor_fixed(&words, sizeof(uint64_t)),
                        MARK_TARGET | MARK_CALLABLE);
    }
}

/* A table of distances from its own start. It ends, at the latest, where another thing begins. */
static void mark_jump_table(Survey *survey, uint64_t table, const Map *starts)
{
    Cursor entries = cursor_over(elf_file_code(survey->file, table, SIZE_MAX));

    for (uint64_t at = table; at == table || !map_get(starts, at); at += sizeof(int32_t)) {
        uint64_t target = table + (uint64_t)(int32_t)cursor_fixed(&entries, sizeof(int32_t));

        if (entries.overrun || target < survey->start || target > survey->end)
            return;
        survey_mark(survey, target, MARK_TARGET);
    }
}

static void mark_jump_tables(Survey *survey)
{
    Map starts = { 0 };

    for (size_t i = 0; i < survey->steps.count; i++)
        if (survey->steps.items[i].kind == STEP_ADDRESS && survey->steps.items[i].rip_at)
            map_put(&starts, step_target(&survey->steps.items[i]), 1);
    for (size_t i = 0; i < starts.capacity; i++)
        if (starts.slots[i].used && !survey_body_at(survey, starts.slots[i].key))
            mark_jump_table(survey, starts.slots[i].key, &starts);
    map_free(&starts);
}

/* Code that nothing is known to lead to shows that some way of getting there has been missed. */
static void find_padding(const Survey *survey, Body *body)
{
    enum { INT3 = 0xcc };
    bool is_reached = true;

    for (size_t i = body->first_step; i < body->end_step; i++) {
        CodeStep *step = &survey->steps.items[i];

        is_reached |= survey_has(survey, step->address, MARK_TARGET);
        if (!is_reached && (step->kind == STEP_NOP || *survey_bytes(survey, step->address) == INT3))
            step->kind = STEP_PADDING;
        else if (!is_reached && step->kind != STEP_TRAP)
            body->has_hidden_targets = true;
        is_reached = step_goes_on(step);
    }
}

static void look_for_doubts(const Survey *survey, Body *body)
{
    bool takes_label = false, jumps_anywhere = false;

    for (size_t i = body->first_step; i < body->end_step; i++) {
        const CodeStep *step = &survey->steps.items[i];
        uint64_t target = step_target(step);

        for (uint64_t at = step->address + 1; at < step_end(step); at++)
            if (survey_has(survey, at, MARK_BRANCHED_TO))
                body->doubt = "a jump leads into the middle of an instruction";
        body->loops_to_entry |=
            (step->kind == STEP_BRANCH || step->kind == STEP_JUMP) && target == body->start;
        takes_label |= step->kind == STEP_ADDRESS && step->rip_at && target > body->start &&
                       target < body->end;
        jumps_anywhere |= step->kind == STEP_JUMP_INDIRECT;
    }
    /* It may work out addresses from that one. */
    body->has_hidden_targets |= takes_label && jumps_anywhere;
}

bool survey_module(Survey *survey, ElfFile *file, Error *err)
{
    *survey = (Survey){ .file = file };
    if (!find_code(survey))
        return fail(err, "its code is not in one piece, or it has no section headers");
    survey->marks = xcalloc(survey->end - survey->start, 1);
    imports_find(file, &survey->imports);
    bodies_find(survey);
    decode_bodies(survey);
    mark_pointers(survey);
    mark_jump_tables(survey);
    for (size_t i = 0; i < survey->bodies.count; i++) {
        Body *body = &survey->bodies.items[i];

        find_padding(survey, body);
        look_for_doubts(survey, body);
        if (body->kind == BODY_FUNCTION && (body->start == elf_file_entry(file) ||
                                            (survey_has(survey, body->start, MARK_BRANCHED_TO) &&
                                             !survey_has(survey, body->start, MARK_CALLABLE))))
            body->kind = BODY_PART;
    }
    return true;
}
