/*
 * Usage: musl_stacks FUNCTION
 * Calls that function of its own, which comes to print_stacks by way of the C library. That prints
 * the stack from each unwinder, with a dash for a function of the library that has no name.
 */
#include "unwind/quick_unwind.h"

#include <assert.h>
#include <dlfcn.h>
#include <pthread.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static bool watches_malloc;

static void print_frames(void *const *frames, int depth)
{
    for (int i = 0; i < depth; i++) {
        Dl_info info;
        if (!dladdr((char *)frames[i] - 1, &info))
            printf("NOWHERE ");
        else if (strstr(info.dli_fname, "musl_stacks"))
            printf("%s ", info.dli_sname ? info.dli_sname : "UNNAMED");
        else
            printf("libc:%s ", info.dli_sname ? info.dli_sname : "-");
    }
    printf("\n");
}

void print_stacks(void)
{
    watches_malloc = false;
    void *frames[FRAME_LIMIT];
    uint64_t objects;
    print_frames(frames, unwind_from_here(frames, 0));
    print_frames(frames, unwind_quickly(frames, &objects));
    /* Now the rules are cached. */
    print_frames(frames, unwind_quickly(frames, &objects));
    fflush(stdout);
    _exit(0);
}

void *malloc(size_t size)
{
    if (watches_malloc)
        print_stacks();
    return ((void *(*)(size_t))dlsym(RTLD_NEXT, "malloc"))(size);
}

void handler(int number)
{
    (void)number;
    print_stacks();
}

int callback(const void *one, const void *other)
{
    (void)one;
    (void)other;
    print_stacks();
    return 0;
}

void bad_string(void)
{
    printf("%zu", strlen((const char *)8));
}

void bad_format(void)
{
    char text[20];
    snprintf(text, sizeof text, "%s", (const char *)8);
}

void bad_copy(void)
{
    memcpy((void *)8, "text", 4);
}

void double_free(void)
{
    void *volatile block = malloc(40);
    free(block);
    free(block);
}

void aborts(void)
{
    abort();
}

void fails_assertion(void)
{
    assert(watches_malloc);
}

void smashes_stack(void)
{
    ((void (*)(void))dlsym(RTLD_DEFAULT, "__stack_chk_fail"))();
}

void exits(void)
{
    atexit(print_stacks);
    exit(1);
}

void duplicates(void)
{
    watches_malloc = true;
    free(strdup("text"));
}

void opens(void)
{
    watches_malloc = true;
    fclose(fopen("/dev/null", "r"));
}

void sorts(void)
{
    int numbers[9] = {0};
    qsort(numbers, 9, sizeof *numbers, callback);
}

void runs_once(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, print_stacks);
}

void waits(void)
{
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGUSR1);
    sigprocmask(SIG_BLOCK, &signals, NULL);
    raise(SIGUSR1);
    sigemptyset(&signals);
    sigsuspend(&signals);
}

void clean_up(void *argument)
{
    (void)argument;
    print_stacks();
}

void *thread(void *argument)
{
    (void)argument;
    pthread_cleanup_push(clean_up, NULL);
    pthread_exit(NULL);
    pthread_cleanup_pop(false);
}

void ends_thread(void)
{
    pthread_t id;
    pthread_create(&id, NULL, thread, NULL);
    pthread_join(id, NULL);
}

int main(int count, char **arguments)
{
    (void)count;
    signal(SIGSEGV, handler);
    signal(SIGABRT, handler);
    signal(SIGUSR1, handler);
    ((void (*)(void))dlsym(RTLD_DEFAULT, arguments[1]))();
    return 1;
}
