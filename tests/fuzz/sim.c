/* The input is a .sim file for a fixed kernel: the first three parameters of fuzz_kernel. */
#include "case/formats/sim.h"

#include "case_fuzz.h"
#include "support.h"

int fuzz_read(struct reader *r, const char *text, struct kernel_case *c)
{
    struct node nodes[4];
    memcpy(nodes, fuzz_kernel(), sizeof nodes);
    nodes[0].child = &nodes[1];
    for (size_t i = 1; i < ARRAY_SIZE(nodes); i++)
        nodes[i].next = i + 1 < ARRAY_SIZE(nodes) ? &nodes[i + 1] : NULL;
    struct launch *l = PUSH(c->launches, c->n_launches);
    const int status = sim_read_launch(r, text, nodes, l);
    /* Loading has checked the name by then. */
    free(l->kernel);
    l->kernel = xstrdup("k");
    return status;
}
