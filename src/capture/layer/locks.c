#include "capture/layer/locks.h"

#include <pthread.h>

static pthread_mutex_t tables = PTHREAD_MUTEX_INITIALIZER;
static pthread_mutex_t turn = PTHREAD_ERRORCHECK_MUTEX_INITIALIZER_NP;

void tables_lock(void)
{
    pthread_mutex_lock(&tables);
}

void tables_unlock(void)
{
    pthread_mutex_unlock(&tables);
}

bool turn_take(void)
{
    return pthread_mutex_lock(&turn) == 0;
}

void turn_give_back(void)
{
    pthread_mutex_unlock(&turn);
}

/* A fork does not wait for the turn, which a hang may hold. */
static void free_in_child(void)
{
    tables_unlock();
    turn = (pthread_mutex_t)PTHREAD_ERRORCHECK_MUTEX_INITIALIZER_NP;
}

__attribute__((constructor)) static void prepare_for_forks(void)
{
    pthread_atfork(tables_lock, tables_unlock, free_in_child);
}
