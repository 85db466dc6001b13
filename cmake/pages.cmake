# The files of web pages are compiled in: src/FOLDER/NAME.EXT becomes the bytes of FOLDER/NAME.EXT.inc.
file(GLOB pages CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}/src src/*/*.html src/*/*.js src/*/page/*)
foreach(page ${pages})
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS src/${page})
    file(READ src/${page} page_hex HEX)
    string(REGEX REPLACE "(..)" "0x\\1,\n" page_bytes "${page_hex}")
    file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/generated/${page}.inc CONTENT "${page_bytes}")
endforeach()
file(GLOB page_users CONFIGURE_DEPENDS src/*/page.c)
set_source_files_properties(${page_users} PROPERTIES INCLUDE_DIRECTORIES ${PROJECT_BINARY_DIR}/generated)
target_link_libraries(shoal_core PUBLIC resolv) # for base64
