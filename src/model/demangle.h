#ifndef PROWL_MODEL_DEMANGLE_H
#define PROWL_MODEL_DEMANGLE_H

/* The readable name of a C++ or Rust symbol, for the caller to free; NULL for any other. */
char *demangle(const char *symbol);

#endif
