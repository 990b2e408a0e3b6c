/*
 * Nothing in a log links a method to its class but the name, and the two spell a type differently:
 * "Outer/In`1<string>:M ()" belongs to "Outer.In<System.String>". These give both the same key.
 */
#ifndef PROWL_IMPORT_MLPD_CLASS_KEY_H
#define PROWL_IMPORT_MLPD_CLASS_KEY_H

#include "util/text.h"

/* The result lies in `room`, whose content is replaced. */
Slice key_of_class(Slice name, Text *room);
Slice key_of_method(Slice name, Text *room);

#endif
