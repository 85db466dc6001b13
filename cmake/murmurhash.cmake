# Cryptomatte's hash.
find_library(SHOAL_MURMURHASH murmurhash REQUIRED)
target_link_libraries(shoal_core PUBLIC ${SHOAL_MURMURHASH})
