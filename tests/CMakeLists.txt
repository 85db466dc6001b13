# Each folder of C files becomes one Criterion program, test_FOLDER. support/ holds what they share.
pkg_check_modules(CRITERION REQUIRED IMPORTED_TARGET criterion)
if(CMAKE_C_COMPILER_ID STREQUAL GNU)
    set(CMAKE_INTERPROCEDURAL_OPTIMIZATION_RELEASE OFF)
    add_link_options(-fno-lto)
endif()

file(GLOB support_sources CONFIGURE_DEPENDS support/*.c)
add_library(test_support STATIC ${support_sources})
target_include_directories(test_support PUBLIC .)
target_compile_definitions(test_support PUBLIC SHOAL_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
                                               SHOAL_BUILD_DIR="${PROJECT_BINARY_DIR}")
target_link_libraries(test_support PUBLIC shoal_core PkgConfig::CRITERION)

file(GLOB folders CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *)
list(REMOVE_ITEM folders support fuzz)
foreach(folder ${folders})
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.c)
    if(sources)
        add_executable(test_${folder} ${sources})
        target_link_libraries(test_${folder} PRIVATE test_support)
        add_test(NAME ${folder} COMMAND test_${folder} --jobs 1)
    endif()
endforeach()

add_dependencies(test_cli shoal)
add_dependencies(test_npr shoal)
add_dependencies(test_shaderlang shoal)

# The system's own Python, because the system's packages install for that one.
add_test(NAME tools COMMAND /usr/bin/python3 -B -m pytest -q -p no:cacheprovider ${CMAKE_CURRENT_SOURCE_DIR}/tools)

add_test(NAME cases COMMAND /usr/bin/python3 -B -m pytest -q -p no:cacheprovider ${CMAKE_CURRENT_SOURCE_DIR}/cases)
set_tests_properties(cases PROPERTIES ENVIRONMENT SHOAL=$<TARGET_FILE:shoal>)

# A sanitized library cannot be loaded by the plain example.
if(NOT SHOAL_SANITIZE)
    add_test(NAME install COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/install/check ${PROJECT_BINARY_DIR} ${CMAKE_INSTALL_LIBDIR})
endif()

add_subdirectory(fuzz)

# Needs `scripts/install-packages browser`; without that, ctest lists it as disabled.
find_program(CHROMEDRIVER chromedriver)
add_test(NAME browser COMMAND /usr/bin/python3 -B -m pytest -q -p no:cacheprovider ${CMAKE_CURRENT_SOURCE_DIR}/browser)
set_tests_properties(browser PROPERTIES ENVIRONMENT SHOAL=$<TARGET_FILE:shoal> DISABLED $<NOT:$<BOOL:${CHROMEDRIVER}>>)

# It builds Shoal again, so it starts first.
if(NOT SHOAL_SANITIZE)
    add_test(NAME python COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/python/check)
    set_tests_properties(python PROPERTIES COST 1000 TIMEOUT 1200)
endif()
