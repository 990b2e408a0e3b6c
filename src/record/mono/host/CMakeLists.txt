# The web server that ASP.NET sites run under where xsp does not start.
find_program(MCS mcs)
find_file(SYSTEM_WEB System.Web.dll PATH_SUFFIXES lib/mono/4.5)
if(NOT (PROWL_MONO AND MCS AND SYSTEM_WEB))
    message(STATUS "No ASP.NET host: it needs mono-mcs and libmono-system-web4.0-cil")
    return()
endif()

set(folder ${PROJECT_BINARY_DIR}/${PROWL_PRIVATE_DIR})
set(sources ${CMAKE_CURRENT_SOURCE_DIR}/Server.cs ${CMAKE_CURRENT_SOURCE_DIR}/Exchange.cs)
add_custom_command(
    OUTPUT ${folder}/prowl-host.exe
    COMMAND ${CMAKE_COMMAND} -E make_directory ${folder}
    COMMAND ${MCS} -optimize+ $<IF:$<BOOL:${PROWL_STRICT}>,-warnaserror+,-warnaserror->
        -r:System.Web -out:${folder}/prowl-host.exe ${sources}
    DEPENDS ${sources})
add_custom_target(prowl_host DEPENDS ${folder}/prowl-host.exe)
add_dependencies(prowl prowl_host)
install(FILES ${folder}/prowl-host.exe DESTINATION ${PROWL_PRIVATE_DIR})
