#include "import/json/speedscope_file.h"

enum { MOST_DECIMALS = 12 };

int64_t amount_scaled(Amount amount, int decimals)
{
    int64_t value = amount.digits;

    for (int have = amount.decimals; have < decimals; have++)
        if (__builtin_mul_overflow(value, 10, &value))
            return INT64_MAX;
    for (int have = amount.decimals; have > decimals; have--)
        value = value / 10 + (have == decimals + 1 ? value % 10 / 5 : 0);
    return value;
}

static Amount read_amount(SpeedscopeFile *file, Json *json)
{
    Slice text = json_text(json);
    Amount amount = { .decimals = MOST_DECIMALS };

    for (; amount.decimals >= 0; amount.decimals -= 3)
        if (parse_scaled(text, amount.decimals, &amount.digits))
            break;
    if (amount.decimals < 0) {
        if (!json_ended(json))
            builder_warn(file->out, "some times or weights are not usable numbers, and count as 0");
        return (Amount){ 0 };
    }
    for (; amount.decimals && amount.digits % 10 == 0; amount.decimals--)
        amount.digits /= 10;
    return amount;
}

static uint32_t read_index(Json *json)
{
    int64_t index = json_number(json, 0, -1);

    return index >= 0 && index < NO_INDEX ? (uint32_t)index : NO_INDEX;
}

static void read_frame(SpeedscopeFile *file, Json *json)
{
    SpeedscopeFrame frame = { 0 };

    if (json_object(json)) {
        for (Slice key; json_member(json, &key);) {
            if (slice_is(key, "name"))
                frame.name = builder_string(file->out, json_text(json));
            else if (slice_is(key, "file"))
                frame.file = builder_string(file->out, json_text(json));
            else if (slice_is(key, "line"))
                frame.line = read_index(json);
            else
                json_skip(json);
        }
    }
    if (frame.line == NO_INDEX)
        frame.line = 0;
    array_push(&file->frames, frame);
}

static void read_sample(SpeedscopeFile *file, Json *json)
{
    uint32_t path = 0;

    for (bool is_array = json_array(json); is_array && json_item(json);) {
        SpeedscopePath step = { path, read_index(json) };

        path = map_get(&file->path_numbers, pack_pair(step.parent, step.frame));
        if (!path) {
            array_push(&file->paths, step);
            path = (uint32_t)file->paths.count;
            map_put(&file->path_numbers, pack_pair(step.parent, step.frame), path);
        }
    }
    array_push(&array_last(&file->profiles)->samples, path);
}

static void read_weight(SpeedscopeFile *file, Json *json)
{
    Amount weight = read_amount(file, json);

    array_push(&array_last(&file->profiles)->weights, weight);
}

static void read_event(SpeedscopeFile *file, Json *json)
{
    SpeedscopeEvent event = { .frame = NO_INDEX };

    if (!json_object(json))
        return;
    for (Slice key; json_member(json, &key);) {
        if (slice_is(key, "type"))
            event.opens = slice_is_nocase(json_text(json), "O");
        else if (slice_is(key, "frame"))
            event.frame = read_index(json);
        else if (slice_is(key, "at"))
            event.at = read_amount(file, json);
        else
            json_skip(json);
    }
    if (!json_ended(json))
        array_push(&array_last(&file->profiles)->events, event);
}

static void read_each(SpeedscopeFile *file, Json *json, void (*read_item)(SpeedscopeFile *, Json *))
{
    for (bool is_array = json_array(json); is_array && json_item(json);)
        read_item(file, json);
}

static void read_profile(SpeedscopeFile *file, Json *json)
{
    if (!json_object(json))
        return;
    array_resize(&file->profiles, file->profiles.count + 1);

    SpeedscopeProfile *profile = array_last(&file->profiles);
    for (Slice key; json_member(json, &key);) {
        if (slice_is(key, "name"))
            profile->name = builder_string(file->out, json_text(json));
        else if (slice_is(key, "unit"))
            profile->unit = builder_string(file->out, json_text(json));
        else if (slice_is(key, "startValue"))
            profile->start = read_amount(file, json);
        else if (slice_is(key, "endValue"))
            profile->end = read_amount(file, json);
        else if (slice_is(key, "samples"))
            read_each(file, json, read_sample);
        else if (slice_is(key, "weights"))
            read_each(file, json, read_weight);
        else if (slice_is(key, "events"))
            read_each(file, json, read_event);
        else
            json_skip(json);
    }
}

static void read_shared(SpeedscopeFile *file, Json *json)
{
    if (!json_object(json))
        return;
    for (Slice key; json_member(json, &key);) {
        if (slice_is(key, "frames"))
            read_each(file, json, read_frame);
        else
            json_skip(json);
    }
}

void speedscope_file_read(SpeedscopeFile *file, Json *json)
{
    if (!json_object(json))
        return;
    for (Slice key; json_member(json, &key);) {
        if (slice_is(key, "profiles"))
            read_each(file, json, read_profile);
        else if (slice_is(key, "exporter"))
            file->exporter = builder_string(file->out, json_text(json));
        else if (slice_is(key, "shared"))
            read_shared(file, json);
        else
            json_skip(json);
    }
}

void speedscope_file_free(SpeedscopeFile *file)
{
    for (size_t i = 0; i < file->profiles.count; i++) {
        array_free(&file->profiles.items[i].samples);
        array_free(&file->profiles.items[i].weights);
        array_free(&file->profiles.items[i].events);
    }
    array_free(&file->profiles);
    array_free(&file->frames);
    array_free(&file->paths);
    map_free(&file->path_numbers);
}
