#include "record/mono/agent/names/remembered.h"

Name *remembered(HashTable *table, TableKey key)
{
    static Name unkept;
    Name *name = table_enter(table, key);

    unkept = (Name){ 0 };
    return name ? name : &unkept;
}
