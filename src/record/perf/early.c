#include "record/perf/early.h"

#include "symbols/namer.h"

enum { MOST_BYTES = 256 << 20 };

static bool must_wait(const EarlySample *early)
{
    const CodeNamer *namer = modules_namer(early->tally->modules, early->process->pid);

    return namer && !namer->is_ready(namer->context, early->sample.where.time);
}

static void own(Slice *bytes)
{
    bytes->data = memcpy(xresize(NULL, bytes->length + 1, 1), bytes->data, bytes->length);
}

bool early_keep(EarlySamples *early, EarlySample sample)
{
    size_t length = sample.fields.stack.length;

    if (early->bytes + length > MOST_BYTES || !must_wait(&sample))
        return false;
    own(&sample.fields.kernel_frames);
    own(&sample.fields.stack);
    sample.process->users++;
    early->bytes += length;
    array_push(&early->waiting, sample);
    return true;
}

void early_release(EarlySamples *early, void (*take)(void *context, const EarlySample *sample),
                   void *context)
{
    size_t kept = 0;

    for (size_t i = 0; i < early->waiting.count; i++) {
        EarlySample sample = early->waiting.items[i];

        if (must_wait(&sample)) {
            early->waiting.items[kept++] = sample;
            continue;
        }
        take(context, &sample);
        early->bytes -= sample.fields.stack.length;
        free((char *)sample.fields.kernel_frames.data);
        free((char *)sample.fields.stack.data);
        sampled_process_release(sample.process);
    }
    early->waiting.count = kept;
}
