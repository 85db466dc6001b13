#include "base/number.h"

#include <cmath>
#include <fast_float/fast_float.h>

size_t number_scan(const char *text, size_t length, double *number) {
    const char *end = text + length;
    const char *digits = text + (length > 0 && (*text == '+' || *text == '-') ? 1 : 0); // fast_float takes no plus
    if (digits == end || (*digits != '.' && (*digits < '0' || *digits > '9'))) {
        return 0;
    }
    const fast_float::from_chars_result result = fast_float::from_chars(*text == '+' ? digits : text, end, *number);
    return result.ec == std::errc::invalid_argument ? 0 : static_cast<size_t>(result.ptr - text);
}

bool number_parse(const char *text, size_t length, double *number) {
    return length > 0 && number_scan(text, length, number) == length && std::isfinite(*number);
}
