# PhysicsFS reads Quake's PAK and PK3 archives.
pkg_check_modules(PHYSFS REQUIRED IMPORTED_TARGET physfs)
target_link_libraries(shoal_core PUBLIC PkgConfig::PHYSFS)
