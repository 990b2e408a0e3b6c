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

typedef struct {
    size_t rows, fields; /* how many were found */
    int64_t sum;
} Found;

static Found sum_rows(Answers answers, const char *path, const char *field)
{
    yajl_val rows = member(answers, "rows");
    ARRAY(const char *) chain = { 0 };
    Found found = { 0 };

    for (size_t i = 0; i < rows->u.array.len; i++) {
        yajl_val row = rows->u.array.values[i];

        array_resize(&chain, (size_t)number(row, "depth"));
        array_push(&chain, member(row, "name")->u.string);
        if (ends_with_path(chain.items, chain.count, slice_of(path))) {
            found.rows++;
            found.fields += YAJL_IS_NUMBER(member(row, field));
            found.sum += number(row, field);
        }
    }
    array_free(&chain);
    return found;
}

static Found find(Answers answers, const char *path, const char *field)
{
    return *path ? sum_rows(answers, path, field)
                 : (Found){ 1, YAJL_IS_NUMBER(member(answers, field)), number(answers, field) };
}

int64_t answer(Answers answers, const char *path, const char *field)
{
    Found found = find(answers, path, field);

    cr_expect(found.rows, "there is no row \"%s\"", path);
    cr_expect(found.fields || !found.rows, "\"%s\" has no %s", path, field);
    return found.sum;
}

int64_t answer_or_zero(Answers answers, const char *path, const char *field)
{
    return find(answers, path, field).sum;
}

bool has_row(Answers answers, const char *path)
{
    return sum_rows(answers, path, "").rows > 0;
}

bool has_field(Answers answers, const char *path, const char *field)
{
    Found found = find(answers, path, field);

    cr_expect(found.rows, "there is no row \"%s\"", path);
    return found.fields > 0;
}

const char *answer_text(Answers answers, const char *field)
{
    const char *text = YAJL_GET_STRING(member(answers, field));

    return text ? text : "";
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
