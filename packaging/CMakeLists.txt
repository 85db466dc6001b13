# libshoal, the install rules and the Debian package. Everything is found relative to the code, so an install can move.
include(CMakePackageConfigHelpers)

set(private_folder ${CMAKE_INSTALL_LIBDIR}/shoal)
set(data_folder ${CMAKE_INSTALL_DATADIR}/shoal)
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/Shoal)

# The linker takes from shoal_core only what the API needs.
add_library(shoal_library SHARED ../src/render/library/scene.c ../src/render/library/picture.c)
target_link_libraries(shoal_library PRIVATE shoal_core)
target_include_directories(shoal_library INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
                                                   $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_link_options(shoal_library PRIVATE LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map
                                          LINKER:-z,nodelete) # its threads may still be ending after a call
set_target_properties(shoal_library PROPERTIES OUTPUT_NAME shoal EXPORT_NAME shoal VERSION ${PROJECT_VERSION}
                      SOVERSION ${PROJECT_VERSION_MAJOR} LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

install(TARGETS shoal)
if(SKBUILD) # a wheel cannot hold links, so it gets the library once, under one name
    set_property(TARGET shoal_library PROPERTY VERSION)
    set_property(TARGET shoal_library PROPERTY SOVERSION)
endif()
install(TARGETS shoal_library EXPORT Shoal)
get_directory_property(targets DIRECTORY ${PROJECT_SOURCE_DIR} BUILDSYSTEM_TARGETS)
foreach(target ${targets})
    get_target_property(type ${target} TYPE)
    if(type STREQUAL MODULE_LIBRARY AND target MATCHES "^shoal_")
        install(TARGETS ${target} DESTINATION ${private_folder})
    endif()
endforeach()
install(DIRECTORY ../include/shoal TYPE INCLUDE)
install(DIRECTORY ../scenes ../shaders ../styles DESTINATION ${data_folder})
install(DIRECTORY ../docs ../examples DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/shoal)
install(FILES ../README.md ../CHANGELOG.md DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/shoal OPTIONAL)
install(FILES ../LICENSE DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/shoal RENAME copyright)
install(FILES completion.bash DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions RENAME shoal)

install(EXPORT Shoal NAMESPACE Shoal:: FILE ShoalConfig.cmake DESTINATION ${package_folder})
write_basic_package_version_file(ShoalConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/ShoalConfigVersion.cmake DESTINATION ${package_folder})

file(RELATIVE_PATH pkgconfig_to_include ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(shoal.pc.in shoal.pc @ONLY)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/shoal.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

if(NOT SHOAL_SANITIZE)
    add_custom_command(OUTPUT shoal.1 DEPENDS shoal shoal.1.in manual.cmake VERBATIM
                       COMMAND ${CMAKE_COMMAND} -DSHOAL=$<TARGET_FILE:shoal> -DVERSION=${PROJECT_VERSION}
                               -P ${CMAKE_CURRENT_SOURCE_DIR}/manual.cmake)
    add_custom_target(manual ALL DEPENDS shoal.1)
    install(FILES ${CMAKE_CURRENT_BINARY_DIR}/shoal.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
endif()

# A portable build holds a second one for AVX2. The dynamic loader picks the library, and use_avx2.c the program.
if(SHOAL_PORTABLE AND CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
    include(ExternalProject)
    set(avx2 ${PROJECT_BINARY_DIR}/x86-64-v3-build)
    ExternalProject_Add(avx2 SOURCE_DIR ${PROJECT_SOURCE_DIR} BINARY_DIR ${avx2} BUILD_ALWAYS ON
        CMAKE_CACHE_ARGS -DSHOAL_AVX2:BOOL=ON -DSHOAL_TESTS:BOOL=OFF -DCMAKE_BUILD_WITH_INSTALL_RPATH:BOOL=ON
                         -DSHOAL_LTO:BOOL=${SHOAL_LTO} -DSHOAL_WERROR:BOOL=${SHOAL_WERROR}
                         -DCMAKE_C_COMPILER:FILEPATH=${CMAKE_C_COMPILER} -DCMAKE_C_FLAGS:STRING=${CMAKE_C_FLAGS}
                         -DCMAKE_PREFIX_PATH:STRING=${CMAKE_PREFIX_PATH}
                         -DCMAKE_INSTALL_LIBDIR:PATH=${CMAKE_INSTALL_LIBDIR}
        BUILD_COMMAND ${CMAKE_COMMAND} --build . --target shoal shoal_library
        INSTALL_COMMAND "" USES_TERMINAL_BUILD ON)
    target_sources(shoal PRIVATE use_avx2.c)
    install(PROGRAMS ${avx2}/shoal DESTINATION ${private_folder}/x86-64-v3)
    install(FILES ${avx2}/libshoal.so.${PROJECT_VERSION} RENAME libshoal.so.${PROJECT_VERSION_MAJOR}
            DESTINATION ${CMAKE_INSTALL_LIBDIR}/glibc-hwcaps/x86-64-v3)
endif()

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_NAME shoal)
set(CPACK_PACKAGE_CONTACT "The Shoal project")
set(CPACK_PACKAGE_DESCRIPTION "Renders pbrt scenes, meshes and Quake files, photoreal or in a style.
Includes the libshoal library and its headers.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS fonts-dejavu-core)
include(CPack)
