/*
 * argument = INDEX ( value | "buffer" buffer | "image" image | "sampler" sampler )
 *            [ "tolerance" tolerance ]
 *
 * Each line is read into an argument of its own, contents in `in`, and then joined to the launch.
 */
#include "case/formats/read_arg.h"

#include <math.h>

#include "case/image.h"
#include "case/limits.h"

struct arg_line {
    struct reader *reader;
    struct words words;
    bool is_output;
    struct arg arg;
};

static void arg_line_clear(struct arg_line *line)
{
    words_free(&line->words);
    arg_clear(&line->arg);
}

/* Contents run up to the image's properties, the tolerance or the end. */
static size_t contents_end(const struct words *w)
{
    size_t end = w->at;
    while (end < w->count && !str_starts(w->items[end], "image_") &&
           !str_eq(w->items[end], "tolerance"))
        end++;
    return end;
}

/* Copies the first `period` components over the rest. */
static void repeat_components(struct data *d, size_t period)
{
    /* After `period` whole elements, the bytes repeat too, padding included. */
    const size_t elements = MIN(period, d->count), size = data_size(d);
    for (size_t i = period; i < elements * d->type.width; i++)
        memcpy(d->bytes + data_offset(d, i), d->bytes + data_offset(d, i - period),
               scalar_size(d->type.scalar));
    for (size_t done = elements * value_type_size(d->type); done < size; done *= 2)
        memcpy(d->bytes + done, d->bytes, MIN(done, size - done));
}

/* values = [ "repeat" ] NUMBER... */
static int read_values(struct reader *r, struct words *w, struct data *d)
{
    const bool repeats = words_accept(w, "repeat");
    const size_t given = contents_end(w) - w->at, needed = data_components(d);
    if (reader_allot(r, d) < 0)
        return -EINVAL;
    for (size_t i = 0; i < given; i++) {
        uint8_t unused[8];
        uint8_t *to = i < needed ? d->bytes + data_offset(d, i) : unused;
        if (reader_scalar(r, words_next(w), d->type.scalar, to) < 0)
            return -EINVAL;
    }
    if (given == 0 || (!repeats && given != needed))
        return REFUSE(r, "the argument needs %zu value%s, but has %zu", needed,
                      needed == 1 ? "" : "s", given);
    repeat_components(d, given);
    return 0;
}

/* contents = values | "random" | "file" PATH */
static int read_contents(struct arg_line *line)
{
    struct reader *r = line->reader;
    struct words *w = &line->words;
    struct data *d = &line->arg.in;
    if (reader_check_size(r, d) < 0)
        return -EINVAL;
    line->arg.size = data_size(d);
    if (words_accept(w, "file"))
        return words_peek(w) ? reader_load_data(r, words_next(w), d)
                             : REFUSE(r, "the file's name is missing");
    if (!words_accept(w, "random"))
        return read_values(r, w, d);
    if (line->is_output)
        return REFUSE(r, "an expectation cannot be random");
    if (reader_allot(r, d) < 0)
        return -EINVAL;
    line->arg.random = true;
    line->arg.seed = r->seed * CASE_ARGS_MAX + line->arg.index;
    data_randomise(d, line->arg.seed);
    return 0;
}

/* shape = TYPE [ "[" COUNT "]" ] */
static int read_shape(const struct reader *r, const char *word, struct data *d)
{
    AUTO_FREE char *type = xstrdup(word);
    char *bracket = type && str_ends(type, "]") ? strchr(type, '[') : NULL;
    uint64_t count = 1;
    if (bracket) {
        type[strlen(type) - 1] = '\0';
        *bracket = '\0';
        if (reader_number(r, bracket + 1, "the number of elements", SIZE_MAX, &count) < 0)
            return -EINVAL;
    }
    d->count = count;
    return reader_type(r, type, &d->type);
}

