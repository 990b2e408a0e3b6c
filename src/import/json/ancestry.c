#include "import/json/ancestry.h"

uint32_t find_stacks(Builder *out, LinkedFrame *frames, size_t count)
{
    enum { UNSEEN, ON_PATH, DONE };
    uint8_t *states = xcalloc(count + 1, sizeof *states);
    ARRAY(uint32_t) path = { 0 };
    uint32_t in_cycle = 0;

    states[0] = DONE;
    for (uint32_t start = 1; start <= count && !in_cycle; start++) {
        uint32_t number = start;

        for (; states[number] == UNSEEN; number = frames[number].parent) {
            states[number] = ON_PATH;
            array_push(&path, number);
        }
        in_cycle = states[number] == ON_PATH ? number : 0;
        while (path.count) {
            number = path.items[--path.count];

            LinkedFrame *frame = &frames[number];
            StackId above = frames[frame->parent].stack;
            frame->stack = frame->function ? builder_call(out, above, frame->function) : above;
            states[number] = DONE;
        }
    }
    array_free(&path);
    free(states);
    return in_cycle;
}
