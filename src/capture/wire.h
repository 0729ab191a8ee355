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
/* If set, the application is shown no other device of that platform. */
#define CAPTURE_PLATFORM_VARIABLE "CLBUGD_CAPTURE_PLATFORM"
#define CAPTURE_DEVICE_VARIABLE "CLBUGD_CAPTURE_DEVICE"

/*
 * DEVICE is the names of a platform and a device. ARGUMENTS is a capture_launch, and then a
 * capture_arg and bytes for each. In an answer, 0 is no program, no ticket and no case.
 */
enum capture_message {
    CAPTURE_HELLO,
    /* DEVICE, options, working directory, source, u32 count, (name, text)...; answers a program. */
    CAPTURE_BUILD,
    CAPTURE_LINK,   /* DEVICE, options, u32 count, u32 program...; answers a program */
    CAPTURE_BUILT,  /* u32 program, u32 OpenCL's error code */
    CAPTURE_BINARY, /* u32 program, a binary of it that the application has asked for */
    CAPTURE_MATCH,  /* a binary; answers its program, or CAPTURE_REFUSED */
    CAPTURE_ASK,    /* kernel, u32 program; answers a ticket if the launch is wanted */
    /* Kernel, u32 ticket, u32 program, DEVICE, ARGUMENTS; answers a case whose outputs are wanted.
     */
    CAPTURE_LAUNCH,
    CAPTURE_LANDED,       /* u32 ticket, u32 OpenCL's error code */
    CAPTURE_OUTPUTS,      /* kernel, u32 program, u32 case, ARGUMENTS */
    CAPTURE_MISSED,       /* kernel, u32 ticket or 0, reason */
    CAPTURE_MODULE,       /* SPIR-V; answers a program that is yet to be built */
    CAPTURE_CONSTANT,     /* u32 program, u32 id, the value of that specialisation constant */
    CAPTURE_MODULE_BUILD, /* DEVICE, options, u32 program; answers another */
};

#define CAPTURE_REFUSED UINT32_MAX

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
    uint32_t is_pointer;    /* into shared virtual memory, with the rest of which it is a buffer */
    uint32_t has_addresses; /* of shared virtual memory, or numbers that look so */
    uint32_t unused;
};
