/* Names the field at an offset. A place inside a struct counts as the field that holds it. */
#ifndef PROWL_RECORD_MONO_AGENT_HEAP_FIELDS_H
#define PROWL_RECORD_MONO_AGENT_HEAP_FIELDS_H

#include "record/mono/agent/state.h"

/* Both are empty if there is none. */
Slice instance_field_at(MonoClass *class, uintptr_t offset);
Slice static_field_at(MonoClass *class, uintptr_t offset);

#endif
