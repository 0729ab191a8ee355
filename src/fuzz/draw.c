#include "fuzz/draw.h"

#include "store/fuzzing.h"

void draw_clear(struct draw *d)
{
    for (size_t i = 0; i < d->n_on; i++)
        execution_free(d->on[i].first_run);
    free(d->on);
    free(d->equivalence);
    check_free(d->check);
    source_case_clear(&d->drawn);
    *d = (struct draw){ 0 };
}

bool draw_has_no_seed(const struct draw *d)
{
    return d->drawn.parent || !d->is_as_drawn;
}

int draw_store(struct draw *d, struct store *store, struct error *error)
{
    struct source_case *drawn = &d->drawn;
    if (drawn->record.id)
        return 0;
    return d->is_as_drawn && sources[d->source]->store
               ? sources[d->source]->store(store, drawn, error)
               : fuzzing_record_made(store, drawn->c, drawn->private, &drawn->record, error);
}

void draw_replace(struct draw *d, struct kernel_case *c, struct check *check)
{
    case_free(d->drawn.c);
    check_free(d->check);
    d->drawn.c = c;
    d->check = check;
    d->drawn.record = (struct case_record){ 0 };
    d->is_as_drawn = false;
}
