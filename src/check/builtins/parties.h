/* What the builtins of work-groups and sub-groups share. */
#pragma once

#include "check/engine/call.h"

static inline const struct lane *party_arg(const struct party *p, uint32_t item, size_t argument)
{
    return slot(p->items[item], p->call->args[argument].slot);
}

static inline struct lane *party_result(const struct party *p, uint32_t item)
{
    return slot(p->items[item], p->call->result.slot);
}

/* The work-item's number in the sub-group or work-group of the party. */
uint32_t party_id(const struct party *p, uint32_t item);
/* The one that has this number; `count` if it has not come. */
uint32_t party_find(const struct party *p, uint64_t id);
/* A cause if it is open which work-items share a sub-group; else 0. */
uint32_t sub_groups_are_open(const struct op *op, const struct item *item);
/* Frees the results that a driver may have otherwise, through whom it brings together. */
bool party_finish(const struct party *p);
