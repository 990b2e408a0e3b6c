#include "record/dotnet/agent/metadata.h"

#include <string.h>
#include <uchar.h>
#include <unistr.h>

#include "util/hash.h"
#include "util/memory.h"

#define COMPILER_SERVICES u"System.Runtime.CompilerServices."

/* Of IMetaDataImport. */
enum {
    GET_TYPE_PROPS = 12,
    FIND_FIELD = 28,
    GET_METHOD_PROPS = 30,
    GET_ATTRIBUTE_BY_NAME = 60,
    GET_OUTER_CLASS = 62,
};

enum { WIDE_LENGTH = 512, DEEPEST_NESTING = 12, MOST_TYPE_ARGUMENTS = 32 };

static void add(MetadataName *name, const char *text)
{
    size_t length = strnlen(text, sizeof name->text - 1 - name->length);

    memcpy(name->text + name->length, text, length);
    name->length += length;
    name->text[name->length] = '\0';
}

static void add_wide(MetadataName *name, char16_t wide[WIDE_LENGTH])
{
    uint8_t text[3 * WIDE_LENGTH];
    size_t length = sizeof text;

    wide[WIDE_LENGTH - 1] = 0;
    add(name, u16_to_u8(wide, u16_strlen(wide) + 1, text, &length) ? (const char *)text : "?");
}

static Interface *open_metadata(ModuleId module)
{
    static const Guid import = {
        0x7dac8207, 0xd3ae, 0x4c75, { 0x9b, 0x67, 0x92, 0x80, 0x1a, 0x49, 0x7d, 0x44 }
    };
    Interface *metadata = NULL;

    return CALL(runtime, INFO_GET_MODULE_METADATA, (ModuleId, uint32_t, const Guid *, Interface **),
                module, 0, &import, &metadata) >= 0
               ? metadata
               : NULL;
}

static void close_metadata(Interface *metadata)
{
    ((uint32_t(*)(Interface *))metadata->slots[RELEASE])(metadata);
}

void name_add_module(MetadataName *name, ModuleId module)
{
    char16_t path[WIDE_LENGTH] = { 0 };
    uint32_t length;

    CALL(runtime, INFO_GET_MODULE_INFO,
         (ModuleId, void *, uint32_t, uint32_t *, char16_t *, void *, void *), module, NULL,
         WIDE_LENGTH, &length, path, NULL, NULL);
    add_wide(name, path);
}

static void add_type(MetadataName *name, Interface *metadata, MetadataToken type)
{
    MetadataToken chain[DEEPEST_NESTING] = { type };
    size_t count = 1;

    while (count < LENGTH(chain) &&
           CALL(metadata, GET_OUTER_CLASS, (MetadataToken, MetadataToken *), chain[count - 1],
                &chain[count]) == 0)
        count++;
    while (count-- > 0) {
        char16_t own[WIDE_LENGTH] = { 0 };

        CALL(metadata, GET_TYPE_PROPS,
             (MetadataToken, char16_t *, uint32_t, void *, void *, void *), chain[count], own,
             WIDE_LENGTH, NULL, NULL, NULL);
        add_wide(name, own);
        add(name, count ? "+" : "");
    }
}

