# Builds against an installed Shoal: cmake -S . -B build && cmake --build build
cmake_minimum_required(VERSION 3.22)
project(TwoStyles LANGUAGES C)

find_package(Shoal 0.1 REQUIRED)
add_executable(two_styles two_styles.c)
target_link_libraries(two_styles PRIVATE Shoal::shoal)
