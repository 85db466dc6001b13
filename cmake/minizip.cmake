# minizip reads Quake III's PK3 archives. It keeps no global state, which a host program might share.
pkg_check_modules(MINIZIP REQUIRED IMPORTED_TARGET minizip)
target_link_libraries(shoal_core PUBLIC PkgConfig::MINIZIP)
