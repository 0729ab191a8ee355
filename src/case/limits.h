/* What a case may ask for. Each limit is far above real use; docs/case-format.md states them. */
#pragma once

#include <stddef.h>

#define MIB ((size_t)1 << 20)

#define CASE_FILE_MAX (128 * MIB)
#define CASE_SOURCE_MAX (8 * MIB) /* with its includes */
#define CASE_BUFFER_MAX (256 * MIB)
#define CASE_DATA_MAX (1024 * MIB) /* all inputs and expectations together */
#define CASE_LAUNCHES_MAX 10000
#define CASE_ARGS_MAX 1024
#define CASE_CONSTANTS_MAX 1024
#define CASE_BRACKET_DEPTH_MAX 1024
#define CASE_INCLUDE_DEPTH_MAX 64
#define CASE_INCLUDES_MAX 10000