/* value = shape ( contents | "NULL" ) */
static int read_value(struct arg_line *line)
{
    struct arg *a = &line->arg;
    if (read_shape(line->reader, words_next(&line->words), &a->in) < 0)
        return -EINVAL;
    a->kind = words_accept(&line->words, "null") ? ARG_LOCAL : ARG_VALUE;
    if (a->kind == ARG_VALUE)
        return read_contents(line);
    a->size = data_size(&a->in);
    return reader_check_size(line->reader, &a->in);
}

/* buffer = shape ( contents | "NULL" ) */
static int read_buffer(struct arg_line *line)
{
    const char *shape = words_next(&line->words);
    if (!shape || !str_ends(shape, "]"))
        return REFUSE(line->reader, "'buffer' needs a type and a length, as in int[4]");
    if (read_shape(line->reader, shape, &line->arg.in) < 0)
        return -EINVAL;
    line->arg.kind = words_accept(&line->words, "null") ? ARG_NULL : ARG_BUFFER;
    return line->arg.kind == ARG_NULL ? 0 : read_contents(line);
}

/* The word after `key`, which must come next; NULL after a refusal. */
static const char *read_property(struct arg_line *line, const char *key)
{
    const char *word = words_accept(&line->words, key) ? words_next(&line->words) : NULL;
    if (!word)
        reader_complain(line->reader, "expected %s and its value", key);
    return word;
}

static int read_enumerated(struct arg_line *line, const char *key, enum image_property property,
                           uint32_t *ret)
{
    const char *word = read_property(line, key);
    if (!word)
        return -EINVAL;
    if (image_word_parse(property, word, ret) < 0)
        return REFUSE(line->reader, "unknown %s '%.40s'", key, word);
    return 0;
}

static int read_extent(struct arg_line *line, const char *key, uint32_t *ret)
{
    const char *word = read_property(line, key);
    uint64_t extent;
    if (!word || reader_number(line->reader, word, key, UINT32_MAX, &extent) < 0)
        return -EINVAL;
    *ret = (uint32_t)extent;
    return 0;
}

static int read_image_properties(struct arg_line *line, struct image *image)
{
    const char *type = read_property(line, "image_type");
    if (!type)
        return -EINVAL;
    if (!str_has_word("2d 2D", type))
        return REFUSE(line->reader, "image_type must be 2d, not '%.40s'", type);
    if (read_extent(line, "image_width", &image->width) < 0 ||
        read_extent(line, "image_height", &image->height) < 0 ||
        read_enumerated(line, "image_channel_order", CHANNEL_ORDER, &image->channel_order) < 0)
        return -EINVAL;
    return read_enumerated(line, "image_channel_data_type", CHANNEL_TYPE, &image->channel_type);
}

/* image = TYPE contents properties */
static int read_image(struct arg_line *line)
{
    struct arg *a = &line->arg;
    struct words *w = &line->words;
    a->kind = ARG_IMAGE;
    if (reader_type(line->reader, words_next(w), &a->in.type) < 0)
        return -EINVAL;

    /* The properties come last, but say how many values there are. */
    const size_t contents = w->at, properties = contents_end(w);
    w->at = properties;
    if (read_image_properties(line, &a->image) < 0)
        return -EINVAL;
    if (image_pixel_size(&a->image) != value_type_size(a->in.type))
        return REFUSE(line->reader, "a pixel of this format has %zu bytes, but its type has %zu",
                      image_pixel_size(&a->image), value_type_size(a->in.type));
    const size_t end = w->at;
    w->at = contents;
    a->in.count = (size_t)a->image.width * a->image.height;
    if (read_contents(line) < 0 || (w->at < properties && words_end(w, line->reader) < 0))
        return -EINVAL;
    w->at = end;
    return 0;
}

