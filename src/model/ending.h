/* What the way that a program ended means for its profile. */
#ifndef PROWL_MODEL_ENDING_H
#define PROWL_MODEL_ENDING_H

#include "util/terms.h"

/* The signals that ask a program to end, as Ctrl-C and a service manager do, are no crash. */
bool ending_is_crash(ProgramEnding ending);

typedef struct {
    char text[96];
} EndingWords;

/* What follows "the program", such as "exited with status 0". Empty if that is not known. */
EndingWords ending_words(ProgramEnding ending);

#endif
