#include "check/engine/decode/flow.h"

static void list(struct decoder *d)
{
    for (LLVMBasicBlockRef b = LLVMGetFirstBasicBlock(d->ref); b; b = LLVMGetNextBasicBlock(b)) {
        const uint32_t number = (uint32_t)d->n_blocks;
        struct block block = { .ref = b, .first = (uint32_t)d->n_instructions, .join = NO_BLOCK };
        value_of(d, b)->index = number;
        for (LLVMValueRef i = LLVMGetFirstInstruction(b); i; i = LLVMGetNextInstruction(i)) {
            struct value *v = value_of(d, i);
            v->index = v->last_use = (uint32_t)d->n_instructions;
            v->block = number;
            *PUSH(d->instructions, d->n_instructions) = v;
        }
        block.end = (uint32_t)d->n_instructions;
        *PUSH(d->blocks, d->n_blocks) = block;
    }
    for (struct block *b = d->blocks; b < d->blocks + d->n_blocks; b++) {
        LLVMValueRef last = LLVMGetBasicBlockTerminator(b->ref);
        b->n_successors = LLVMGetNumSuccessors(last);
        b->successors = xcalloc(b->n_successors + 1, sizeof *b->successors);
        for (uint32_t i = 0; i < b->n_successors; i++) {
            b->successors[i] = value_of(d, LLVMGetSuccessor(last, i))->index;
            d->blocks[b->successors[i]].n_predecessors++;
        }
    }
}

/* The graph backwards, with one more node that all returns lead to. */
struct reverse {
    uint32_t *starts, *edges;
    uint32_t *order, *rank; /* after all that it leads to, in a search from that node; from 1 */
    uint32_t count;
};

static bool returns(const struct block *b)
{
    return LLVMIsAReturnInst(LLVMGetBasicBlockTerminator(b->ref)) != NULL;
}

static void reverse_edges(const struct decoder *d, struct reverse *r)
{
    const uint32_t exit = (uint32_t)d->n_blocks;
    r->starts = xcalloc(exit + 3, sizeof *r->starts);
    for (uint32_t i = 0; i < exit; i++) {
        r->starts[i + 2] += r->starts[i + 1] + d->blocks[i].n_predecessors;
    }
    r->edges = xcalloc(r->starts[exit + 1] + exit + 1, sizeof *r->edges);
    for (uint32_t i = 0; i < exit; i++) {
        for (uint32_t k = 0; k < d->blocks[i].n_successors; k++)
            r->edges[r->starts[d->blocks[i].successors[k] + 1]++] = i;
        if (returns(&d->blocks[i]))
            r->edges[r->starts[exit + 1]++] = i;
    }
}

static void rank_blocks(const struct decoder *d, struct reverse *r)
{
    const uint32_t exit = (uint32_t)d->n_blocks;
    AUTO_FREE uint32_t *stack = xcalloc(exit + 1, sizeof *stack);
    AUTO_FREE uint32_t *next = xmemdup(r->starts, (exit + 1) * sizeof *next);
    r->order = xcalloc(exit + 2, sizeof *r->order);
    r->rank = xcalloc(exit + 1, sizeof *r->rank);
    size_t depth = 0;
    for (stack[depth++] = exit; depth > 0;) {
        const uint32_t node = stack[depth - 1];
        if (next[node] == r->starts[node + 1]) {
            r->order[r->rank[node] = ++r->count] = node;
            depth--;
            continue;
        }
        const uint32_t before = r->edges[next[node]++];
        if (!d->blocks[before].has_way_out) {
            d->blocks[before].has_way_out = true;
            stack[depth++] = before;
        }
    }
}

/* Post-dominators, by the method of Cooper, Harvey and Kennedy. */
static void find_joins(struct decoder *d)
{
    struct reverse r = { 0 };
    reverse_edges(d, &r);
    rank_blocks(d, &r);
    AUTO_FREE uint32_t *above = xcalloc(r.count + 1, sizeof *above); /* by rank */
    above[r.count] = r.count;
    for (bool changed = true; changed;) {
        changed = false;
        for (uint32_t rank = r.count - 1; rank > 0; rank--) {
            const struct block *b = &d->blocks[r.order[rank]];
            uint32_t common = returns(b) ? r.count : 0;
            for (uint32_t i = 0; i < b->n_successors; i++) {
                uint32_t other = r.rank[b->successors[i]];
                if (!other || !above[other])
                    continue;
                while (common && other != common)
                    other < common ? (other = above[other]) : (common = above[common]);
                common = other;
            }
            changed |= above[rank] != common;
            above[rank] = common;
        }
    }
    for (uint32_t rank = 1; rank < r.count; rank++) {
        struct block *b = &d->blocks[r.order[rank]];
        if (b->n_successors > 1 && above[rank] != r.count)
            d->blocks[b->join = r.order[above[rank]]].is_join = true;
    }
    free(r.starts);
    free(r.edges);
    free(r.order);
    free(r.rank);
}

void flow_find(struct decoder *d)
{
    list(d);
    find_joins(d);
}

/* Clang lays a loop out in one piece, and marks the branches back of for, while and do. */
void flow_count_turns(struct decoder *d, bool (*meets)(struct decoder *d, LLVMValueRef instruction))
{
    static const char mark[] = "llvm.loop";
    const uint32_t kind =
        LLVMGetMDKindIDInContext(LLVMGetModuleContext(d->module), mark, sizeof mark - 1);
    AUTO_FREE uint32_t *ends = xcalloc(d->n_blocks, sizeof *ends);
    AUTO_FREE uint32_t *meetings = xcalloc(d->n_blocks + 1, sizeof *meetings); /* before each */
    for (uint32_t i = 0; i < d->n_blocks; i++) {
        const struct block *b = &d->blocks[i];
        meetings[i + 1] = meetings[i];
        for (uint32_t k = b->first; k < b->end; k++)
            meetings[i + 1] += meets(d, d->instructions[k]->ref);
        for (uint32_t k = 0; k < b->n_successors; k++)
            if (b->successors[k] <= i && LLVMGetMetadata(LLVMGetBasicBlockTerminator(b->ref), kind))
                ends[b->successors[k]] = i + 1;
    }
    struct program *p = d->program;
    AUTO_FREE uint32_t *open = xcalloc(d->n_blocks, sizeof *open);
    for (uint32_t i = 0, depth = 0; i < d->n_blocks; i++) {
        while (depth > 0 && ends[open[depth - 1]] <= i)
            depth--;
        struct block *b = &d->blocks[i];
        b->loop = depth > 0 ? d->blocks[open[depth - 1]].loop : 0;
        if (!ends[i] || meetings[ends[i]] == meetings[i])
            continue;
        *PUSH(p->loops, p->n_loops) =
            (struct loop){ slot_lasting(d, 1, (struct slot_type){ 0 }), b->loop };
        b->loop = (uint32_t)p->n_loops;
        b->heads_loop = true;
        open[depth++] = i;
    }
}

void flow_clear(struct decoder *d)
{
    for (size_t i = 0; i < d->n_blocks; i++)
        free(d->blocks[i].successors);
    free(MOVE(d->blocks));
    free(MOVE(d->instructions));
    d->n_blocks = d->n_instructions = 0;
}
