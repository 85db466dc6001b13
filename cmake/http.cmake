# libmicrohttpd serves the live page, in a module that is loaded on first use.
pkg_check_modules(HTTP REQUIRED IMPORTED_TARGET libmicrohttpd)
add_library(shoal_http MODULE src/live/http/bridge.c)
target_include_directories(shoal_http PRIVATE src)
target_compile_definitions(shoal_http PRIVATE _GNU_SOURCE)
target_link_libraries(shoal_http PRIVATE PkgConfig::HTTP)
set_target_properties(shoal_http PROPERTIES PREFIX "")
add_dependencies(shoal shoal_http)
