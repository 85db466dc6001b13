# cJSON writes what the program prints for other programs.
pkg_check_modules(CJSON REQUIRED IMPORTED_TARGET libcjson)
target_link_libraries(shoal_core PUBLIC PkgConfig::CJSON)
