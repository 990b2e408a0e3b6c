# What .NET loads as it starts.
prowl_agent(prowl-dotnet gate.c)

# Counts calls and objects. The runtime would unload it where it declines, with its thread ending.
if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
    enable_language(ASM)
    prowl_sources(sources record/agent record/spool/agent record/dotnet/agent)
    list(FILTER sources EXCLUDE REGEX "/gate.c$")
    prowl_agent(prowl-dotnet-profiler ${sources} hooks_x86_64.S ${PROJECT_SOURCE_DIR}/src/util/slice.c
        ${PROJECT_SOURCE_DIR}/src/log/file.c ${PROJECT_SOURCE_DIR}/src/dotnet/names/roles.c)
    prowl_integer_only(hooks_quick.c)
    target_link_libraries(prowl-dotnet-profiler PRIVATE ${UNISTRING} Threads::Threads)
    target_link_options(prowl-dotnet-profiler PRIVATE -Wl,-z,now -Wl,-z,defs -Wl,-z,nodelete)
endif()

# Runs at a program's exit, for the last heap snapshot. Any C# compiler's output will do.
find_program(MCS mcs)
if(NOT MCS OR NOT PROWL_MONO)
    message(STATUS "No heap snapshot at the exit of a .NET program: it needs mono-mcs")
    return()
endif()

set(folder ${PROJECT_BINARY_DIR}/${PROWL_PRIVATE_DIR})
add_custom_command(
    OUTPUT ${folder}/prowl-exit.dll
    COMMAND ${CMAKE_COMMAND} -E make_directory ${folder}
    COMMAND ${MCS} -target:library -out:${folder}/prowl-exit.dll ${CMAKE_CURRENT_SOURCE_DIR}/Exit.cs
    DEPENDS Exit.cs)
add_custom_target(prowl_exit DEPENDS ${folder}/prowl-exit.dll)
add_dependencies(prowl prowl_exit)
install(FILES ${folder}/prowl-exit.dll DESTINATION ${PROWL_PRIVATE_DIR})
