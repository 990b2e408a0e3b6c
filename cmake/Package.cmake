# What is installed beside the program, and the Debian package: `cpack --config build/CPackConfig.cmake`.

# Has the program write one of its own documents.
function(prowl_document form name destination)
    set(file ${PROJECT_BINARY_DIR}/share/${form}/${name})
    file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share/${form})
    add_custom_command(OUTPUT ${file} COMMAND prowl manual ${form} > ${file} DEPENDS prowl)
    add_custom_target(prowl_${form} ALL DEPENDS ${file})
    install(FILES ${file} DESTINATION ${destination})
endfunction()

prowl_document(man prowl.1 ${CMAKE_INSTALL_MANDIR}/man1)
prowl_document(bash prowl ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
prowl_document(zsh _prowl ${CMAKE_INSTALL_DATADIR}/zsh/vendor-completions)
prowl_document(fish prowl.fish ${CMAKE_INSTALL_DATADIR}/fish/vendor_completions.d)
install(FILES README.md CHANGELOG.md LICENSE TYPE DOC)
install(FILES LICENSE TYPE DOC RENAME copyright)
install(DIRECTORY docs samples TYPE DOC USE_SOURCE_PERMISSIONS)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The prowl project")
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR})
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS mono-runtime)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "mono-devel, linux-perf, binutils, graphviz")
include(CPack)
