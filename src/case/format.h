/* The formats of case files, which their names tell apart. */
#pragma once

enum case_format {
    FORMAT_SOURCE, /* .cl: with piglit's header, with CLsmith's, or bare */
    FORMAT_PROGRAM_TEST,
    FORMAT_SIM,
    FORMAT_BINARY,
    FORMAT_OTHER, /* read as source when named, and passed over in a folder */
};

enum case_format case_format_of(const char *path);
/* From the last dot of the file's name on; empty if there is none. */
const char *case_suffix_of(const char *path);
