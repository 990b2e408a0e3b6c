#include "record/owners.h"

const Recorder *owner_of(const RecordContext *context, ProcessImage process, Mode mode)
{
    const Recorder *owner = NULL;
    RecorderFit best = FIT_NONE;

    for (size_t i = 0; i < context->recorders.count; i++) {
        const Recorder *recorder = &context->recorders.items[i];
        RecorderFit fit = recorder->state && recorder->ops->fit && (recorder->modes & mode)
                              ? recorder->ops->fit(recorder, process, mode)
                              : FIT_NONE;

        if (fit > best) {
            owner = recorder;
            best = fit;
        }
    }
    return owner;
}

Modes owned_modes(const Recorder *recorder, ProcessImage process)
{
    Modes owned = 0;

    for (Modes mode = 1; mode <= recorder->modes; mode <<= 1)
        if ((recorder->modes & mode) && owner_of(recorder->context, process, mode) == recorder)
            owned |= mode;
    return owned;
}
