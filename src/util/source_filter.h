/* The layers that a Source can stack on its file. Private to source.c and the filters. */
#ifndef PROWL_UTIL_SOURCE_FILTER_H
#define PROWL_UTIL_SOURCE_FILTER_H

#include "util/source.h"

typedef struct Filter Filter;

struct Filter {
    /* Decodes some of `input` into `out`. Returns 0 at the end, with `damage` filled if early. */
    size_t (*read)(Filter *filter, Source *input, char *out, size_t room, Error *damage);
    void (*destroy)(Filter *filter);
};

Filter *gzip_filter_new(void);
Filter *zstd_filter_new(void);

/* For text that starts with a byte order mark. NULL if iconv lacks UTF-16. */
Filter *utf16_filter_new(void);

#endif
