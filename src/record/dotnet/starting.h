/* Starts an assembly, an SDK project or solution, or a folder that holds one. */
#ifndef PROWL_RECORD_DOTNET_STARTING_H
#define PROWL_RECORD_DOTNET_STARTING_H

#include "record/recorder.h"

RecorderFit dotnet_recognise(const Launch *launch);
bool dotnet_prepare(Launch *launch, const char *scratch, Chore *chore, Error *err);

#endif
