/* How a compiler would see the source. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

struct dialect {
    const char *options; /* OpenCL build options; -cl-std, -D, -U and -Werror count, -w does not */
    uint32_t version;    /* 12 is 1.2; used if the options have no -cl-std */
    const char
        *extensions;      /* those of the device, separated by blanks; NULL: all that clang knows */
    const char *features; /* of OpenCL C 3.0, beside those extensions; may be NULL */
    bool no_images;
    bool narrow_addresses; /* of 32 bits */
    bool vendor_builtins;  /* are declared too, which takes clang ten times as long */
    bool lenient;          /* -Werror and options that OpenCL does not define are passed over */
};
