# fast_float turns text into numbers, whatever the locale. It is only a header.
find_package(FastFloat REQUIRED)
target_link_libraries(shoal_core PRIVATE FastFloat::fast_float)
