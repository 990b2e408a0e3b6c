# What prowl's targets have in common.

# The program finds what it loads into others here, below its own folder or that folder's parent.
set(PROWL_PRIVATE_DIR lib/prowl)

# Sets `out` to the C files, and `out`_proto to the protobuf files, in these folders of src/.
function(prowl_sources out)
    list(TRANSFORM ARGN PREPEND ${PROJECT_SOURCE_DIR}/src/)
    list(TRANSFORM ARGN APPEND /*.c OUTPUT_VARIABLE c_patterns)
    list(TRANSFORM ARGN APPEND /*.proto OUTPUT_VARIABLE proto_patterns)
    file(GLOB_RECURSE c_files CONFIGURE_DEPENDS ${c_patterns})
    file(GLOB_RECURSE proto_files CONFIGURE_DEPENDS ${proto_patterns})
    set(${out} ${c_files} PARENT_SCOPE)
    set(${out}_proto ${proto_files} PARENT_SCOPE)
endfunction()

# NAME.proto becomes NAME.pb-c.h and NAME.pb-c.c.
function(prowl_protobuf out)
    set(generated ${PROJECT_BINARY_DIR}/generated)
    file(MAKE_DIRECTORY ${generated})
    foreach(proto ${ARGN})
        get_filename_component(name ${proto} NAME_WE)
        get_filename_component(folder ${proto} DIRECTORY)
        add_custom_command(
            OUTPUT ${generated}/${name}.pb-c.c ${generated}/${name}.pb-c.h
            COMMAND ${PROTOC_C} --c_out=${generated} -I ${folder} ${proto}
            DEPENDS ${proto})
        set_source_files_properties(${generated}/${name}.pb-c.c PROPERTIES COMPILE_OPTIONS -w)
        list(APPEND sources ${generated}/${name}.pb-c.c)
    endforeach()
    set(${out} ${sources} PARENT_SCOPE)
endfunction()

function(prowl_compile_options target)
    target_compile_definitions(${target} PRIVATE _GNU_SOURCE _FILE_OFFSET_BITS=64)
    target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR}/include)
    target_compile_options(${target} PRIVATE -Wall -Wextra $<$<BOOL:${PROWL_STRICT}>:-Werror>)
endfunction()

function(prowl_strict_warnings target)
    target_compile_options(${target} PRIVATE
        -Wpedantic -Wconversion -Wshadow -Wformat=2 -Wstrict-prototypes -Wmissing-prototypes
        -Wwrite-strings -Wundef -Wvla)
endfunction()

function(prowl_sanitize target)
    if(PROWL_SANITIZE)
        target_compile_options(${target} PRIVATE
            -fsanitize=${PROWL_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
        target_link_options(${target} PRIVATE -fsanitize=${PROWL_SANITIZE})
    endif()
endfunction()

function(prowl_target target)
    prowl_compile_options(${target})
    prowl_strict_warnings(${target})
    prowl_sanitize(${target})
endfunction()

# A module that a profiled program loads. A sanitizer's runtime cannot be loaded that late.
function(prowl_agent target)
    add_library(${target} MODULE ${ARGN})
    prowl_compile_options(${target})
    prowl_strict_warnings(${target})
    set_target_properties(${target} PROPERTIES
        LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${PROWL_PRIVATE_DIR})
    # The probes run at every call that the program makes, so let them be inlined across files.
    if(CMAKE_C_COMPILER_ID STREQUAL GNU)
        target_compile_options(${target} PRIVATE -flto)
        target_link_options(${target} PRIVATE -flto)
    endif()
    add_dependencies(prowl ${target})
    install(TARGETS ${target} LIBRARY DESTINATION ${PROWL_PRIVATE_DIR})
endfunction()

# For a file that may touch no vector register, which inlining across files could undo.
function(prowl_integer_only file)
    if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
        set_source_files_properties(${file} PROPERTIES
            COMPILE_OPTIONS "-mgeneral-regs-only;-fno-lto;-O2;-fno-stack-protector")
    endif()
endfunction()
