/* Has no tracepoints itself. A thread loads the traced plug-in and ends, and main then uses it. */
#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>

static void (*greet)(int);

static void *load(void *path)
{
    *(void **)&greet = dlsym(dlopen(path, RTLD_NOW), "greet");
    return NULL;
}

int main(int argc, char **argv)
{
    pthread_t loader;
    if (argc != 2 || pthread_create(&loader, NULL, load, argv[1]) != 0)
        return 1;
    pthread_join(loader, NULL);
    greet(1);
    puts("waiting");
    fflush(stdout);
    getchar();
    printf("last thread");
    pthread_exit(NULL);
}
