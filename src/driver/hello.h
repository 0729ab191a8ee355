/* A worker's first words, made into drivers. */
#pragma once

#include "base/frame.h"
#include "driver/driver.h"

/* Zero is empty. */
struct hello {
    /* Each device of the library, named after its platform. The caller may MOVE them out. */
    struct driver **drivers;
    size_t n_drivers;
    size_t opened; /* the one that the worker runs on */
};

/* -EBADMSG for anything but a sound HELLO frame. */
int hello_parse(struct frame *f, struct hello *h);
void hello_clear(struct hello *h);
#define AUTO_HELLO AUTO(hello_clear) struct hello