/* sampler = "normalized_coords" BOOL "addressing_mode" WORD "filter_mode" WORD */
static int read_sampler(struct arg_line *line)
{
    struct sampler *s = &line->arg.sampler;
    line->arg.kind = ARG_SAMPLER;
    const char *word = read_property(line, "normalized_coords");
    if (!word || reader_bool(line->reader, word, "normalized_coords", &s->normalized) < 0 ||
        read_enumerated(line, "addressing_mode", ADDRESSING_MODE, &s->addressing) < 0)
        return -EINVAL;
    return read_enumerated(line, "filter_mode", FILTER_MODE, &s->filter);
}

static int read_argument(struct arg_line *line, const char *value)
{
    struct words *w = &line->words;
    words_split(value, BLANKS, w);
    if (reader_index(line->reader, words_next(w), &line->arg.index) < 0)
        return -EINVAL;
    if (words_accept(w, "buffer"))
        return read_buffer(line);
    if (words_accept(w, "image"))
        return read_image(line);
    return words_accept(w, "sampler") ? read_sampler(line) : read_value(line);
}

int read_arg_in(struct reader *r, const char *value, struct launch *l)
{
    AUTO(arg_line_clear) struct arg_line line = { .reader = r };
    if (read_argument(&line, value) < 0 || words_end(&line.words, r) < 0)
        return -EINVAL;
    if (launch_arg(l, line.arg.index))
        return REFUSE(r, "argument %u has a second arg_in", line.arg.index);
    *launch_put_arg(l, line.arg.index) = line.arg;
    line.arg = (struct arg){ 0 };
    return 0;
}

int read_tolerance(const struct reader *r, struct words *w, struct tolerance *ret)
{
    struct tolerance t = { .written = true };
    do {
        const char *word = words_next(w);
        double bound = -1;
        if (!word || scalar_parse(SCALAR_DOUBLE, word, (uint8_t *)&bound) < 0 || !isfinite(bound) ||
            bound < 0)
            return REFUSE(r, "a tolerance must be a number of 0 or more, not '%.40s'",
                          word ? word : "");
        if (words_accept(w, "ulp") || words_accept(w, "ulps"))
            t.ulp = (uint64_t)fmin(ceil(bound), 0x1p53);
        else
            t.absolute = bound;
    } while (words_peek(w));
    *ret = t;
    return 0;
}

static int join_output(const struct reader *r, struct arg *output, struct launch *l)
{
    struct arg *a = launch_arg(l, output->index);
    if (!a) {
        a = launch_put_arg(l, output->index);
        *a = *output;
        a->in.bytes = NULL;
    } else if (a->output != OUTPUT_NONE) {
        return REFUSE(r, "argument %u has a second arg_out", a->index);
    } else if (a->kind != output->kind || memcmp(&a->image, &output->image, sizeof a->image) != 0) {
        return REFUSE(r, "arg_in and arg_out of argument %u are of different kinds", a->index);
    } else if (a->size != output->size) {
        return REFUSE(r, "argument %u has %zu bytes in arg_in, but %zu in arg_out", a->index,
                      a->size, output->size);
    }
    a->output = OUTPUT_EXPECTED;
    a->tolerance = output->tolerance;
    a->out = output->in;
    output->in.bytes = NULL;
    return 0;
}

int read_arg_out(struct reader *r, const char *value, struct launch *l)
{
    AUTO(arg_line_clear) struct arg_line line = { .reader = r, .is_output = true };
    struct arg *a = &line.arg;
    if (read_argument(&line, value) < 0)
        return -EINVAL;
    if (a->kind != ARG_BUFFER && a->kind != ARG_IMAGE)
        return REFUSE(r, "an arg_out must be a buffer or an image, with values");
    if (words_accept(&line.words, "tolerance") && read_tolerance(r, &line.words, &a->tolerance) < 0)
        return -EINVAL;
    if (a->tolerance.ulp > 0 && !scalar_is_float(a->in.type.scalar))
        return REFUSE(r, "integers have no ulp; give a plain tolerance");
    return words_end(&line.words, r) < 0 ? -EINVAL : join_output(r, a, l);
}
