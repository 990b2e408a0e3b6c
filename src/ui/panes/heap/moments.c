#include "ui/panes/heap/moments.h"

bool step_moments(HeapQuery *moments, Action action, uint32_t least, uint32_t last)
{
    int64_t later = moments->snapshot ? moments->snapshot : last, earlier = moments->before;

    if (action == ACT_EARLIER_SNAPSHOT || action == ACT_LATER_SNAPSHOT)
        later += action == ACT_LATER_SNAPSHOT ? 1 : -1;
    else if (action == ACT_EARLIER_BASE || action == ACT_LATER_BASE)
        earlier += action == ACT_LATER_BASE ? 1 : -1;
    else
        return false;
    later = CLAMP(later, 1, last);
    moments->snapshot = later < last ? (uint32_t)later : 0;
    moments->before = (uint32_t)CLAMP(earlier, least, later - 1);
    return true;
}
