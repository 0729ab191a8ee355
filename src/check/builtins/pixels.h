/* Between the channels of a pixel and the colour that a kernel sees. */
#pragma once

#include "check/engine/call.h"

#define COLOUR_LANES 4

/* What the last letters of read_image and write_image say. It is the call's variant. */
enum colour_type { COLOUR_FLOAT, COLOUR_HALF, COLOUR_INT, COLOUR_UINT };

struct pixel_format {
    const struct channel_order *order;
    const struct channel_type *type;
    uint32_t size;
};

static inline struct slot_type colour_slot(const struct step *s)
{
    return (struct slot_type){ s->call->variant == COLOUR_HALF ? 16 : 32,
                               s->call->variant <= COLOUR_HALF };
}

/* False if it has one that OpenCL does not define. */
bool pixel_format_of(const struct image *image, struct pixel_format *ret);
bool pixel_fits(const struct pixel_format *f, enum colour_type type);
/* How far a filter may miss, with numbers up to this size. */
double pixel_filter_error(const struct pixel_format *f, double size);
void pixel_border(const struct step *s, const struct pixel_format *f,
                  struct lane ret[static COLOUR_LANES]);

/* These return false if the work-item must stop. */
bool pixel_read(const struct step *s, const struct pixel_format *f, const struct lane *pointer,
                struct lane ret[static COLOUR_LANES]);
bool pixel_write(const struct step *s, const struct pixel_format *f, const struct lane *pointer,
                 const struct lane colour[static COLOUR_LANES]);
