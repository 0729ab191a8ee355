/* Recognises kernels in languages that look like OpenCL C. */
#pragma once

/*
 * "Metal", "CUDA" or "Brook+", with the place that shows it; NULL if the source may be OpenCL.
 * `mask` is from source_mask.
 */
const char *dialect_detect(const char *mask, const char *options, const char **ret_at);
