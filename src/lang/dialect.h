/* How a compiler would see the source. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

struct dialect {
    const char *options; /* OpenCL build options; -cl-std, -D, -U and -Werror count, -w does not */
    uint32_t version;    /* 12 is 1.2; used if the options have no -cl-std */
    const char
        *extensions; /* those of the device, separated by blanks; NULL: all that clang knows */
    bool no_images;
    bool lenient; /* -Werror and options that OpenCL does not define are passed over */
};
