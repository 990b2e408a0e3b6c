# The agent that is preloaded into native programs. It loads no library but the C one.
prowl_sources(sources record/agent record/preload/agent)
enable_language(ASM)
prowl_agent(prowl-native ${sources} thunks_x86_64.S ${PROJECT_SOURCE_DIR}/src/log/file.c)
target_link_libraries(prowl-native PRIVATE ${LIBERTY} Threads::Threads ${CMAKE_DL_LIBS})

# It may touch no vector register, which inlining across files could undo.
if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
    set_source_files_properties(patched_quick.c PROPERTIES
        COMPILE_OPTIONS "-mgeneral-regs-only;-fno-lto;-O2;-fno-stack-protector")
endif()

# Binding lazily would run the dynamic loader inside malloc or a signal handler.
target_link_options(prowl-native PRIVATE -Wl,-z,now -Wl,-z,defs -Wl,--exclude-libs,ALL)

# operators.c changes the table of symbols, which must share no page with code.
target_link_options(prowl-native PRIVATE -Wl,-z,separate-code)
