/* Indices into a profile's tables; 0 means none. */
#ifndef PROWL_MODEL_IDS_H
#define PROWL_MODEL_IDS_H

#include <stdint.h>

typedef uint32_t StringId;
typedef uint32_t ModuleId;
typedef uint32_t FunctionId;
typedef uint32_t FrameId;
typedef uint32_t StackId;
typedef uint32_t ThreadId;
typedef uint32_t TypeId;

#endif
