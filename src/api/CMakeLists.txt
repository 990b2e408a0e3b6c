# The shared library, and what lets others find it. Every path in them is relative, so that an
# installation can be moved.
include(CMakePackageConfigHelpers)

add_library(prowl_shared SHARED prowl.c)
prowl_target(prowl_shared)
set_target_properties(prowl_shared PROPERTIES
    OUTPUT_NAME prowl EXPORT_NAME prowl VERSION ${PROJECT_VERSION} SOVERSION 0
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
target_compile_definitions(prowl_shared PRIVATE PROWL_VERSION="${PROJECT_VERSION}")
target_include_directories(prowl_shared INTERFACE $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_link_libraries(prowl_shared PRIVATE prowl_core)
target_link_options(prowl_shared PRIVATE LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)

file(RELATIVE_PATH pkgconfig_to_prefix /prefix/${CMAKE_INSTALL_LIBDIR}/pkgconfig /prefix)
configure_file(prowl.pc.in prowl.pc @ONLY)
write_basic_package_version_file(prowl-config-version.cmake COMPATIBILITY AnyNewerVersion)

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/prowl)
install(TARGETS prowl_shared EXPORT prowl)
install(EXPORT prowl NAMESPACE prowl:: FILE prowl-config.cmake DESTINATION ${package_dir})
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/prowl-config-version.cmake DESTINATION ${package_dir})
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/prowl.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/include/prowl TYPE INCLUDE)
