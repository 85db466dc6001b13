# The kernel: the files that work in lanes. Each is in shoal_core at one lane, and is compiled again for each width.
file(GLOB_RECURSE kernel CONFIGURE_DEPENDS src/integrators/path/*.c src/lights/types/*.c src/materials/lobes/*.c
     src/materials/types/*.c src/media/phase_*.c)
list(FILTER kernel EXCLUDE REGEX "(_table|/walk|/wave)\\.c$")
foreach(name
        camera/lens_trace camera/rays
        geometry/curve_surface geometry/height_field geometry/queries
        geometry/short_list geometry/surface geometry/trace
        integrators/photon/beam integrators/photon/guide_walk integrators/photon/merge
        integrators/photon/scatter integrators/photon/trace
        lights/area lights/choose lights/cone lights/emission lights/environment_look_up lights/lamps lights/refracted
        lights/resample lights/sea_bake lights/sea_look_up
        lights/sphere lights/tree_walk lights/triangle
        materials/bsdf materials/normals materials/plugin_model materials/shade materials/tilt
        math/distribution_sample math/noise math/noise_reference math/noise_voronoi
        media/density media/flight media/flight_varying media/grid_look_up media/transmittance
        npr/canvas/smooth_rows
        shaderlang/eval shaderlang/ranges)
    list(APPEND kernel src/${name}.c)
endforeach()

# x16_split has 16 lanes in narrower registers. It is slow, and lets any machine test that width's results.
if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
    set(usual_widths x4 x8 x16_split x16)
    set(flags_x4 -march=x86-64)
    set(flags_x8 -march=x86-64-v3 -mtune=skylake)
    set(flags_x16 -march=x86-64-v4 -mtune=skylake-avx512 -mprefer-vector-width=512)
    set(flags_x16_split -march=x86-64 -O1)
    # GCC otherwise copies structs 16 bytes at a time, and a wider load of what was just stored so stalls.
    include(CheckCCompilerFlag)
    check_c_compiler_flag(-mmove-max=256 SHOAL_WIDE_COPIES)
    if(SHOAL_WIDE_COPIES)
        list(APPEND flags_x8 -mmove-max=256 -mstore-max=256 -mstringop-strategy=vector_loop)
        list(APPEND flags_x16 -mmove-max=512 -mstore-max=512 -mstringop-strategy=vector_loop)
    endif()
else()
    set(usual_widths x4 x8 x16_split)
    set(flags_x16_split -O1)
endif()
if(NOT SHOAL_TESTS)
    list(REMOVE_ITEM usual_widths x16_split)
endif()

set(SHOAL_WIDTHS all CACHE STRING "Builds of the kernel: all, native (this machine's widest), or a list, narrowest first")
set(widths ${SHOAL_WIDTHS})
if(SHOAL_WIDTHS STREQUAL all)
    set(widths ${usual_widths})
elseif(SHOAL_WIDTHS STREQUAL native)
    check_c_source_runs("int main(void) { return !__builtin_cpu_supports(\"avx512vl\"); }" SHOAL_AVX512)
    set(widths x4)
    if(SHOAL_AVX512)
        set(widths x16)
    elseif(SHOAL_AVX2)
        set(widths x8)
    endif()
endif()

# Adds to `target` a build of these sources for each width. It has the one for a single lane already.
function(add_in_lanes target)
    foreach(width ${widths})
        string(REGEX MATCH [0-9]+ lanes ${width})
        set(objects ${target}_${width})
        add_library(${objects} OBJECT EXCLUDE_FROM_ALL ${ARGN})
        set_target_properties(${objects} PROPERTIES INTERPROCEDURAL_OPTIMIZATION_RELEASE OFF EXPORT_COMPILE_COMMANDS OFF)
        target_compile_options(${objects} PRIVATE ${flags_${width}})
        target_compile_definitions(${objects} PRIVATE LANES=${lanes} LANES_BUILD="${width}"
                                   $<TARGET_PROPERTY:shoal_core,COMPILE_DEFINITIONS>)
        target_include_directories(${objects} PRIVATE $<TARGET_PROPERTY:shoal_core,INCLUDE_DIRECTORIES>)
        target_link_libraries(${objects} PRIVATE OpenMP::OpenMP_C)
        if(flags_${width} MATCHES x86-64-v)
            target_precompile_headers(${objects} PRIVATE <immintrin.h>) # it takes a third of the time to compile
        endif()
        target_sources(${target} PRIVATE $<TARGET_OBJECTS:${objects}>)
    endforeach()
endfunction()

add_in_lanes(shoal_core ${kernel})
list(TRANSFORM widths REPLACE .+ "X(name, \\0)" OUTPUT_VARIABLE built)
list(JOIN built " " built)
file(CONFIGURE OUTPUT generated/built_widths.h CONTENT "#define BUILT_WIDTHS(X, name) ${built}\n")
target_include_directories(shoal_core PUBLIC ${PROJECT_BINARY_DIR}/generated)
