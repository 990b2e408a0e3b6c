#include "support/answers.h"

#include <math.h>
#include <stdarg.h>

#include "util/text.h"

static yajl_val member(yajl_val object, const char *key)
{
    return yajl_tree_get(object, (const char *[]){ key, NULL }, yajl_t_any);
}

static int64_t number(yajl_val object, const char *key)
{
    yajl_val value = member(object, key);

    if (!YAJL_IS_NUMBER(value))
        return 0;
    return YAJL_IS_INTEGER(value) ? value->u.number.i : llround(value->u.number.d);
}

Answers parse_answers(const char *json)
{
    char problem[256];
    yajl_val report = yajl_tree_parse(json, problem, sizeof problem);

    cr_assert_not_null(report, "not JSON: %s\n%.1000s", problem, json);
    return until_test_ends(report);
}

Answers ask(const char *format, ...)
{
    char options[4096];
    va_list arguments;

    va_start(arguments, format);
    vsnprintf(options, sizeof options, format, arguments);
    va_end(arguments);
    return parse_answers(shell_ok("prowl report --format json %s", options));
}

static bool ends_with_path(const char *const *chain, size_t length, Slice path)
{
    while (length-- && slice_ends(path, chain[length])) {
        path.length -= strlen(chain[length]);
        if (path.length == 0)
            return true;
        if (!slice_ends(path, " > "))
            break;
        path.length -= strlen(" > ");
    }
    return false;
}

static size_t sum_rows(Answers answers, const char *path, const char *field, int64_t *sum)
{
    yajl_val rows = member(answers, "rows");
    ARRAY(const char *) chain = { 0 };
    size_t found = 0;

    for (size_t i = 0; i < rows->u.array.len; i++) {
        yajl_val row = rows->u.array.values[i];

        array_resize(&chain, (size_t)number(row, "depth"));
        array_push(&chain, member(row, "name")->u.string);
        if (ends_with_path(chain.items, chain.count, slice_of(path))) {
            *sum += number(row, field);
            found++;
        }
    }
    array_free(&chain);
    return found;
}

int64_t answer(Answers answers, const char *path, const char *field)
{
    int64_t sum = 0;

    if (!*path)
        return number(answers, field);
    sum_rows(answers, path, field, &sum);
    return sum;
}

bool has_row(Answers answers, const char *path)
{
    int64_t unused = 0;

    return sum_rows(answers, path, "", &unused) > 0;
}

const char *warnings_of(Answers answers)
{
    yajl_val warnings = member(answers, "warnings");
    Text all = { 0 };

    for (size_t i = 0; i < warnings->u.array.len; i++)
        text_format(&all, "%s\n", warnings->u.array.values[i]->u.string);
    text_string(&all);
    return until_test_ends(all.items);
}
