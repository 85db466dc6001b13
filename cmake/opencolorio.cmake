# OpenColorIO is in a module that is loaded on first use.
pkg_check_modules(OPENCOLORIO REQUIRED IMPORTED_TARGET OpenColorIO)
add_library(shoal_ocio MODULE src/image/ocio/bridge.cpp)
target_include_directories(shoal_ocio PRIVATE src)
target_compile_options(shoal_ocio PRIVATE $<$<BOOL:${SHOAL_SANITIZE}>:-fno-sanitize=vptr>)
target_link_libraries(shoal_ocio PRIVATE PkgConfig::OPENCOLORIO)
set_target_properties(shoal_ocio PROPERTIES PREFIX "" CXX_VISIBILITY_PRESET hidden INTERPROCEDURAL_OPTIMIZATION_RELEASE OFF)
add_dependencies(shoal_core shoal_ocio)
