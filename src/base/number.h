// base/number.h: decimal numbers in text, whatever the locale. Words such as "nan" and "inf" are not numbers.
#pragma once

#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

// Whether the whole text is one finite number.
bool number_parse(const char *text, size_t length, double *number);

// The length of the number at the start of the text, or 0. It may be too large for a double, and then is infinite.
size_t number_scan(const char *text, size_t length, double *number);

#ifdef __cplusplus
}
#endif
