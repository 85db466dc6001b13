# The hash of Cryptomatte, and of the cache's keys.
find_library(SHOAL_MURMURHASH murmurhash REQUIRED)
target_link_libraries(shoal_core PUBLIC ${SHOAL_MURMURHASH})
