#include "record/preload/patch/survey.h"

#include "util/search.h"

void survey_free(Survey *survey)
{
    free(survey->marks);
    array_free(&survey->bodies);
    array_free(&survey->steps);
    map_free(&survey->imports);
}

static bool starts_by(const void *body, const void *address)
{
    return ((const Body *)body)->start <= *(const uint64_t *)address;
}

Body *survey_body_at(const Survey *survey, uint64_t address)
{
    size_t count =
        count_before(&address, survey->bodies.items, survey->bodies.count, sizeof(Body), starts_by);

    return count && address < survey->bodies.items[count - 1].end ? &survey->bodies.items[count - 1]
                                                                  : NULL;
}
