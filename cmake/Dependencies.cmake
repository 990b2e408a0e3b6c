# The libraries that prowl builds on. scripts/packages names their Debian packages.
find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
find_package(ZLIB REQUIRED)
find_library(LIBERTY iberty REQUIRED)
find_library(UNISTRING unistring REQUIRED)
find_library(ZYDIS Zydis REQUIRED)
find_program(PROTOC_C protoc-c REQUIRED)
pkg_check_modules(CORE REQUIRED IMPORTED_TARGET yajl libprotobuf-c inih libisal libzstd libdw libelf)
pkg_check_modules(TERMINAL REQUIRED IMPORTED_TARGET ncursesw termkey)

add_library(prowl_core_dependencies INTERFACE)
target_link_libraries(prowl_core_dependencies INTERFACE
    PkgConfig::CORE ZLIB::ZLIB Threads::Threads ${LIBERTY} ${UNISTRING} ${ZYDIS} m)
