#include "reduce/shortcuts.h"

#include "reduce/confirm.h"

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
