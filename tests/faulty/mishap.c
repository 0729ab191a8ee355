#include "mishap.h"

#include <assert.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

#define FLOOD_BLOCKS 512
#define FLOOD_BLOCK_BYTES 65536
#define STRAY_DESCRIPTORS 8

static volatile uint64_t counter;

static void exhaust_stack(void)
{
    volatile char frame[1024] = { 0 };
    if (counter++ != UINT64_MAX)
        exhaust_stack();
    counter += frame[0];
}

static void crash(const char *how)
{
    static volatile int *volatile nowhere = (int *)sizeof(int);
    if (str_eq(how, "abort"))
        abort();
    else if (str_eq(how, "kill"))
        raise(SIGKILL);
    else if (str_eq(how, "stack"))
        exhaust_stack();
    else
        *nowhere = 0;
}

static void hang(const char *how)
{
    for (;; counter++)
        if (str_eq(how, "asleep"))
            pause();
}

static void flood(const char *how)
{
    static char block[FLOOD_BLOCK_BYTES];
    memset(block, 'x', sizeof block);
    block[sizeof block - 1] = '\n';
    for (int i = 0; i < FLOOD_BLOCKS || str_eq(how, "forever"); i++) {
        fwrite(block, 1, sizeof block, stdout);
        fwrite(block, 1, sizeof block, stderr);
    }
}

static void scribble(void)
{
    static const char junk[] = "junk on a descriptor that is not the driver's";
    for (int fd = STDERR_FILENO + 1; fd < STRAY_DESCRIPTORS; fd++)
        counter += (uint64_t)write(fd, junk, sizeof junk);
}

static void need(const char *path)
{
    FILE *file = fopen(path, "re");
    if (!file) {
        perror(path);
        abort();
    }
    fclose(file);
}

static void act(const struct rule *rule)
{
    if (str_eq(rule->action, "crash"))
        crash(rule->value);
    else if (str_eq(rule->action, "assert"))
        __assert_fail(rule->value, "lower.c", 100 + (unsigned)rule->site, "lower");
    else if (str_eq(rule->action, "hang"))
        hang(rule->value);
    else if (str_eq(rule->action, "exit"))
        exit((int)strtol(rule->value, NULL, 10));
    else if (str_eq(rule->action, "flood"))
        flood(rule->value);
    else if (str_eq(rule->action, "say"))
        fprintf(stderr, "%s\n", rule->value);
    else if (str_eq(rule->action, "slow"))
        usleep((useconds_t)strtoul(rule->value, NULL, 10) * 1000);
    else if (str_eq(rule->action, "scribble"))
        scribble();
    else if (str_eq(rule->action, "needs"))
        need(rule->value);
}

/* Exported, and with work after the call, so that each shows in a backtrace under its own name. */
#define SITE(n)                                                                     \
    __attribute__((visibility("default"), noinline)) void *faulty_site_##n(void *); \
    void *faulty_site_##n(void *rule)                                               \
    {                                                                               \
        act(rule);                                                                  \
        counter += (n) + 1;                                                         \
        return NULL;                                                                \
    }

SITE(0)
SITE(1)
SITE(2)

void mishap(const struct rule *rule)
{
    static void *(*const sites[])(void *) = { faulty_site_0, faulty_site_1, faulty_site_2 };
    void *(*const site)(void *) = sites[rule->site % ARRAY_SIZE(sites)];
    if (!rule->on_thread) {
        site((void *)rule);
        return;
    }
    /* As Mesa starts its threads. */
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    pthread_t thread;
    if (pthread_create(&thread, NULL, site, (void *)rule) == 0)
        pthread_join(thread, NULL);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
}
