# OpenVDB is in a module that is loaded on first use, as OpenImageIO is. Blosc unpacks NanoVDB files.
pkg_check_modules(BLOSC REQUIRED IMPORTED_TARGET blosc)
pkg_check_modules(TBB REQUIRED IMPORTED_TARGET tbb)
find_library(SHOAL_OPENVDB openvdb REQUIRED)
target_link_libraries(shoal_core PUBLIC PkgConfig::BLOSC)
add_library(shoal_vdb MODULE src/media/vdb/bridge.cpp)
target_include_directories(shoal_vdb PRIVATE src)
# The library does the work, and its headers take a minute to optimise.
target_compile_options(shoal_vdb PRIVATE -O0 -g0 $<$<BOOL:${SHOAL_SANITIZE}>:-fno-sanitize=vptr>)
target_link_libraries(shoal_vdb PRIVATE ${SHOAL_OPENVDB} PkgConfig::TBB)
set_target_properties(shoal_vdb PROPERTIES PREFIX "" INTERPROCEDURAL_OPTIMIZATION_RELEASE OFF)
add_dependencies(shoal_core shoal_vdb)
