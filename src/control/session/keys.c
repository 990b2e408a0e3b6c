#include "control/session/keys.h"

#include <inttypes.h>

#include "control/session/condition.h"
#include "control/session/words.h"
#include "record/slow.h"
#include "util/clock.h"
#include "util/ini.h"
#include "util/quantity.h"
#include "util/terms.h"

typedef struct SettingKey SettingKey;

/* `print` appends item `index`, and fails if there is none or it is the default. */
typedef struct {
    bool (*parse)(const SettingKey *key, void *field, const char *value, Error *err);
    bool (*print)(const SettingKey *key, const void *field, size_t index, Text *out);
} ValueType;

struct SettingKey {
    const char *name;
    const ValueType *type;
    size_t offset;
    uint64_t most;                       /* of a number */
    const char *(*choice)(size_t index); /* of a set */
    bool inverted;                       /* a flag whose field says the opposite */
};

const char *trace_name(size_t index)
{
    return index < EVENT_KINDS ? event_kind_name((EventKind)index) : NULL;
}

static void describe_set(Text *text, uint32_t bits, const char *(*choice)(size_t), const char *gap)
{
    const char *separator = "";

    for (size_t i = 0; choice(i); i++) {
        if (bits >> i & 1) {
            text_format(text, "%s%s", separator, choice(i));
            separator = gap;
        }
    }
}

static bool refuse_choice(const SettingKey *key, Slice name, Error *err)
{
    Text all = { 0 };

    describe_set(&all, UINT32_MAX, key->choice, ", ");
    fail(err, "'%.*s' is not one of %s", SLICE_SHOWN(name), text_string(&all));
    array_free(&all);
    return false;
}

static bool parse_set(const SettingKey *key, void *field, const char *value, Error *err)
{
    uint32_t bits = 0;

    for (Slice rest = slice_of(value); rest.length;) {
        Slice name = slice_trim(take_until(&rest, ','));
        size_t i = 0;

        while (key->choice(i) && !slice_is_nocase(name, key->choice(i)))
            i++;
        if (!key->choice(i))
            return refuse_choice(key, name, err);
        bits |= 1U << i;
    }
    *(uint32_t *)field = bits;
    return true;
}

static bool print_set(const SettingKey *key, const void *field, size_t index, Text *out)
{
    describe_set(out, *(const uint32_t *)field, key->choice, ",");
    return index == 0 && out->count;
}

static bool parse_string(const SettingKey *key, void *field, const char *value, Error *err)
{
    char **string = field;
    char *copy = *value ? xstrdup(value) : NULL;

    (void)key, (void)err;
    free(*string);
    *string = copy;
    return true;
}

static bool print_string(const SettingKey *key, const void *field, size_t index, Text *out)
{
    (void)key;
    text_add(out, slice_of(*(char *const *)field));
    return index == 0 && out->count;
}

static bool parse_list(const SettingKey *key, void *field, const char *value, Error *err)
{
    (void)key, (void)err;
    if (*value)
        strings_add(field, value);
    else
        strings_free(field);
    return true;
}

static bool parse_variable(const SettingKey *key, void *field, const char *value, Error *err)
{
    if (*value == '=' || (!strchr(value, '=') && strpbrk(value, " \t")))
        return fail(err, "expected NAME=VALUE or NAME, not '%s'", value);
    return parse_list(key, field, value, err);
}

static bool parse_slow(const SettingKey *key, void *field, const char *value, Error *err)
{
    SlowWish wish;

    return (!*value || slow_parse(value, &wish, err)) && parse_list(key, field, value, err);
}

static bool parse_condition(const SettingKey *key, void *field, const char *value, Error *err)
{
    Condition condition;

    return (!*value || condition_parse(value, &condition, err)) &&
           parse_list(key, field, value, err);
}

static bool print_list(const SettingKey *key, const void *field, size_t index, Text *out)
{
    const StringList *list = field;

    (void)key;
    if (index < list->count)
        text_add(out, slice_of(list->items[index]));
    return index < list->count;
}

static bool parse_command(const SettingKey *key, void *field, const char *value, Error *err)
{
    StringList words = { 0 };

    (void)key;
    if (!words_split(slice_of(value), &words, err)) {
        strings_free(&words);
        return false;
    }
    strings_free(field);
    *(StringList *)field = words;
    return true;
}

static bool print_command(const SettingKey *key, const void *field, size_t index, Text *out)
{
    (void)key;
    words_join(field, out);
    return index == 0 && out->count;
}

static bool is_wide(const SettingKey *key)
{
    return key->most > UINT32_MAX;
}

static bool parse_number(const SettingKey *key, void *field, const char *value, Error *err)
{
    uint64_t number = 0;

    if (*value && (!parse_unsigned(slice_of(value), &number) || number < 1 || number > key->most))
        return fail(err, "'%s' is not a whole number from 1 to %" PRIu64, value, key->most);
    if (is_wide(key))
        *(uint64_t *)field = number;
    else
        *(uint32_t *)field = (uint32_t)number;
    return true;
}

static bool parse_bytes(const SettingKey *key, void *field, const char *value, Error *err)
{
    (void)key;
    *(uint64_t *)field = 0;
    return !*value || parse_size(slice_of(value), field, err);
}

static bool print_number(const SettingKey *key, const void *field, size_t index, Text *out)
{
    uint64_t number = is_wide(key) ? *(const uint64_t *)field : *(const uint32_t *)field;

    text_format(out, "%" PRIu64, number);
    return index == 0 && number;
}

static bool parse_seconds(const SettingKey *key, void *field, const char *value, Error *err)
{
    int64_t time = 0;

    (void)key;
    if (*value && (!parse_scaled(slice_of(value), 9, &time) || time < 0 || time > INT64_MAX / 2))
        return fail(err, "'%s' is not a number of seconds, such as 2.5", value);
    *(int64_t *)field = time;
    return true;
}

