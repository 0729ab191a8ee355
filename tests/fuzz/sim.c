/* The input is a .sim file, an at sign, and the kernel's source. */
#include "case/formats/sim.h"

#include "case_fuzz.h"

int fuzz_read(struct reader *r, const char *text, struct kernel_case *c)
{
    const char *mark = strchrnul(text, '@');
    AUTO_FREE char *sim = xmemdup(text, (size_t)(mark - text));
    case_set_source(c, xstrdup(mark + (*mark == '@')));
    return sim_read_launch(r, sim, c);
}
