// math/search.h: the one search of a CDF, or of anything else that rises.
#pragma once

// The last index from `first` to `last` at which `is_reached`, an expression in `index`, holds. It is taken to hold at
// `first`. There is no branch on it, since that would be guessed wrong half the time.
#define SEARCH_LAST(index, first, last, is_reached)                                                                    \
    __extension__({                                                                                                    \
        __typeof__(last) found_ = (first);                                                                             \
        for (__typeof__(last) size_ = (last)-found_ + 1; size_ > 1; size_ -= size_ / 2) {                              \
            __typeof__(last)(index) = found_ + size_ / 2;                                                              \
            found_ = (is_reached) ? (index) : found_;                                                                  \
        }                                                                                                              \
        found_;                                                                                                        \
    })
