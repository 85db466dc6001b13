# Compares the names of files, whatever their letter case and Unicode normal form.
pkg_check_modules(UTF8PROC REQUIRED IMPORTED_TARGET libutf8proc)
target_link_libraries(shoal_core PUBLIC PkgConfig::UTF8PROC)
