/* The real .NET, from scripts/dotnet. */
#ifndef PROWL_TESTS_DOTNET_H
#define PROWL_TESTS_DOTNET_H

/* Puts this major version's `dotnet` on the PATH, or skips the test. Only 10 has the SDK. */
void need_dotnet(int version);

/* Copies tests/dotnet/programs/NAME.cs, as NAME.dll and its PDB, into the scratch folder. */
void build_dotnet_program(const char *name);

#endif
