#include "check/engine/shadow.h"

#include "base/mem.h"
#include "check/engine/format.h"

#define TAG_SIZE_SHIFT 4

static uint32_t tag_size(uint32_t tag)
{
    return 1u << ((tag & TAG_SIZE) >> TAG_SIZE_SHIFT);
}

/* These mean nothing byte by byte. */
static bool is_range(uint32_t tag)
{
    return (tag & TAG_KNOWLEDGE) >= PRODUCT && (tag & TAG_KNOWLEDGE) <= ANY_NAN;
}

static bool has_one_tag(const struct object *o, uint64_t at, uint32_t size)
{
    const uint32_t *tag = &o->tags[at >> o->shift], *last = &o->tags[(at + size - 1) >> o->shift];
    while (tag < last && *tag == *last)
        tag++;
    return tag == last;
}

static void get_whole(const struct object *o, uint64_t at, uint32_t size, uint32_t tag,
                      struct lane *ret)
{
    const struct storage *s = o->storage;
    const enum knowledge k = tag & TAG_KNOWLEDGE;
    ret->tag = tag & ~TAG_SIZE;
    ret->extra = 0;
    if (k == PRODUCT || k == REAL) {
        ret->real = (struct span){ format_decode(8 * size, bytes_get(s->lo + at, size)),
                                   format_decode(8 * size, bytes_get(s->hi + at, size)) };
        ret->extra = s->sums ? s->sums[at >> o->shift] : 0;
    } else if (k == INTEGER) {
        ret->integer.lo = bytes_get(s->lo + at, size);
        ret->integer.hi = bytes_get(s->hi + at, size);
    } else {
        ret->known = k == FREE || k == BLANK ? 0 : bytes_get(s->lo + at, size);
    }
}

/* Which bits of one byte are known. */
static uint8_t known_of_byte(const struct object *o, uint64_t at, uint32_t tag)
{
    const enum knowledge k = tag & TAG_KNOWLEDGE;
    if (k == EXACT || k == PARTLY || k == UNSET)
        return k == EXACT ? 0xff : o->storage->lo[at];
    const uint32_t size = tag_size(tag);
    const uint64_t start = at & ~(uint64_t)(size - 1);
    if (k == PRODUCT)
        return 0xff;
    if (!is_range(tag) || !has_one_tag(o, start, size))
        return 0;
    struct lane whole = { .bits = bytes_get(o->data + start, size) };
    get_whole(o, start, size, tag, &whole);
    return (uint8_t)(lane_known(&whole, 8 * size) >> 8 * (at - start));
}

static void get_bytewise(const struct object *o, uint64_t at, uint32_t size, struct lane *ret)
{
    uint64_t known = 0;
    uint32_t worst = EXACT, addresses = 0;
    for (uint32_t i = 0; i < size; i++) {
        const uint32_t tag = o->tags[(at + i) >> o->shift];
        const enum knowledge k = tag & TAG_KNOWLEDGE;
        const uint8_t sure = known_of_byte(o, at + i, tag);
        known |= (uint64_t)sure << 8 * i;
        addresses += k >= ADDRESS && k <= STRAY;
        if (sure != 0xff && k > (worst & TAG_KNOWLEDGE))
            worst = tag;
    }
    const enum knowledge k = worst & TAG_KNOWLEDGE;
    const uint32_t cause = k == POINTER || k == STRAY ? 0 : worst >> TAG_CAUSE_SHIFT;
    *ret = lane_partly(ret->bits, 8 * size, known, cause);
    if (addresses == size) {
        ret->tag = tag_make(ADDRESS, cause);
        ret->known = bytes_get(o->storage->lo + at, size);
    } else if (k >= UNSET) {
        ret->tag = tag_make(UNSET, cause);
    }
}

void shadow_get_slowly(const struct object *o, uint64_t at, uint32_t size, struct lane *ret)
{
    const uint32_t tag = o->tags[at >> o->shift];
    const enum knowledge k = tag & TAG_KNOWLEDGE;
    const bool whole = tag_size(tag) == size && !(at & (size - 1));
    if (has_one_tag(o, at, size) && (k == EXACT || k == FREE || k == BLANK || whole))
        get_whole(o, at, size, tag, ret);
    else
        get_bytewise(o, at, size, ret);
}

