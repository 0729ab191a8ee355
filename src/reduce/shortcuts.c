#include "reduce/shortcuts.h"

#include "reduce/batch.h"
#include "reduce/confirm.h"
#include "reduce/terms.h"

/* For each job. About one candidate in three keeps the failure. */
#define TRUSTED_TRIALS 4
#define POLL_MS 20

bool shortcuts_hide_failure(struct oracle *o, const struct kernel_case *original,
                            struct background *self)
{
    while (o->shortcut_hits == 0 && o->shortcut_misses < TRUSTED_TRIALS * o->ready * o->tries &&
           !self->awake && background_sleep(self, POLL_MS))
        continue;
    AUTO_CANDIDATE *k = o->shortcut_hits > 0 ? NULL : confirm_admit(o, original);
    /* A failure that comes and goes is missed once in twenty. */
    return k &&
           !oracle_fails_in(o, k, (struct job){ .in_clone = o->in_clones }, 2 * o->tries - 1) &&
           o->shortcut_hits == 0 && !stop_requested();
}

bool shortcuts_batch_hides(struct oracle *o, const struct candidate *k)
{
    if (k->rode || terms_of_oracle(o).batch == 1 || !batch_accepts(k, k))
        return false;
    struct candidate view = *k;
    AUTO_CASE *joined = batch_join((struct candidate *[]){ &view, &view }, 2);
    for (size_t i = 0; i < k->c->n_launches; i++)
        case_remove_launch(joined, 0);
    return !oracle_fails_in(o, k, (struct job){ .c = joined }, 1) && !stop_requested();
}
