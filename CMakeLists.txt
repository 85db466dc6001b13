cmake_minimum_required(VERSION 3.22)
project(Shoal VERSION 0.2.0 DESCRIPTION "Offline renderer for caustics, water and stylised pictures" LANGUAGES C CXX)

option(SHOAL_TESTS "Build the tests" ON)
option(SHOAL_LTO "Optimise across files when linking" ON)
option(SHOAL_WERROR "Treat warnings as errors" OFF)
option(SHOAL_PORTABLE "Run on any processor of this architecture, and still use AVX2 where there is some" OFF)
option(SHOAL_SANITIZE "Build with the address and undefined-behaviour sanitizers" OFF)
option(SHOAL_FUZZ "Link the targets in tests/fuzz with libFuzzer; needs clang and SHOAL_SANITIZE" OFF)

if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_C_STANDARD 17)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_EXTENSIONS OFF) # the standard is then always named, which clang-tidy needs
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)
set(CMAKE_C_FLAGS_RELEASE "-O2 -g1")

include(GNUInstallDirs)
find_package(PkgConfig REQUIRED)
find_package(OpenMP REQUIRED COMPONENTS C)
find_package(ZLIB REQUIRED)

# The only instructions beyond the architecture's baseline that pay are AVX2 and FMA.
include(CheckCSourceRuns)
check_c_source_runs("int main(void) { return !(__builtin_cpu_supports(\"avx2\") && __builtin_cpu_supports(\"fma\")); }"
                    SHOAL_AVX2)
if(SHOAL_AVX2 AND NOT SHOAL_PORTABLE)
    # With its generic tuning, GCC clears and copies small structs by string instructions, which stall the pipeline.
    add_compile_options(-march=x86-64-v3 -mtune=skylake)
endif()
if(SHOAL_SANITIZE)
    set(sanitizers -fsanitize=address,undefined -fno-sanitize-recover=all)
    add_compile_options(${sanitizers} -O1 -g1 -fno-omit-frame-pointer $<$<BOOL:${SHOAL_FUZZ}>:-fsanitize=fuzzer-no-link>)
    add_compile_definitions(SHOAL_SANITIZED)
    add_link_options(${sanitizers})
endif()
add_compile_options(-Wall -Wextra -Wshadow -Wno-psabi -Wno-missing-field-initializers $<$<BOOL:${SHOAL_WERROR}>:-Werror>
                    -fno-math-errno -fno-trapping-math -ftree-vectorize -pipe)
set(CMAKE_INTERPROCEDURAL_OPTIMIZATION_RELEASE ${SHOAL_LTO})
if(SHOAL_LTO AND SHOAL_TESTS AND CMAKE_C_COMPILER_ID STREQUAL GNU)
    # Objects then also hold ordinary code, so that each test program need not optimise the whole renderer again.
    list(APPEND CMAKE_C_COMPILE_OPTIONS_IPO -ffat-lto-objects)
    list(APPEND CMAKE_CXX_COMPILE_OPTIONS_IPO -ffat-lto-objects)
endif()

file(GLOB_RECURSE core_sources CONFIGURE_DEPENDS src/*.c src/base/*.cpp)
file(GLOB cli_sources CONFIGURE_DEPENDS src/cli/*.c)
list(FILTER core_sources EXCLUDE REGEX "/src/(cli|figure/draw|live/http|render/mpi)/")

add_library(shoal_core STATIC ${core_sources})
target_include_directories(shoal_core PUBLIC src include)
target_compile_definitions(shoal_core PUBLIC _GNU_SOURCE SHOAL_VERSION="${PROJECT_VERSION}")
target_link_libraries(shoal_core PUBLIC OpenMP::OpenMP_C ZLIB::ZLIB ${CMAKE_DL_LIBS} m)

set_source_files_properties(src/base/file_find.c PROPERTIES COMPILE_DEFINITIONS
                                                            SHOAL_LIBRARY_FOLDER="${CMAKE_INSTALL_LIBDIR}")

# The program finds what comes with it in the same place as when it is installed.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share/shoal)
foreach(folder scenes shaders styles)
    file(CREATE_LINK ${PROJECT_SOURCE_DIR}/${folder} ${PROJECT_BINARY_DIR}/share/shoal/${folder} SYMBOLIC)
endforeach()

add_executable(shoal ${cli_sources})
target_link_libraries(shoal PRIVATE shoal_core)

# One fragment for each further library.
file(GLOB fragments CONFIGURE_DEPENDS cmake/*.cmake)
foreach(fragment ${fragments})
    include(${fragment})
endforeach()

add_subdirectory(packaging)

add_library(bench_loops STATIC EXCLUDE_FROM_ALL bench/lanes/loops.c)
target_link_libraries(bench_loops PUBLIC shoal_core)
add_in_lanes(bench_loops bench/lanes/loops.c)
file(GLOB benches CONFIGURE_DEPENDS bench/*.c)
foreach(source ${benches})
    get_filename_component(name ${source} NAME_WE)
    add_executable(bench_${name} EXCLUDE_FROM_ALL ${source})
    target_link_libraries(bench_${name} PRIVATE bench_loops)
endforeach()

if(SHOAL_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()
