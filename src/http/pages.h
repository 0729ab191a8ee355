/* The files of web/. They are read once, so no request ever names a path on disk. */
#pragma once

#include "http/request.h"

struct pages {
    struct strings names, texts; /* in pairs */
};

int pages_load(struct pages *ret, struct error *error);
void pages_clear(struct pages *pages);
/* A file by its name; else index.html, whose scripts draw the page that the path names. */
void pages_answer(const struct pages *pages, const char *path, struct reply *reply);
