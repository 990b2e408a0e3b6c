#include "record/mono/agent/heap/snapshot.h"

#include "record/mono/agent/heap/fields.h"
#include "record/mono/agent/names/names.h"

void copy_object(HeapCopy *copy, TrackedObject *object, uint32_t slot_size)
{
    static uint32_t identities;

    if (!object->identity)
        object->identity = ++identities;
    copy->incomplete |= !list_push(&copy->objects, (CopiedObject){
                                                       .address = object->address,
                                                       .class = object->class,
                                                       .birth = object->birth,
                                                       .size = slot_size,
                                                       .identity = object->identity,
                                                       .first_reference = copy->references.count,
                                                   });
}

void copy_reference(HeapCopy *copy, CopiedReference reference)
{
    copy->incomplete |= !list_push(&copy->references, reference);
}

void copy_root(HeapCopy *copy, CopiedRoot root)
{
    copy->incomplete |= !list_push(&copy->roots, root);
}

/* 0 for a slot of an array. */
static LogId field_id(HashTable *fields, MonoClass *class, uintptr_t offset)
{
    if (mono_class_get_rank(class))
        return 0;

    Name *field = remembered(fields, (TableKey){ (uintptr_t) class, offset });
    if (!field->id)
        field->id = log_string(stream, instance_field_at(class, offset));
    return field->id;
}

static void write_objects(const HeapCopy *copy)
{
    HashTable fields = NAME_TABLE;

    for (size_t i = 0; i < copy->objects.count; i++) {
        const CopiedObject *object = &copy->objects.items[i];
        size_t end =
            i + 1 < copy->objects.count ? object[1].first_reference : copy->references.count;

        log_object(stream, (LogObject){ .address = object->address,
                                        .size = object->size,
                                        .type = names_type(object->class),
                                        .birth = object->birth ? object->birth->parent->id : 0,
                                        .identity = object->identity });
        for (size_t j = object->first_reference; j < end; j++) {
            CopiedReference reference = copy->references.items[j];

            log_reference(stream, reference.target,
                          field_id(&fields, object->class, reference.offset));
        }
    }
    table_empty(&fields);
}

void snapshot_write(HeapCopy *copy, int64_t time, uint16_t period)
{
    if (copy->incomplete) {
        agent_warn("There was not enough memory for a heap snapshot.");
    } else {
        log_snapshot_begin(stream, time, period, false);
        write_objects(copy);
        roots_write(copy->roots.items, copy->roots.count);
        log_snapshot_end(stream);
    }
    list_free(&copy->objects);
    list_free(&copy->references);
    list_free(&copy->roots);
}
