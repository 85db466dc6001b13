# Cairo and libxml2 draw comparison sheets, in a module that is loaded on first use.
pkg_check_modules(FIGURE REQUIRED IMPORTED_TARGET cairo libxml-2.0)
add_library(shoal_figure MODULE src/figure/draw/bridge.c src/figure/draw/svg.c)
target_include_directories(shoal_figure PRIVATE src)
target_link_libraries(shoal_figure PRIVATE PkgConfig::FIGURE m resolv)
set_target_properties(shoal_figure PROPERTIES PREFIX "" C_VISIBILITY_PRESET hidden)
add_dependencies(shoal_core shoal_figure)
