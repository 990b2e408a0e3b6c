#include "record/agent/calls/slow_names.h"

#include "util/slice.h"

enum { FUNCTION_SLOTS = 4096, WORD_BYTES = 64 };

_Atomic uint32_t slow_offers;

static struct {
    const SlowWish *wishes;
    _Atomic uint32_t count;
    char last_words[MOST_SLOW_NAMES][WORD_BYTES];
    _Atomic uint32_t served[MOST_SLOW_NAMES];

    _Atomic uintptr_t functions[FUNCTION_SLOTS];
    _Atomic uint8_t numbers[FUNCTION_SLOTS]; /* of their wishes, from 1 */
    atomic_size_t function_count;
} slow;

static bool is_separator(char c)
{
    return c && strchr(".:/+", c);
}

/*
 * "void shop::Cart<int>::add(int)" becomes "shop.Cart.add", and so does Mono's
 * "shop.Cart`1<int>:add (int)". Of a name that is too long the end is kept.
 */
static Slice dotted(const char *name, char out[SLOW_NAME_BYTES])
{
    size_t length = 0;
    int nesting = 0;

    for (const char *at = name; *at; at++) {
        bool in_part = length && out[length - 1] != '.';

        if (length == SLOW_NAME_BYTES)
            length = 0;
        if (*at == '(' && in_part && !nesting)
            break;
        if (strchr("<[({", *at))
            nesting++;
        else if (nesting)
            nesting -= strchr(">])}", *at) != NULL;
        else if (*at == '`')
            at += strspn(at + 1, "0123456789");
        else if (*at == ' ')
            length = at[1] == '(' ? length : 0;
        else if (!is_separator(*at))
            out[length++] = *at;
        else if (in_part)
            out[length++] = '.';
    }
    return (Slice){ out, length };
}

static bool ends_with_parts(Slice name, Slice parts)
{
    if (parts.length == 0 || parts.length > name.length)
        return false;

    size_t start = name.length - parts.length;
    return slice_equal(slice_tail(name, start), parts) && (!start || name.data[start - 1] == '.');
}

/* Arguments, if the wish has any, pick one overload. */
static bool is_meant(const char *name, const char *wished)
{
    char first[SLOW_NAME_BYTES], second[SLOW_NAME_BYTES];
    const char *arguments = strrchr(wished, '(');

    return strcmp(name, wished) == 0 ||
           (ends_with_parts(dotted(name, first), dotted(wished, second)) &&
            (!arguments || strstr(name, arguments)));
}

/* Empty where a mangled symbol would not hold it. */
static void find_last_word(const char *name, char word[WORD_BYTES])
{
    char buffer[SLOW_NAME_BYTES];
    Slice parts = strstr(name, "operator") ? slice_of("") : dotted(name, buffer);
    size_t start = parts.length;

    while (start && !strchr(".~", parts.data[start - 1]))
        start--;

    Slice last = slice_head(slice_tail(parts, start), WORD_BYTES - 1);
    memcpy(word, last.data, last.length);
}

bool slow_take_wishes(const SlowWish *wishes, uint32_t count)
{
    if (count <= slow.count || count > MOST_SLOW_NAMES)
        return false;
    if (!slow.wishes)
        slow.wishes = wishes;
    for (uint32_t i = slow.count; i < count; i++)
        find_last_word(wishes[i].name, slow.last_words[i]);
    slow.count = count;
    return true;
}

uint32_t slow_wish_count(void)
{
    return slow.count;
}

const SlowWish *slow_wish(int index)
{
    return &slow.wishes[index];
}

bool slow_may_want(const char *symbol)
{
    for (uint32_t i = slow.count; i-- > 0;)
        if (strstr(symbol, slow.last_words[i]))
            return true;
    return false;
}

static size_t first_slot(uintptr_t function)
{
    return ((uint64_t)function * 0x9e3779b97f4a7c15U >> 32) % FUNCTION_SLOTS;
}

static bool remember(uintptr_t function, int wish)
{
    for (size_t slot = first_slot(function); slow.function_count < FUNCTION_SLOTS / 2;
         slot = (slot + 1) % FUNCTION_SLOTS) {
        uintptr_t found = 0;

        if (atomic_compare_exchange_strong(&slow.functions[slot], &found, function))
            slow.function_count++;
        else if (found != function)
            continue;
        slow.numbers[slot] = (uint8_t)(wish + 1);
        slow_offers++;
        return true;
    }
    return false;
}

/* Of several wishes the latest counts. */
bool slow_offer(uintptr_t function, const char *full_name)
{
    int latest = NO_WISH;

    for (int i = (int)slow.count; i-- > 0;) {
        if (!is_meant(full_name, slow.wishes[i].name))
            continue;
        latest = latest == NO_WISH ? i : latest;
        slow.served[latest] |= 1U << i;
    }
    return latest != NO_WISH && remember(function, latest);
}

int slow_wish_for(uintptr_t function)
{
    for (size_t slot = first_slot(function);; slot = (slot + 1) % FUNCTION_SLOTS) {
        uintptr_t found = atomic_load_explicit(&slow.functions[slot], memory_order_relaxed);

        if (!found || found == function)
            return found ? slow.numbers[slot] - 1 : NO_WISH;
    }
}

uint32_t slow_wishes_served_by(int index)
{
    return slow.served[index];
}
