/*
 * As much of CoreCLR's profiling interfaces as the profiler uses. Their headers are C++ and not in
 * any package, so each function is called by its slot in the interface's table.
 */
#ifndef PROWL_RECORD_DOTNET_AGENT_RUNTIME_H
#define PROWL_RECORD_DOTNET_AGENT_RUNTIME_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef uintptr_t FunctionId, ClassId, ModuleId;
typedef uint32_t MetadataToken;

/* An HRESULT: negative for a failure. */
typedef int32_t Status;

typedef struct {
    uint32_t first;
    uint16_t second, third;
    uint8_t rest[8];
} Guid;

typedef void AnyFunction(void);

typedef struct {
    AnyFunction *const *slots;
} Interface;

/* CALL(object, SLOT, (parameter types), arguments...) */
#define CALL(object, slot, types, ...) \
    ((Status(*)(Interface *, UNWRAP types))(object)->slots[slot])(object, __VA_ARGS__)
#define UNWRAP(...) __VA_ARGS__

enum { QUERY_INTERFACE = 0, RELEASE = 2 };

/* Of ICorProfilerInfo4. */
enum {
    INFO_IS_ARRAY_CLASS = 11,
    INFO_GET_FUNCTION_INFO = 15,
    INFO_SET_EVENT_MASK = 16,
    INFO_GET_MODULE_METADATA = 21,
    INFO_DO_STACK_SNAPSHOT = 36,
    INFO_GET_CLASS_INFO = 41,
    INFO_SET_FUNCTION_MAPPER = 59,
    INFO_SET_HOOKS = 61,
    INFO_GET_MODULE_INFO = 70,
    INFO_GET_OBJECT_SIZE = 80,
};

typedef enum {
    WATCH_MODULES = 0x4,
    WATCH_COMPILING = 0x20,
    WATCH_EXCEPTIONS = 0x40,
    WATCH_ALLOCATIONS = 0x100,
    WATCH_ENTER_LEAVE = 0x1000,
    WATCH_PRECOMPILED = 0x20000,
    ALLOW_ALLOCATIONS = 0x800000,
    ALLOW_STACK_SNAPSHOTS = 0x10000000,
} RuntimeEvent;

extern Interface *runtime;

/* For any thread. False if the runtime refuses. */
bool runtime_watch(uint32_t more, uint32_t fewer);

#endif