/* NOLINTNEXTLINE(misc-no-recursion): as deep as a class's arguments nest, within a limit. */
static void add_class(MetadataName *name, ClassId class, int depth)
{
    ClassId element = 0, arguments[MOST_TYPE_ARGUMENTS];
    uint32_t element_kind, rank = 0, count = 0;
    ModuleId module;
    MetadataToken type;
    Interface *metadata;

    if (class && depth < DEEPEST_NESTING &&
        CALL(runtime, INFO_IS_ARRAY_CLASS, (ClassId, uint32_t *, ClassId *, uint32_t *), class,
             &element_kind, &element, &rank) == 0) {
        add_class(name, element, depth + 1);
        for (add(name, "["); rank > 1; rank--)
            add(name, ",");
        add(name, "]");
    } else if (class && depth < DEEPEST_NESTING &&
               CALL(runtime, INFO_GET_CLASS_INFO,
                    (ClassId, ModuleId *, MetadataToken *, void *, uint32_t, uint32_t *, ClassId *),
                    class, &module, &type, NULL, MOST_TYPE_ARGUMENTS, &count, arguments) >= 0 &&
               (metadata = open_metadata(module))) {
        add_type(name, metadata, type);
        close_metadata(metadata);
        for (uint32_t i = 0; i < MIN(count, MOST_TYPE_ARGUMENTS); i++) {
            add(name, i ? "," : "[");
            add_class(name, arguments[i], depth + 1);
        }
        add(name, count ? "]" : "");
    } else {
        add(name, "?");
    }
}

void name_add_class(MetadataName *name, ClassId class)
{
    add_class(name, class, 0);
}

static bool has_attribute(Interface *metadata, MetadataToken method, const char16_t *name)
{
    const void *blob;
    uint32_t size;

    return CALL(metadata, GET_ATTRIBUTE_BY_NAME,
                (MetadataToken, const char16_t *, const void **, uint32_t *), method, name, &blob,
                &size) == 0;
}

static bool has_field(Interface *metadata, MetadataToken type, const char16_t *name)
{
    MetadataToken field;

    return CALL(metadata, FIND_FIELD,
                (MetadataToken, const char16_t *, void *, uint32_t, MetadataToken *), type, name,
                NULL, 0, &field) == 0;
}

static MethodKind kind_of(Interface *metadata, MetadataToken type, MetadataToken method,
                          const char16_t *name)
{
    if (has_attribute(metadata, method, COMPILER_SERVICES u"AsyncStateMachineAttribute"))
        return METHOD_ASYNC_STUB;
    if (has_attribute(metadata, method, COMPILER_SERVICES u"IteratorStateMachineAttribute") ||
        has_attribute(metadata, method, COMPILER_SERVICES u"AsyncIteratorStateMachineAttribute"))
        return METHOD_ITERATOR_STUB;
    /* Visual Basic's name comes second. */
    if (!has_field(metadata, type, u"<>1__state") && !has_field(metadata, type, u"$Builder"))
        return METHOD_ORDINARY;
    if (u16_strcmp(name, u"MoveNext") != 0)
        return METHOD_SCAFFOLD;
    return has_field(metadata, type, u"<>2__current") ? METHOD_ITERATOR_BODY : METHOD_ASYNC_BODY;
}

/*
 * The letters and digits of `Cart.Rows` are those of `Cart+<Rows>d__3.MoveNext`, up to its last >.
 */
static uint64_t family_of(const MetadataName *name, MethodKind kind)
{
    const char *end = kind == METHOD_ITERATOR_BODY ? strrchr(name->text, '>') : NULL;
    uint64_t family = 0;

    for (const char *at = name->text; *at && at != end; at++)
        if (!strchr(".+-<>", *at))
            family = hash_mix(family, (uint8_t)*at);
    return family;
}

MethodNature describe_method(ModuleId module, MetadataToken method, MetadataName *name)
{
    Interface *metadata = open_metadata(module);
    char16_t own[WIDE_LENGTH] = { 0 };
    MethodKind kind = METHOD_ORDINARY;
    MetadataToken type;

    if (!metadata)
        return (MethodNature){ kind, 0 };
    if (CALL(metadata, GET_METHOD_PROPS,
             (MetadataToken, MetadataToken *, char16_t *, uint32_t, void *, void *, void *, void *,
              void *, void *),
             method, &type, own, WIDE_LENGTH, NULL, NULL, NULL, NULL, NULL, NULL) >= 0) {
        add_type(name, metadata, type);
        add(name, ".");
        add_wide(name, own);
        kind = kind_of(metadata, type, method, own);
    }
    close_metadata(metadata);
    return (MethodNature){ kind, family_of(name, kind) };
}
