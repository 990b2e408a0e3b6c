# The module that Mono loads for --profile=prowl. Mono's executable supplies its own symbols.
if(PROWL_MONO)
    pkg_check_modules(MONO mono-2)
endif()
if(NOT MONO_FOUND)
    return()
endif()

prowl_sources(sources log record/agent record/mono/agent)
prowl_agent(mono-profiler-prowl ${sources})
target_include_directories(mono-profiler-prowl SYSTEM PRIVATE ${MONO_INCLUDE_DIRS})
target_link_libraries(mono-profiler-prowl PRIVATE ZLIB::ZLIB Threads::Threads ${CMAKE_DL_LIBS})
