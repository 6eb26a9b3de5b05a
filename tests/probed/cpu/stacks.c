/* Stacks with no room for a sample, and frames that lead nowhere. */
#include "cases.h"

#include <dlfcn.h>
#include <ucontext.h>
#ifdef __GLIBC__
#include <execinfo.h>
#endif

static stack_t signal_stack;

static void work_fully(void)
{
    work(WORK_MS);
}

/* musl has no makecontext. */
void tiny_coroutine(void)
{
#ifndef __GLIBC__
    work_fully();
#else
    ucontext_t caller;
    ucontext_t task;
    getcontext(&task);
    task.uc_stack = (stack_t){.ss_sp = guarded_stack(1024), .ss_size = 1024};
    task.uc_link = &caller;
    makecontext(&task, work_fully, 0);
    CHECK(swapcontext(&caller, &task) == 0);
#endif
}

static void set_signal_stack(size_t size)
{
    signal_stack = (stack_t){.ss_sp = guarded_stack(size), .ss_size = size};
    CHECK(sigaltstack(&signal_stack, NULL) == 0);
}

static void expect_signal_stack(stack_t expected)
{
    stack_t found;
    CHECK(sigaltstack(NULL, &found) == 0);
    CHECK(found.ss_sp == expected.ss_sp && found.ss_size == expected.ss_size);
    CHECK(found.ss_flags == expected.ss_flags);
}

void changing_signal_stacks(void)
{
    const stack_t none = {.ss_flags = SS_DISABLE};
    expect_signal_stack(none);
    size_t smallest = 2048;
    while (sigaltstack(&(stack_t){.ss_sp = guarded_stack(smallest), .ss_size = smallest}, NULL) !=
           0)
        smallest += 1024;
    for (size_t size = smallest; size <= 4 * smallest; size *= 2) {
        set_signal_stack(size);
        tiny_coroutine();
        expect_signal_stack(signal_stack);
    }
    CHECK(sigaltstack(&none, NULL) == 0);
    tiny_coroutine();
    expect_signal_stack(none);
}

static void fill_signal_stack(int number)
{
    size_t room = (size_t)((char *)&number - (char *)signal_stack.ss_sp);
    CHECK(room < signal_stack.ss_size);
    volatile char filling[room - 1024];
    filling[0] = 1;
    work(WORK_MS);
    CHECK(filling[0]);
}

void full_signal_stack(void)
{
    handle(SIGUSR1, fill_signal_stack, SA_ONSTACK);
    set_signal_stack(16384);
    handle(SIGUSR2, fill_signal_stack, SA_ONSTACK | (int)SA_RESETHAND);
    struct sigaction found;
    CHECK(sigaction(SIGUSR1, NULL, &found) == 0 && *(unsigned long *)&found.sa_mask == 0);
    CHECK(raise(SIGUSR1) == 0 && raise(SIGUSR2) == 0);
    CHECK(sigaction(SIGUSR2, NULL, &found) == 0 && *(unsigned long *)&found.sa_mask == 0);
    CHECK(found.sa_handler == SIG_DFL);
}

static void work_in_handler(int number)
{
    volatile char large[200000];
    large[0] = (char)number;
    work(WORK_MS);
    CHECK(large[0] == number);
}

void busy_handlers(void)
{
    handle(SIGUSR1, work_in_handler, SA_ONSTACK);
    CHECK(raise(SIGUSR1) == 0);
    set_signal_stack(1 << 18);
    CHECK(raise(SIGUSR1) == 0);
}

void busy_loader(void)
{
    for (int64_t start = thread_time_us(); thread_time_us() < start + 2000 * WORK_MS;) {
        void *library = dlopen("libm.so.6", RTLD_NOW);
        CHECK(library && dlclose(library) == 0);
#ifdef __GLIBC__
        void *frames[16];
        free(backtrace_symbols(frames, backtrace(frames, 16)));
#endif
    }
    count_as_work(thread_time_us());
}

#ifdef __x86_64__
/* Generated code, whose stack and frame pointers are just below, inside and outside a hole. */
void bad_frames(void)
{
    static const unsigned char code[] = {
        0x55,             /* push %rbp */
        0x48, 0x89, 0xfd, /* mov %rdi, %rbp */
        0x48, 0x87, 0xfc, /* xchg %rdi, %rsp */
        0x48, 0xff, 0xce, /* 1: dec %rsi */
        0x75, 0xfb,       /* jnz 1b */
        0x48, 0x89, 0xfc, /* mov %rdi, %rsp */
        0x5d, 0xc3,       /* pop %rbp; ret */
    };
    char *page = guarded_stack(4096);
    memcpy(page, code, sizeof code);
    CHECK(mprotect(page, 4096, PROT_READ | PROT_EXEC) == 0);
    void (*spin)(const char *, long);
    memcpy(&spin, &page, sizeof spin);
    const char *pointers[] = {NULL, page - 4096, page - 8, page, (char *)-8};
    for (size_t i = 0; thread_time_us() < 2000 * WORK_MS; i++)
        spin(pointers[i % 5], 5000000);
    count_as_work(thread_time_us());
}
#endif
