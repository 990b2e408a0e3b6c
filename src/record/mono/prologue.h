/* Reads from a method's first instructions where its caller is. Few keep a frame pointer. */
#ifndef PROWL_RECORD_MONO_PROLOGUE_H
#define PROWL_RECORD_MONO_PROLOGUE_H

#include "symbols/namer.h"

/* `offset` lies in the instruction that is to run, or in a call. */
FrameShape mono_frame_shape(Slice prologue, uint64_t offset);

#endif
