# The comparison page's HTML is compiled in, and its pictures are encoded by libresolv's base64.
set(page_source ${PROJECT_SOURCE_DIR}/src/npr/comparison_page.html)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${page_source})
file(READ ${page_source} page_hex HEX)
string(REGEX REPLACE "(..)" "0x\\1,\n" page_bytes "${page_hex}")
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/generated/comparison_page.inc CONTENT "${page_bytes}")
set_source_files_properties(src/npr/comparison_page.c PROPERTIES INCLUDE_DIRECTORIES ${PROJECT_BINARY_DIR}/generated)
target_link_libraries(shoal_core PUBLIC resolv)
