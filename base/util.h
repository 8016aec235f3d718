#ifndef BASE_UTIL_H
#define BASE_UTIL_H

#include <stdint.h>

#define ARRAY_SIZE(array) (sizeof(array) / sizeof((array)[0]))
#define BIT(n) (UINT64_C(1) << (n))
#define PRINTF_LIKE(format_arg) __attribute__((format(printf, format_arg, (format_arg) + 1)))

#define PROGRAM_NAME "hwtrace-check"
#define PROGRAM_VERSION "0.1.0"

#endif
