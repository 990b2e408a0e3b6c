# The agent that is preloaded into native programs. It loads no library but the C one.
prowl_sources(sources record/agent record/spool/agent record/preload/agent)
enable_language(ASM)
prowl_agent(prowl-native ${sources} calls/thunks_x86_64.S ${PROJECT_SOURCE_DIR}/src/log/file.c)
target_link_libraries(prowl-native PRIVATE ${LIBERTY} Threads::Threads ${CMAKE_DL_LIBS})

prowl_integer_only(calls/patch_probes_quick.c)

# Binding lazily would run the dynamic loader inside malloc or a signal handler.
target_link_options(prowl-native PRIVATE -Wl,-z,now -Wl,-z,defs -Wl,--exclude-libs,ALL)

# operators.c changes the table of symbols, which must share no page with code.
target_link_options(prowl-native PRIVATE -Wl,-z,separate-code)