void shadow_fill(const struct object *o, uint64_t at, uint64_t size, uint32_t tag)
{
    uint32_t *t = &o->tags[at >> o->shift];
    for (const uint32_t *end = t + ((size + (1u << o->shift) - 1) >> o->shift); t < end; t++)
        if (*t != tag)
            *t = tag;
}

void shadow_put_slowly(const struct object *o, uint64_t at, uint32_t size, const struct lane *l)
{
    const struct storage *s = o->storage;
    const uint32_t width = 8 * size;
    const enum knowledge k = lane_knowledge(l);
    if (is_range(l->tag) && (at & (size - 1) || (k != INTEGER && size == 1))) {
        const struct lane bytewise =
            lane_partly(l->bits, width, lane_known(l, width), lane_cause(l));
        shadow_put_slowly(o, at, size, &bytewise);
        return;
    }
    if (k == PRODUCT || k == REAL) {
        bytes_put(s->lo + at, size,
                  format_encode(width, format_round(width, l->real.lo, ROUND_DOWN)));
        bytes_put(s->hi + at, size,
                  format_encode(width, format_round(width, l->real.hi, ROUND_UP)));
        if (s->sums)
            s->sums[at >> o->shift] = l->extra;
    } else if (k == INTEGER) {
        bytes_put(s->lo + at, size, l->integer.lo);
        bytes_put(s->hi + at, size, l->integer.hi);
    } else if (k != EXACT && k != ANY_NAN && k != FREE && k != BLANK) {
        bytes_put(s->lo + at, size, l->known);
    }
    const bool sized = k != EXACT && k != FREE && k != BLANK;
    shadow_fill(o, at, size,
                l->tag | (sized ? (uint32_t)__builtin_ctz(size) << TAG_SIZE_SHIFT : 0));
}

bool shadow_loosen(const struct object *o, uint64_t at, uint64_t size, uint32_t cause)
{
    bool changed = false;
    for (uint64_t g = at >> o->shift; size > 0 && g <= (at + size - 1) >> o->shift; g++) {
        const uint32_t tag = o->tags[g];
        const enum knowledge k = tag & TAG_KNOWLEDGE;
        if (k == FREE || (k == VAGUE && tag & TAG_ANYWHERE))
            continue;
        o->tags[g] = k >= POINTER && k <= VAGUE
                         ? tag_make(VAGUE, cause) | TAG_ANYWHERE | (tag & TAG_SIZE)
                         : tag_make(FREE, cause);
        changed = true;
    }
    return changed;
}

uint32_t shadow_extent(const struct object *o, uint64_t at, uint64_t limit)
{
    const uint32_t granule = 1u << o->shift;
    const uint32_t size = MAX(o->tags ? tag_size(o->tags[at >> o->shift]) : 4, granule);
    for (uint32_t n = size; n > 1; n /= 2)
        if (n <= limit && !(at & (n - 1)))
            return n;
    return 1;
}

struct storage *storage_new(uint64_t size, uint32_t shift, bool is_shared, bool has_sums)
{
    const uint64_t room = (size + 15) / 8 * 8, granules = room >> shift;
    const uint64_t cells = is_shared ? N_CELLS : 1;
    /* In one piece, so that a large one is mapped and costs only the pages that are touched. */
    struct storage *s =
        xcalloc(1, sizeof *s + 3 * room + granules * (8 * cells + 4 + 4 * has_sums + is_shared));
    uint8_t *next = (uint8_t *)(s + 1);
    s->size = size;
    s->data = next;
    s->lo = next += room;
    s->hi = next += room;
    next += room;
    for (uint64_t i = 0; i < cells; i++, next += 8 * granules)
        s->cells[i] = (uint64_t *)next;
    s->tags = (uint32_t *)next;
    s->sums = has_sums ? s->tags + granules : NULL;
    s->atomics = next + 4 * granules * (1 + has_sums);
    return s;
}

void storage_free(struct storage *s)
{
    if (s)
        free(s->views);
    free(s);
}