static bool print_seconds(const SettingKey *key, const void *field, size_t index, Text *out)
{
    int64_t time = *(const int64_t *)field;

    (void)key;
    text_format(out, "%" PRId64 ".%09" PRId64, time / SECOND, time % SECOND);
    while (*array_last(out) == '0')
        out->count--;
    out->count -= *array_last(out) == '.';
    return index == 0 && time;
}

static bool parse_flag(const SettingKey *key, void *field, const char *value, Error *err)
{
    bool said = key->inverted;

    if (*value && !ini_boolean(value, &said, err))
        return false;
    *(bool *)field = said != key->inverted;
    return true;
}

static bool print_flag(const SettingKey *key, const void *field, size_t index, Text *out)
{
    text_add(out, slice_of(key->inverted ? "no" : "yes"));
    return index == 0 && *(const bool *)field;
}

static const ValueType set_type = { parse_set, print_set };
static const ValueType string_type = { parse_string, print_string };
static const ValueType list_type = { parse_list, print_list };
static const ValueType variable_type = { parse_variable, print_list };
static const ValueType slow_type = { parse_slow, print_list };
static const ValueType condition_type = { parse_condition, print_list };
static const ValueType size_type = { parse_bytes, print_number };
static const ValueType command_type = { parse_command, print_command };
static const ValueType number_type = { parse_number, print_number };
static const ValueType seconds_type = { parse_seconds, print_seconds };
static const ValueType flag_type = { parse_flag, print_flag };

#define IN_SESSION(field) .offset = offsetof(Session, field)
#define IN_TARGET(field) .offset = offsetof(Target, field)

static const SettingKey session_keys[] = {
    { "name", &string_type, IN_SESSION(name) },
    { "folder", &string_type, IN_SESSION(folder) },
    { "attach", &number_type, IN_SESSION(attach), .most = INT32_MAX },
    { "mode", &set_type, IN_SESSION(record.modes), .choice = mode_name },
    { "trace", &set_type, IN_SESSION(record.trace), .choice = trace_name },
    { "rate", &number_type, IN_SESSION(record.rate), .most = 100000 },
    { "event", &string_type, IN_SESSION(record.event) },
    { "every", &number_type, IN_SESSION(record.every), .most = INT64_MAX },
    { "counter", &list_type, IN_SESSION(record.counters) },
    { "only", &list_type, IN_SESSION(record.only) },
    { "slow", &slow_type, IN_SESSION(record.slow) },
    { "alloc-every", &number_type, IN_SESSION(record.alloc_every), .most = INT64_MAX },
    { "wall-clock", &flag_type, IN_SESSION(record.wall_clock) },
    { "exact", &flag_type, IN_SESSION(record.exact_callers) },
    { "keep-arguments", &flag_type, IN_SESSION(record.keep_arguments) },
    { "paused", &flag_type, IN_SESSION(paused) },
    { "when", &condition_type, IN_SESSION(when) },
    { "lookback", &seconds_type, IN_SESSION(record.lookback) },
    { "max-log", &size_type, IN_SESSION(max_log), .most = INT64_MAX },
    { "keep", &flag_type, IN_SESSION(keep) },
    { "duration", &seconds_type, IN_SESSION(duration) },
    { "before", &list_type, IN_SESSION(before) },
    { "after", &list_type, IN_SESSION(after) },
    { "output", &string_type, IN_SESSION(output) },
    { "reports", &string_type, IN_SESSION(reports) },
    { "timestamp", &flag_type, IN_SESSION(numbered), .inverted = true },
    { 0 },
};

static const SettingKey target_keys[] = {
    { "command", &command_type, IN_TARGET(command) },
    { "folder", &string_type, IN_TARGET(folder) },
    { "env", &variable_type, IN_TARGET(environment) },
    { "order", &number_type, IN_TARGET(order), .most = 9999 },
    { "delay", &seconds_type, IN_TARGET(delay) },
    { "port", &number_type, IN_TARGET(port), .most = UINT16_MAX },
    { "profile", &flag_type, IN_TARGET(unprofiled), .inverted = true },
    { "background", &flag_type, IN_TARGET(background) },
    { 0 },
};

static bool set(const SettingKey *keys, void *object, const char *name, const char *value,
                Error *err)
{
    Text known = { 0 };

    for (const SettingKey *key = keys; key->name; key++)
        if (slice_is_nocase(slice_of(name), key->name))
            return key->type->parse(key, (char *)object + key->offset, value, err);
    for (const SettingKey *key = keys; key->name; key++)
        text_format(&known, "%s%s", key == keys ? "" : ", ", key->name);
    fail(err, "no such setting here; there are %s", text_string(&known));
    array_free(&known);
    return false;
}

static void each(const SettingKey *keys, const void *object, SettingVisitor *visit, void *context)
{
    Text value = { 0 };

    for (const SettingKey *key = keys; key->name; key++) {
        for (size_t i = 0;; i++) {
            value.count = 0;
            if (!key->type->print(key, (const char *)object + key->offset, i, &value))
                break;
            visit(context, key->name, text_string(&value));
        }
    }
    array_free(&value);
}

bool session_set(Session *session, const char *key, const char *value, Error *err)
{
    return set(session_keys, session, key, value, err);
}

bool target_set(Target *target, const char *key, const char *value, Error *err)
{
    return set(target_keys, target, key, value, err);
}

void session_each_setting(const Session *session, SettingVisitor *visit, void *context)
{
    each(session_keys, session, visit, context);
}

void target_each_setting(const Target *target, SettingVisitor *visit, void *context)
{
    each(target_keys, target, visit, context);
}
