# The bridge to OpenImageIO is a module of its own, loaded on first use: Debian's build of the library brings in some
# 260 others, which `--help` and most tests should not wait for.
pkg_check_modules(OPENIMAGEIO REQUIRED IMPORTED_TARGET OpenImageIO OpenEXR>=3.1 libwebp)
# By its whole path, since releases of OpenImageIO differ in where they look for a font's name.
find_file(SHOAL_FONT DejaVuSans.ttf REQUIRED PATHS /usr/share /usr/local/share
    PATH_SUFFIXES fonts fonts/truetype/dejavu fonts/truetype fonts/dejavu fonts/dejavu-sans-fonts fonts/TTF)
pkg_check_modules(LCMS REQUIRED IMPORTED_TARGET lcms2)
add_library(shoal_image MODULE src/image/bridge.cpp src/image/bridge_direct.cpp)
target_include_directories(shoal_image PRIVATE src)
target_compile_definitions(shoal_image PRIVATE SHOAL_FONT="${SHOAL_FONT}")
# A C program has no run-time support for this one check, and could not load the module.
target_compile_options(shoal_image PRIVATE $<$<BOOL:${SHOAL_SANITIZE}>:-fno-sanitize=vptr>)
target_link_libraries(shoal_image PRIVATE PkgConfig::OPENIMAGEIO PkgConfig::LCMS)
set_target_properties(shoal_image PROPERTIES PREFIX "" CXX_VISIBILITY_PRESET hidden
                                             INTERPROCEDURAL_OPTIMIZATION_RELEASE OFF)
add_dependencies(shoal_core shoal_image)
