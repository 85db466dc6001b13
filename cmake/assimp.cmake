# Reads FBX, Collada, 3MF and other models.
pkg_check_modules(ASSIMP REQUIRED IMPORTED_TARGET assimp)
target_link_libraries(shoal_core PUBLIC PkgConfig::ASSIMP)
