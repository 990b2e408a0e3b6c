#include "import/mlpd/classes.h"

#include <stdio.h>

#include "import/mlpd/class_key.h"
#include "util/dictionary.h"
#include "util/hash.h"

typedef uint32_t EntityId;

typedef struct {
    uint64_t pointer;
    bool defined, is_vtable;
    EntityId parent;  /* a vtable's class, or a class's image */
    EntityId sibling; /* the domain's previous vtable */
    StringId name;
    ModuleId module;
    TypeId type, stand_in;
} Entity;

struct Classes {
    Builder *builder;
    bool has_vtables;
    ARRAY(Entity) entities;
    Map images, classes, vtables; /* by pointer */
    Map newest_vtables;           /* by domain */
    Map stand_ins;                /* by type */
    Dictionary keys;              /* to classes */
    Text key;
};

Classes *classes_new(Builder *builder, const LogHeader *header)
{
    Classes *classes = xcalloc(1, sizeof *classes);

    classes->builder = builder;
    classes->has_vtables = header->version >= SINCE_VTABLES;
    array_resize(&classes->entities, 1);
    return classes;
}

static EntityId add_blank(Classes *classes, Map *table, uint64_t pointer)
{
    EntityId id = (EntityId)classes->entities.count;

    array_push(&classes->entities,
               (Entity){ .pointer = pointer, .is_vtable = table == &classes->vtables });
    map_put(table, pointer, id);
    return id;
}

static EntityId refer(Classes *classes, Map *table, uint64_t pointer)
{
    EntityId id = map_get(table, pointer);

    return id ? id : add_blank(classes, table, pointer);
}

static EntityId define(Classes *classes, Map *table, uint64_t pointer, EntityId parent)
{
    EntityId id = refer(classes, table, pointer);

    if (classes->entities.items[id].defined)
        id = add_blank(classes, table, pointer);
    classes->entities.items[id].defined = true;
    classes->entities.items[id].parent = parent;
    return id;
}

void classes_define_image(Classes *classes, const MlpdRecord *record)
{
    EntityId id = define(classes, &classes->images, record->id, 0);

    classes->entities.items[id].module = builder_module(classes->builder, slice_of(record->text));
}

void classes_define_class(Classes *classes, const MlpdRecord *record)
{
    EntityId image = refer(classes, &classes->images, record->owner);
    EntityId id = define(classes, &classes->classes, record->id, image);
    Slice name = slice_of(record->text), key = key_of_class(name, &classes->key);

    classes->entities.items[id].name = builder_string(classes->builder, name);

    EntityId *first = dictionary_at(&classes->keys, key);
    if (!*first)
        *first = id;
}

void classes_define_vtable(Classes *classes, const MlpdRecord *record)
{
    EntityId class = refer(classes, &classes->classes, record->address);
    EntityId id = define(classes, &classes->vtables, record->id, class);

    classes->entities.items[id].sibling = map_get(&classes->newest_vtables, record->owner);
    map_put(&classes->newest_vtables, record->owner, id);
}

void classes_end_domain(Classes *classes, uint64_t domain)
{
    const Entity *entities = classes->entities.items;

    for (EntityId id = map_get(&classes->newest_vtables, domain); id; id = entities[id].sibling)
        if (map_get(&classes->vtables, entities[id].pointer) == id)
            map_put(&classes->vtables, entities[id].pointer, 0);
    map_put(&classes->newest_vtables, domain, 0);
}

/* Both give the blank entity 0 where a link is missing. */
static const Entity *class_of(const Classes *classes, const Entity *entity)
{
    return entity->is_vtable ? &classes->entities.items[entity->parent] : entity;
}

static const Entity *image_of(const Classes *classes, const Entity *class)
{
    return &classes->entities.items[class->parent];
}

static TypeId best_known_type(const Classes *classes, const Entity *entity)
{
    const Entity *class = class_of(classes, entity);
    Slice name = builder_profile(classes->builder)->strings.items[class->name];

    return builder_type(classes->builder, name.length ? name : slice_of(UNKNOWN_CLASS),
                        image_of(classes, class)->module);
}

static TypeId stand_in_for(Classes *classes, EntityId id)
{
    Entity *entity = &classes->entities.items[id];
    char name[32];

    if (!entity->stand_in) {
        snprintf(name, sizeof name, "[class %u]", id);
        entity->stand_in = builder_type(classes->builder, slice_of(name), 0);
        map_put(&classes->stand_ins, entity->stand_in, id);
    }
    return entity->stand_in;
}

TypeId classes_type(Classes *classes, uint64_t pointer)
{
    Map *table = classes->has_vtables ? &classes->vtables : &classes->classes;
    EntityId id = refer(classes, table, pointer);
    Entity *entity = &classes->entities.items[id];

    if (entity->type)
        return entity->type;
    if (!image_of(classes, class_of(classes, entity))->defined)
        return stand_in_for(classes, id);
    entity->type = best_known_type(classes, entity);
    return entity->type;
}

StringId classes_name(Classes *classes, TypeId type)
{
    EntityId id = map_get(&classes->stand_ins, type);

    return id ? class_of(classes, &classes->entities.items[id])->name
              : builder_profile(classes->builder)->types.items[type].name;
}

ModuleId classes_module_of(Classes *classes, Slice method)
{
    EntityId id = *dictionary_at(&classes->keys, key_of_method(method, &classes->key));

    return image_of(classes, &classes->entities.items[id])->module;
}

static void replace_stand_ins(const Classes *classes)
{
    Map replacements = { 0 };

    for (size_t i = 1; i < classes->entities.count; i++) {
        const Entity *entity = &classes->entities.items[i];

        if (entity->stand_in)
            map_put(&replacements, entity->stand_in, best_known_type(classes, entity));
    }
    if (replacements.count)
        builder_replace_types(classes->builder, &replacements);
    map_free(&replacements);
}

void classes_finish(Classes *classes)
{
    replace_stand_ins(classes);
    array_free(&classes->entities);
    map_free(&classes->images);
    map_free(&classes->classes);
    map_free(&classes->vtables);
    map_free(&classes->newest_vtables);
    map_free(&classes->stand_ins);
    dictionary_free(&classes->keys);
    array_free(&classes->key);
    free(classes);
}
