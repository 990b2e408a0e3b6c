#include "symbols/generated_code.h"

enum { PAGE_SHIFT = 12, MOST_PAGES = 16 };

/* Bodies that span more pages than that are all filed here. */
#define LARGE_BODIES UINT64_MAX

typedef struct BodyLink {
    uint32_t body, older;
} BodyLink;

void generated_free(GeneratedCode *code)
{
    array_free(&code->bodies);
    map_free(&code->by_page);
    array_free(&code->links);
    arena_free(&code->text);
}

static void file_under(GeneratedCode *code, uint64_t page)
{
    array_push(&code->links,
               (BodyLink){ (uint32_t)code->bodies.count, map_get(&code->by_page, page) });
    map_put(&code->by_page, page, (uint32_t)code->links.count);
}

void generated_add(GeneratedCode *code, uint64_t start, uint64_t size, int64_t since, Slice symbol)
{
    uint64_t end = start + size, first = start >> PAGE_SHIFT, last = (end - 1) >> PAGE_SHIFT;

    if (end <= start)
        return;
    if (last - first >= MOST_PAGES)
        file_under(code, LARGE_BODIES);
    else
        for (uint64_t page = first; page <= last; page++)
            file_under(code, page);
    array_push(&code->bodies, (CodeBody){ start, end, since, 0, arena_copy(&code->text, symbol) });
}

typedef struct {
    CodeBody *before, *after;
} Nearest;

/* Of bodies with the same time, the one that was added last counts. */
static void consider(Nearest *nearest, CodeBody *body, int64_t time)
{
    bool is_before = body->since <= time;
    CodeBody **best = is_before ? &nearest->before : &nearest->after;

    if (!*best || (body->since == (*best)->since ? body > *best
                                                 : (body->since > (*best)->since) == is_before))
        *best = body;
}

CodeBody *generated_find(const GeneratedCode *code, uint64_t address, int64_t time)
{
    const uint64_t pages[] = { address >> PAGE_SHIFT, LARGE_BODIES };
    Nearest nearest = { 0 };

    for (size_t i = 0; i < LENGTH(pages); i++) {
        for (uint32_t link = map_get(&code->by_page, pages[i]); link;
             link = code->links.items[link - 1].older) {
            CodeBody *body = &code->bodies.items[code->links.items[link - 1].body];

            if (body->start <= address && address < body->end)
                consider(&nearest, body, time);
        }
    }
    if (nearest.before && (!nearest.before->until || time < nearest.before->until))
        return nearest.before;
    return nearest.after;
}
