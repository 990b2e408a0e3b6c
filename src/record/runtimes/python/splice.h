/* Puts Python's frames where a native stack has only its interpreter, and names them. */
#ifndef PROWL_RECORD_RUNTIMES_PYTHON_SPLICE_H
#define PROWL_RECORD_RUNTIMES_PYTHON_SPLICE_H

#include "log/writer.h"
#include "record/runtimes/python/reader.h"

typedef struct PythonSplicer PythonSplicer;

/* Becomes the modules' interpreter. Borrows all three. */
PythonSplicer *python_splicer_new(PythonReader *reader, Modules *modules, LogWriter *log);
void python_splicer_free(PythonSplicer *splicer);

#endif
