# What a draft and a saved trace need, so that neither waits for OpenImageIO to load.
pkg_check_modules(IMAGE_FILES REQUIRED IMPORTED_TARGET libdeflate)
find_package(OpenEXR 3.1 REQUIRED CONFIG)
target_link_libraries(shoal_core PUBLIC PkgConfig::IMAGE_FILES OpenEXR::OpenEXRCore)
