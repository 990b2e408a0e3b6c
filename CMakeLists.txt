cmake_minimum_required(VERSION 3.18)
project(prowl VERSION 0.1.0 DESCRIPTION "A terminal profiler for Mono and native programs" LANGUAGES C)

option(PROWL_TESTS "Build the tests" OFF)
option(PROWL_FUZZ "Build the libFuzzer program, with clang" OFF)
option(PROWL_STRICT "Treat warnings as errors" OFF)
option(PROWL_MONO "Build the Mono recorder, if Mono is installed" ON)
set(PROWL_SANITIZE "" CACHE STRING "Sanitizers for all but the recorders, such as address,undefined")

if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE RelWithDebInfo CACHE STRING "" FORCE)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

include(GNUInstallDirs)
include(cmake/Targets.cmake)
include(cmake/Dependencies.cmake)

prowl_sources(core_sources util user log model symbols import export analysis control)
prowl_protobuf(generated_sources ${core_sources_proto})
add_custom_target(prowl_generated DEPENDS ${generated_sources})
add_library(prowl_core STATIC ${core_sources} ${generated_sources})
add_dependencies(prowl_core prowl_generated)
prowl_target(prowl_core)
target_include_directories(prowl_core SYSTEM PUBLIC ${PROJECT_BINARY_DIR}/generated)
target_link_libraries(prowl_core PUBLIC prowl_core_dependencies)

prowl_sources(front_sources record/perf ui cli)
add_library(prowl_front STATIC ${front_sources})
prowl_target(prowl_front)
target_compile_definitions(prowl_front PRIVATE PROWL_VERSION="${PROJECT_VERSION}")
# The whole archive, since a weak reference to a reader would not draw it in.
target_link_libraries(prowl_front PUBLIC
    -Wl,--whole-archive $<TARGET_FILE:prowl_core> -Wl,--no-whole-archive prowl_core PkgConfig::TERMINAL)

add_executable(prowl src/main.c)
prowl_target(prowl)
target_link_libraries(prowl PRIVATE prowl_front)
install(TARGETS prowl)

file(GLOB parts CONFIGURE_DEPENDS src/*/CMakeLists.txt src/*/*/CMakeLists.txt)
foreach(part ${parts})
    get_filename_component(folder ${part} DIRECTORY)
    add_subdirectory(${folder})
endforeach()

include(cmake/Package.cmake)

if(PROWL_FUZZ)
    add_subdirectory(tests/faults/fuzz)
endif()
if(PROWL_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()

# A weak reference pulls nothing out of an archive.
file(GLOB_RECURSE reader_files src/import/*.c)
foreach(file ${reader_files})
    file(STRINGS ${file} definitions REGEX "^const (Importer .*=|char .describe_foreign_file)")
    string(REGEX MATCHALL "[a-z_]+_importer|describe_foreign_file" readers "${definitions}")
    list(TRANSFORM readers PREPEND "LINKER:-u,")
    target_link_options(prowl_core INTERFACE ${readers})
endforeach()
