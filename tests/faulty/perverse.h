/*
 * A compiler that conforms, and takes every liberty. It turns the arithmetic on floats into calls
 * of liberties.cl, fuses and regroups it, renumbers the work-items and interleaves their
 * statements. What it does not know to be a float it leaves alone. A name must have one type in
 * the whole program. The caller frees each result.
 */
#pragma once

char *perverse_source(const char *source, const char *options);
/* For the real compiler, which must take no liberties of its own with ours. */
char *perverse_options(const char *options);
