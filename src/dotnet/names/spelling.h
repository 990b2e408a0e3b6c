/* Spells the runtime's names as their source does. Each function appends to `out`. */
#ifndef PROWL_DOTNET_NAMES_SPELLING_H
#define PROWL_DOTNET_NAMES_SPELLING_H

#include "util/text.h"

/* What the name of a method begins with that was compiled from an expression tree. */
#define COMPILED_EXPRESSION "lambda_method"

/* As the runtime's events have it: `Shop.Cart+<Price>d__3`, `MoveNext`, `instance void  ()`. */
typedef struct {
    Slice type, name, signature;
} RawMethod;

/*
 * `Shop.Cart.Price(int32)`. A lambda is `Price.lambda(...)` and then `Price.lambda#2(...)`, and a
 * local function `Price.Round(...)`. The body of an async method or an iterator is `Price` with no
 * parameters, which the runtime does not tell.
 */
void spell_method(Text *out, RawMethod method);

/* Whether it is such a body. */
bool is_state_machine(RawMethod method);

/* ``Dictionary`2+Entry[K,V][]`` is `Dictionary.Entry<K,V>[]`. */
void spell_type(Text *out, Slice type);

/* `<Name>k__BackingField` is `Name`. */
void spell_field(Text *out, Slice field);

#endif
