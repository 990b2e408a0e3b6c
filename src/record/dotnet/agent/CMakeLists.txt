# What .NET loads as it starts.
prowl_agent(prowl-dotnet gate.c)

# Runs at a program's exit, for the last heap snapshot. Any C# compiler's output will do.
find_program(MCS mcs)
if(NOT MCS)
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
