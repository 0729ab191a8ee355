#include "driver/worker/headroom.h"

#include <sys/mman.h>
#include <unistd.h>

#include "base/file.h"
#include "driver/wire.h"

/* More than a compiler asks for at once. It is never touched, so it costs nothing. */
#define HEADROOM_BYTES (256u << 20)

void headroom_check(void)
{
    static const char line[] = "\n" WIRE_NO_HEADROOM "\n";
    void *room = mmap(NULL, HEADROOM_BYTES, PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (room == MAP_FAILED)
        (void)fd_write(STDERR_FILENO, line, sizeof line - 1);
    else
        munmap(room, HEADROOM_BYTES);
}
