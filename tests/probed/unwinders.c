/* Compares the quick unwinder with the plain one and with libgcc's, in every kind of frame. */
#include "unwind/quick_unwind.h"

#include <alloca.h>
#include <dlfcn.h>
#include <execinfo.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#define APART __attribute__((noinline))
#define NO_TAIL_CALL() __asm__ volatile("" : : : "memory")

enum {
    PAGE = 4096,
    COROUTINE_SIZE = 16 * PAGE
};

static const char *volatile place;
static volatile int asks_libgcc = 1;
static uint64_t objects;

static void expect_same(void **ours, int depth, void **theirs, int their_depth, const char *name)
{
    /* Each has its own call in the first frame. */
    if (depth != their_depth ||
        memcmp(ours + 1, theirs + 1, sizeof *ours * (size_t)(depth - 1)) != 0) {
        printf("%s: %d frames differ from the %d of %s\n", place, depth, their_depth, name);
        exit(1);
    }
}

APART static void compare(void)
{
    /* The second round finds the rules in the cache. */
    for (int round = 0; round < 2; round++) {
        void *quick[FRAME_LIMIT], *other[FRAME_LIMIT];
        int depth = unwind_quickly(quick, &objects);
        expect_same(quick, depth, other, unwind_from_here(other, 0), "the plain unwinder");
        if (asks_libgcc)
            expect_same(quick, depth, other, backtrace(other, FRAME_LIMIT), "libgcc");
    }
    printf("%s\n", place);
}

APART static void recurse(int depth, size_t bytes)
{
    void *room = alloca(bytes);
    __asm__ volatile("" : : "r"(room) : "memory");
    depth > 0 ? recurse(depth - 1, bytes) : compare();
    NO_TAIL_CALL();
}

APART static void realign(size_t bytes)
{
    _Alignas(128) char aligned[128];
    __asm__ volatile("" : : "r"(aligned), "r"(alloca(bytes)) : "memory");
    compare();
    NO_TAIL_CALL();
}

static int compare_in_libc(const void *left, const void *right)
{
    compare();
    return left == right;
}

static void on_signal(int number)
{
    recurse(2, (size_t)number);
}

static void *in_thread(void *unused)
{
    recurse(3, 2 * PAGE);
    return unused;
}

static void in_coroutine(void)
{
    recurse(3, PAGE);
    NO_TAIL_CALL();
}

/* Its stack lies between two pages that cannot be read. */
static void run_coroutine(void)
{
    char *pages = mmap(NULL, COROUTINE_SIZE + 2 * PAGE, PROT_NONE, MAP_PRIVATE | MAP_ANON, -1, 0);
    mprotect(pages + PAGE, COROUTINE_SIZE, PROT_READ | PROT_WRITE);
    ucontext_t back, coroutine;
    getcontext(&coroutine);
    coroutine.uc_stack = (stack_t){.ss_sp = pages + PAGE, .ss_size = COROUTINE_SIZE};
    coroutine.uc_link = &back;
    makecontext(&coroutine, in_coroutine, 0);
    swapcontext(&back, &coroutine);
    munmap(pages, COROUTINE_SIZE + 2 * PAGE);
}

#ifdef __x86_64__
/* The code has no description. It calls `compare` with its own frame, or with a false one. */
static void run_generated_code(uintptr_t false_frame)
{
    /* push %rbp; mov %rsp,%rbp; test %rsi,%rsi; cmovne %rsi,%rbp; call *%rdi; pop %rbp; ret */
    static const char code[] = "\x55\x48\x89\xe5\x48\x85\xf6\x48\x0f\x45\xee\xff\xd7\x5d\xc3";
    void *page = mmap(NULL, PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANON, -1, 0);
    memcpy(page, code, sizeof code);
    mprotect(page, PAGE, PROT_READ | PROT_EXEC);
    ((void (*)(void (*)(void), uintptr_t))page)(compare, false_frame);
    munmap(page, PAGE);
}

static void run_below_a_guard_page(void)
{
    char room[2 * PAGE];
    char *guard = room + -(uintptr_t)room % PAGE;
    mprotect(guard, PAGE, PROT_NONE);
    run_generated_code((uintptr_t)guard);
    mprotect(guard, PAGE, PROT_READ | PROT_WRITE);
}
#endif

/* The libraries differ only in the size of a frame, and the unwinder is not told of dlclose. */
static void swap_libraries(char **paths)
{
    void *addresses[2];
    uint64_t identities[2];
    for (int i = 0; i < 2; i++) {
        void *library = dlopen(paths[i], RTLD_NOW);
        addresses[i] = dlsym(library, "call");
        ((void (*)(void (*)(void)))addresses[i])(compare);
        identities[i] = objects;
        dlclose(library);
    }
    if (addresses[0] == addresses[1] && identities[0] != identities[1])
        printf("told apart at one address\n");
}

int main(int count, char **words)
{
    place = "calls", recurse(5, 16);
    place = "large frames", recurse(3, 1 << 20);
    place = "too deep", recurse(300, 16);
    place = "realigned", realign((size_t)count);
    place = "libc", qsort((int[]){1, 2}, 2, sizeof(int), compare_in_libc);
    static char signal_stack[1 << 16];
    sigaction(SIGUSR1, &(struct sigaction){.sa_handler = on_signal, .sa_flags = SA_ONSTACK}, NULL);
    asks_libgcc = 0; /* it gives the interrupted instruction, and we the address after it */
    place = "signal", raise(SIGUSR1);
    sigaltstack(&(stack_t){.ss_sp = signal_stack, .ss_size = sizeof signal_stack}, NULL);
    place = "signal stack", raise(SIGUSR1);
    place = "coroutine", run_coroutine();
#ifdef __x86_64__
    place = "generated code", run_generated_code(0);
    place = "false frame", run_generated_code(1 << 20);
    place = "guard page", run_below_a_guard_page();
#endif
    asks_libgcc = 1;
    pthread_t thread;
    place = "thread", pthread_create(&thread, NULL, in_thread, NULL);
    pthread_join(thread, NULL);
    place = "library", swap_libraries(words + 1);
    return 0;
}
