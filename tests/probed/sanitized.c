/* Does what sanitizers watch closely, without a fault unless its argument names one. */
#include <dlfcn.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static void *volatile block;
static volatile int shared;

static void *work(void *is_racing)
{
    for (int i = 0; i < 200; i++) {
        char *path = strdup("/dev/null");
        close(open(path, O_RDONLY));
        free(path);
    }
    if (is_racing)
        shared++;
    return NULL;
}

__attribute__((noinline)) static void make_block(void)
{
    block = malloc(4321);
}

int main(int argc, char **argv)
{
    const char *fault = argc > 1 ? argv[1] : "";
    pthread_t threads[2];
    for (int i = 0; i < 2; i++)
        pthread_create(&threads[i], NULL, work, strcmp(fault, "race") == 0 ? argv : NULL);
    for (int i = 0; i < 2; i++)
        pthread_join(threads[i], NULL);
    if (!dlopen("libz.so.1", RTLD_NOW | RTLD_GLOBAL))
        puts("no library");
    make_block();
    if (strcmp(fault, "overflow") == 0)
        ((volatile char *)block)[4321] = 1;
    if (fork() == 0)
        _exit(close(open("/dev/zero", O_RDONLY)));
    int status;
    wait(&status);
    puts("ran");
    return status != 0;
}
