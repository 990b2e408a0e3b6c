# The libraries that prowl builds on. scripts/packages names their Debian packages.
find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
find_package(ZLIB REQUIRED)
find_library(LIBERTY iberty REQUIRED)
find_program(PROTOC_C protoc-c REQUIRED)
pkg_check_modules(CORE REQUIRED IMPORTED_TARGET yajl libprotobuf-c inih libdw libelf)
pkg_check_modules(TERMINAL REQUIRED IMPORTED_TARGET ncursesw termkey)
pkg_check_modules(ISAL IMPORTED_TARGET libisal)

add_library(prowl_core_dependencies INTERFACE)
target_link_libraries(prowl_core_dependencies INTERFACE
    PkgConfig::CORE ZLIB::ZLIB Threads::Threads ${LIBERTY} m)
if(ISAL_FOUND)
    target_link_libraries(prowl_core_dependencies INTERFACE PkgConfig::ISAL)
    target_compile_definitions(prowl_core_dependencies INTERFACE HAVE_ISAL)
endif()
