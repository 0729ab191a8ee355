/* Which clients are cut off, on real sockets. */
#include <setjmp.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/socket.h>
#include <unistd.h>

#include <cmocka.h>

#include "http/clients.h"

enum { COUNT = CLIENTS_MAX + 1, MIB = 1 << 20 };

static int ends[COUNT][2];

static int connect_all(void **state)
{
    (void)state;
    for (size_t i = 0; i < COUNT; i++)
        if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK, 0, ends[i]) < 0)
            return -1;
    return 0;
}

static int close_all(void **state)
{
    (void)state;
    for (size_t i = 0; i < COUNT; i++) {
        close(ends[i][0]);
        close(ends[i][1]);
    }
    return 0;
}

static void assert_only_cut_off(size_t which)
{
    char byte;
    for (size_t i = 0; i < COUNT; i++)
        assert_int_equal(read(ends[i][1], &byte, 1) == 0, i == which);
}

static void one_too_many_cuts_off_the_one_that_has_lingered_longest(void **state)
{
    (void)state;
    struct clients clients = { 0 };
    for (size_t i = 0; i < CLIENTS_MAX; i++)
        clients_add(&clients, ends[i][0]);
    clients_set_unsent(&clients, ends[0][0], 100);
    clients_add(&clients, ends[CLIENTS_MAX][0]);
    assert_only_cut_off(1);

    /* A request of its own may have been read already, and must not bring it back. */
    clients_set_unsent(&clients, ends[1][0], 100);
    clients_remove(&clients, ends[1][0]);
    assert_int_equal(clients.count, CLIENTS_MAX);
}

static void replies_that_pile_up_cut_off_the_oldest_reader(void **state)
{
    (void)state;
    struct clients clients = { 0 };
    for (size_t i = 0; i < 5; i++)
        clients_add(&clients, ends[i][0]);
    clients_set_unsent(&clients, ends[1][0], 40 * MIB);
    clients_set_unsent(&clients, ends[1][0], 0);
    for (size_t i = 2; i < 5; i++)
        clients_set_unsent(&clients, ends[i][0], 6 * MIB);
    assert_only_cut_off(2);
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, connect_all, close_all)

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(one_too_many_cuts_off_the_one_that_has_lingered_longest),
        TEST(replies_that_pile_up_cut_off_the_oldest_reader),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
