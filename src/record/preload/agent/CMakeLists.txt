# The agent that is preloaded into native programs. It links with the C library alone.
prowl_sources(sources record/agent record/preload/agent)
prowl_agent(prowl-native ${sources} ${PROJECT_SOURCE_DIR}/src/log/file.c)
target_link_libraries(prowl-native PRIVATE Threads::Threads ${CMAKE_DL_LIBS})

# Binding lazily would run the dynamic loader inside malloc or a signal handler.
target_link_options(prowl-native PRIVATE -Wl,-z,now -Wl,-z,defs)

# operators.c changes the table of symbols, which must share no page with code.
target_link_options(prowl-native PRIVATE -Wl,-z,separate-code)
