#include "dotnet/trace/dump.h"

#include "dotnet/names/spelling.h"

#define SEVERAL UINT32_MAX

/* The runtime names a static field but not its class, which the assemblies may settle. */
typedef struct {
    Dictionary fields; /* the value is 0, the number of its only declaration, or SEVERAL */
    Map wanted;        /* their hashes */
    ARRAY(struct Declaration {
        Assembly *assembly;
        uint32_t type_token;
    })
    declarations;
    Assembly *searched;
} Statics;

static void note_declaration(void *context, Slice field, uint32_t type_token)
{
    Statics *statics = context;

    if (!map_get(&statics->wanted, hash_slice(field)))
        return;

    uint32_t *number = dictionary_at(&statics->fields, field);
    array_push(&statics->declarations, (struct Declaration){ statics->searched, type_token });
    *number = *number ? SEVERAL : (uint32_t)statics->declarations.count;
}

static void log_roots(Clr *clr, const Dump *dump)
{
    Statics statics = { 0 };
    Text type = { 0 }, name = { 0 };

    for (size_t i = 0; i < dump->roots.count; i++)
        map_put(&statics.wanted, hash_slice(dump->roots.items[i].field), 1);
    for (size_t i = 0; (statics.searched = code_assembly_at(clr->code, i)); i++)
        assembly_each_static(statics.searched, note_declaration, &statics);
    for (size_t i = 0; i < dump->roots.count; i++) {
        const DumpRoot *root = &dump->roots.items[i];
        uint32_t number = *dictionary_at(&statics.fields, root->field);

        type.count = name.count = 0;
        if (number && number != SEVERAL && root->field.length) {
            struct Declaration declaration = statics.declarations.items[number - 1];

            assembly_add_class(declaration.assembly, declaration.type_token, &type);
            spell_type(&name, text_slice(&type));
            array_push(&name, '.');
        }
        spell_field(&name, root->field);
        log_root(clr->setup.log, root->address, root->kind,
                 log_string(clr->setup.log, text_slice(&name)));
    }
    dictionary_free(&statics.fields);
    map_free(&statics.wanted);
    array_free(&statics.declarations);
    array_free(&type);
    array_free(&name);
}

static int by_key(const void *a, const void *b)
{
    return ORDER(((const DumpDependent *)a)->key, ((const DumpDependent *)b)->key);
}

/* What some objects are, beyond their node. Each goes by address. */
typedef struct {
    Map statics, handles;
    Map first_dependent; /* from 1 */
} Marks;

static Marks mark(Dump *dump)
{
    Marks marks = { 0 };

    for (size_t i = 0; i < dump->roots.count; i++) {
        const DumpRoot *root = &dump->roots.items[i];

        if (root->kind == ROOT_STATIC || root->kind == ROOT_HANDLE)
            map_put(root->kind == ROOT_STATIC ? &marks.statics : &marks.handles, root->address, 1);
    }
    array_sort(&dump->dependents, by_key);
    for (size_t i = dump->dependents.count; i > 0; i--)
        map_put(&marks.first_dependent, dump->dependents.items[i - 1].key, (uint32_t)i);
    return marks;
}

static void log_node(Clr *clr, const Dump *dump, const Marks *marks, DumpNode node, size_t edge)
{
    LogWriter *log = clr->setup.log;
    /* The runtime keeps static fields in arrays. Were those holders too, no field would retain. */
    bool stores_statics = slice_is(clr->types.items[node.type].name, "System.Object[]") &&
                          map_get(&marks->handles, node.address);

    log_object(log, (LogObject){ .address = node.address,
                                 .size = node.size,
                                 .type = clr_log_type(clr, node.type) });
    for (size_t i = edge; i < edge + node.edge_count; i++)
        if (!stores_statics || !map_get(&marks->statics, dump->edges.items[i]))
            log_reference(log, dump->edges.items[i], 0);
    for (size_t i = map_get(&marks->first_dependent, node.address);
         i && i <= dump->dependents.count && dump->dependents.items[i - 1].key == node.address; i++)
        log_reference(log, dump->dependents.items[i - 1].value, 0);
}

void dump_log(Clr *clr, Dump *dump, uint16_t period)
{
    Marks marks = mark(dump);
    Assembly *assembly;

    log_snapshot_begin(clr->setup.log, dump->start, period, false);
    for (size_t i = 0, edge = 0; i < dump->nodes.count; edge += dump->nodes.items[i++].edge_count)
        log_node(clr, dump, &marks, dump->nodes.items[i], edge);
    log_roots(clr, dump);
    log_snapshot_end(clr->setup.log);
    for (size_t i = 0; (assembly = code_assembly_at(clr->code, i)); i++)
        assembly_trim(assembly);
    map_free(&marks.statics);
    map_free(&marks.handles);
    map_free(&marks.first_dependent);
}
