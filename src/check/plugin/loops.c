/*
 * Clang lays a loop out in one piece, from its head to its last branch back. A loop is proved
 * endless if no path leaves it, or if a turn starts with all memory as it was at an earlier turn:
 * unoptimised code keeps nothing else from one turn to the next.
 */
#include "check/plugin/loops.h"

#include "check/plugin/findings.h"

static struct site *successor(const struct program *program, const struct site *branch, uint32_t i)
{
    return program_find(program,
                        LLVMGetFirstInstruction(LLVMGetSuccessor(branch->result.value, i)));
}

struct site *loops_destination(const struct run *run, const struct site *branch)
{
    LLVMValueRef instruction = branch->result.value;
    const uint64_t value = branch->n_operands ? lane_unsigned(operand_value(branch, 0), 0) : 1;
    if (branch->opcode == LLVMBr)
        return successor(&run->program, branch, value == 0);
    /* A switch's operands come in pairs of value and block; the first block is the default. */
    for (uint32_t i = 1; i < LLVMGetNumSuccessors(instruction); i++)
        if (LLVMConstIntGetZExtValue(LLVMGetOperand(instruction, 2 * i)) == value)
            return successor(&run->program, branch, i);
    return successor(&run->program, branch, 0);
}

static bool is_trapped(const struct program *program, const struct site *last)
{
    if (last->op != OP_BRANCH)
        return false;
    for (uint32_t i = 0; i < LLVMGetNumSuccessors(last->result.value); i++)
        if (!successor(program, last, i)->no_way_out)
            return false;
    return true;
}

/* One pass from the end. Returns whether it found a way out of another block. */
static bool spread_ways_out(struct program *program)
{
    bool changed = false;
    const struct site *last = NULL;
    for (size_t i = program->n_sites; i-- > 0;) {
        struct site *site = &program->sites[i];
        if (site->op == OP_PARAMETER)
            continue;
        if (!last)
            last = site;
        if (site->no_way_out && !is_trapped(program, last)) {
            site->no_way_out = false;
            changed = true;
        }
        if (site->starts_block)
            last = NULL;
    }
    return changed;
}

/* Clang marks the branches back of for, while and do, and not those of goto. */
static void find_heads(struct program *program)
{
    static const char mark[] = "llvm.loop";
    LLVMContextRef context = LLVMGetTypeContext(LLVMTypeOf(program->kernel));
    const uint32_t kind = LLVMGetMDKindIDInContext(context, mark, sizeof mark - 1);
    for (size_t i = 0; i < program->n_sites; i++) {
        const struct site *branch = &program->sites[i];
        if (branch->op != OP_BRANCH || !LLVMGetMetadata(branch->result.value, kind))
            continue;
        for (uint32_t k = 0; k < LLVMGetNumSuccessors(branch->result.value); k++) {
            struct site *head = successor(program, branch, k);
            if (head <= branch)
                head->loop_end = i;
        }
    }
}

void loops_find(struct program *program)
{
    find_heads(program);
    struct site *inner = NULL;
    for (size_t i = 0; i < program->n_sites; i++) {
        struct site *site = &program->sites[i];
        while (inner && inner->loop_end < i)
            inner = inner->loop;
        site->loop = inner;
        if (site->loop_end) {
            site->turns_slot = program->n_slots++;
            inner = site;
        }
        site->no_way_out = site->starts_block;
    }
    while (spread_ways_out(program))
        continue;
}

/* Brent's method: the checkpoint moves on at every power of two, so any cycle is found early. */
static void check_progress(struct run *run, struct site *branch, const struct site *site)
{
    struct checkpoint *seen = &item_frame(run->item)->checkpoint;
    if (seen->site == site && seen->state == run->state && seen->barrier == run->item->barrier) {
        const uint64_t *global = run->range.global;
        if (seen->outside_reads == run->outside_reads || global[0] * global[1] * global[2] == 1)
            find(run, PROBLEM_ENDLESS_LOOP, branch, "the loop repeats with nothing changed");
        else
            find(run, GAVE_UP, branch, "the loop waits for a work-item that need not be running");
    }
    const uint64_t turns = ++seen->turns;
    if ((turns & (turns - 1)) == 0)
        *seen =
            (struct checkpoint){ site, run->item->barrier, run->state, run->outside_reads, turns };
}

void loops_enter_block(struct run *run, struct site *branch, const struct site *site)
{
    const bool back = site <= branch;
    if (site->loop_end) {
        uint32_t *turns = &run->item->slots[site->turns_slot];
        *turns = back ? *turns + 1 : 0;
    }
    if (!back)
        return;
    if (site->no_way_out)
        find(run, PROBLEM_ENDLESS_LOOP, branch, "no path leads out of the loop");
    else if (site->op != OP_PHI)
        check_progress(run, branch, site);
}

uint64_t loops_hash_turns(const struct run *run, const struct site *site, uint64_t hash)
{
    for (const struct site *head = site->loop_end ? site : site->loop; head; head = head->loop)
        hash = hash_add(hash, run->item->slots[head->turns_slot]);
    return hash;
}
