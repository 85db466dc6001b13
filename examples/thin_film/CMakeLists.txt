# Builds by itself: cmake -S . -B build [-DCMAKE_PREFIX_PATH=WHERE_SHOAL_IS] && cmake --build build
cmake_minimum_required(VERSION 3.22)
project(ThinFilm LANGUAGES C)

find_path(SHOAL_INCLUDE shoal/material_plugin.h HINTS ${CMAKE_CURRENT_SOURCE_DIR}/../../include REQUIRED)

add_library(thin_film MODULE thin_film.c)
set_target_properties(thin_film PROPERTIES PREFIX "" C_STANDARD 11)
target_include_directories(thin_film PRIVATE ${SHOAL_INCLUDE})
target_compile_options(thin_film PRIVATE -O2)
target_link_libraries(thin_film PRIVATE m)
