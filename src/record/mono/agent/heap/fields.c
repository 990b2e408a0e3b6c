#include "record/mono/agent/heap/fields.h"

#include <mono/metadata/attrdefs.h>

/* The compiler calls the field behind a property <Name>k__BackingField. */
static Slice plain_name(MonoClassField *field)
{
    static const char suffix[] = ">k__BackingField";
    Slice name = slice_of(field ? mono_field_get_name(field) : NULL);

    if (slice_starts(name, "<") && slice_ends(name, suffix))
        return slice_tail(slice_head(name, name.length - strlen(suffix)), 1);
    return name;
}

/* Of the class's own fields. Constants and fields with data in the file take up no place. */
static MonoClassField *last_field_up_to(MonoClass *class, uintptr_t offset, uint32_t storage)
{
    const uint32_t kinds =
        MONO_FIELD_ATTR_STATIC | MONO_FIELD_ATTR_LITERAL | MONO_FIELD_ATTR_HAS_RVA;
    MonoClassField *best = NULL;
    void *position = NULL;

    for (MonoClassField *field; (field = mono_class_get_fields(class, &position));) {
        if ((mono_field_get_flags(field) & kinds) == storage &&
            mono_field_get_offset(field) <= offset &&
            (!best || mono_field_get_offset(field) > mono_field_get_offset(best)))
            best = field;
    }
    return best;
}

/* A class's fields follow those that it inherits. */
Slice instance_field_at(MonoClass *class, uintptr_t offset)
{
    MonoClassField *field = NULL;

    for (; class && !field; class = mono_class_get_parent(class))
        field = last_field_up_to(class, offset, 0);
    return plain_name(field);
}

Slice static_field_at(MonoClass *class, uintptr_t offset)
{
    return plain_name(last_field_up_to(class, offset, MONO_FIELD_ATTR_STATIC));
}
