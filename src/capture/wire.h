/*
 * What the layer, inside the application, says to `bugctl capture`. Each message is a connection of
 * its own to a Unix socket, so threads and child processes share nothing. It is a u32 type and then
 * fields as in base/frame.h, up to the end of the stream. The answer is one u32, sent once the
 * message has had its effect on disk.
 */
#pragma once

#include <stdint.h>

#define CAPTURE_LAYER "clbugd-capture.so"
#define CAPTURE_SOCKET_VARIABLE "CLBUGD_CAPTURE_SOCKET"

enum capture_message {
    CAPTURE_HELLO,
    /* Options, working directory, source, u32 count, (name, text)...; answers a program's number.
     */
    CAPTURE_BUILD,
    CAPTURE_LINK,  /* options, u32 count, u32 program...; answers a program's number */
    CAPTURE_BUILT, /* u32 program, u32 whether it failed */
    CAPTURE_ASK,   /* kernel, u32 program; answers an enum capture_wish */
    /* Kernel, u32 program, capture_launch, (capture_arg, bytes)...; answers the case's number. */
    CAPTURE_LAUNCH,
    CAPTURE_OUTPUTS, /* the same after the launch, with the case's number for the program's */
    CAPTURE_MISSED,  /* kernel, reason */
};

/* In an answer, 0 is no program, no case and no wish. */
enum capture_wish { WISH_NOTHING, WISH_INPUTS, WISH_OUTPUTS_TOO };

struct capture_launch {
    uint64_t global[3], local[3], offset[3];
    uint32_t dimensions, has_local, has_offset, n_args;
};

enum capture_kind {
    CAPTURE_VALUE,
    CAPTURE_NO_VALUE, /* local memory, or a null buffer */
    CAPTURE_BUFFER,
    CAPTURE_IMAGE,
    CAPTURE_SAMPLER,
    CAPTURE_KINDS,
};

struct capture_arg {
    uint64_t size;
    uint64_t root, offset; /* the buffer that this is all or part of, and where in it */
    uint32_t kind;
    uint32_t read_only;
    uint32_t width, height, channel_order, channel_type;
    uint32_t normalized, addressing, filter;
    uint32_t unused;
};
