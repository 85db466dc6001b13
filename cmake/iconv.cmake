# glibc has iconv, but a prefix such as conda's hides its header behind that of GNU libiconv.
find_library(ICONV_LIBRARY iconv)
if(ICONV_LIBRARY)
    target_link_libraries(shoal_core PUBLIC ${ICONV_LIBRARY})
endif()
