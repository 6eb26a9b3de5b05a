/* Threads free each other's blocks and mappings, so that addresses pass quickly between them. */
#include <pthread.h>
#include <stdlib.h>
#include <sys/mman.h>

static void *shared_block;
static void *shared_page;

static void *churn(void *unused)
{
    for (int i = 0; i < 50000; i++)
        free(__atomic_exchange_n(&shared_block, realloc(malloc(24), 2000), __ATOMIC_ACQ_REL));
    for (int i = 0; i < 3000; i++) {
        void *page = mmap(NULL, 1 << 16, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        page = __atomic_exchange_n(&shared_page, page, __ATOMIC_ACQ_REL);
        if (page)
            munmap(page, 1 << 16);
    }
    return unused;
}

int main(void)
{
    pthread_t threads[4];
    for (int i = 0; i < 4; i++)
        pthread_create(&threads[i], NULL, churn, NULL);
    for (int i = 0; i < 4; i++)
        pthread_join(threads[i], NULL);
}
