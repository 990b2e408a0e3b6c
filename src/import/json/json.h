/*
 * Walks through streamed JSON, a value at a time:
 *
 *     if (json_object(json))
 *         for (Slice key; json_member(json, &key);)
 *             json_skip(json);
 *
 * Whatever reads a value consumes it whole, even if it is of another type. At damage or at the end
 * of the file every loop simply ends. A slice holds until the next call.
 */
#ifndef PROWL_IMPORT_JSON_JSON_H
#define PROWL_IMPORT_JSON_JSON_H

#include "import/import.h"

typedef struct Json Json;

Json *json_open(Source *in, Builder *out);

/*
 * Frees the walker. Damage becomes a warning, or an error if the profile is still empty or a limit
 * was met.
 */
bool json_close(Json *json, Error *err);

/* These enter the value ahead. */
bool json_object(Json *json);
bool json_array(Json *json);

/* Leaves the value where it is. */
bool json_is_array(Json *json);

/* Whether the object or array has another value, which the caller must then consume. */
bool json_member(Json *json, Slice *key);
bool json_item(Json *json);

/* Whether a loop has ended because the file has, so that its last value may be incomplete. */
bool json_ended(const Json *json);

void json_skip(Json *json);

/* A string, or a number as written; empty for any other value. */
Slice json_text(Json *json);

/* A number, quoted or not, times 10^decimals; `otherwise` for any other value. */
int64_t json_number(Json *json, int decimals, int64_t otherwise);

/* For probes: whether the head is JSON's, and whether it has this key anywhere. */
bool looks_like_json(Slice head);
bool mentions_key(Slice head, const char *key);

#endif
