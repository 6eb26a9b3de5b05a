/* Planted faults. Usage: faults FAULT [HANDLER [thread|blocking-thread|child]] */
#include <assert.h>
#include <fcntl.h>
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#define STEP __attribute__((noinline)) static
/* After a call, so that it does not become a jump. */
#define STAY() __asm__ volatile("" ::: "memory")
#define IS(word, text) (strcmp(word, text) == 0)

static int *volatile null;
static volatile int zero;
static void *volatile kept;
static const char *volatile long_text = "a text that is much longer than the room that it gets";
static const char *handling = "none";
static sigjmp_buf recovery;

STEP void write_null(void)
{
    null[2] = 1;
}

STEP void read_in_libc(void)
{
    zero = (int)strlen((const char *)null);
}

STEP void call_null(void)
{
    ((void (*)(void))kept)();
    STAY();
}

STEP void call_data(void)
{
    kept = malloc(16);
    ((void (*)(void))kept)();
    STAY();
}

STEP void use_garbage(void)
{
    kept = (void *)0xdeadbeefdeadbeef;
    zero = *(int *)kept;
}

STEP void write_constant(void)
{
    *(volatile char *)long_text = 0;
}

STEP void read_past_file(void)
{
    zero = *(int *)mmap(NULL, 4096, PROT_READ, MAP_SHARED, fileno(tmpfile()), 0);
}

STEP void divide(void)
{
    zero = getpid() / zero;
}

STEP void trap(void)
{
    __builtin_trap();
}

STEP void descend(void);

STEP void visit(void)
{
    volatile char room[200];
    room[0] = 0;
    if (!zero)
        descend();
    zero = room[0];
}

STEP void descend(void)
{
    visit();
    STAY();
}

STEP void overflow(void)
{
    descend();
    STAY();
}

STEP void use_huge_frame(void)
{
    volatile char room[64 << 20];
    room[zero] = 1;
    zero = room[1];
}

STEP void give_up(void)
{
    abort();
}

STEP void check(void)
{
    assert(zero == 42);
}

STEP void free_twice(void)
{
    kept = malloc(24);
    free(kept);
    free(kept);
    STAY();
}

STEP void spoil_heap(void)
{
    kept = malloc(100000);
    memset(kept, 0xff, 100064 + (size_t)zero);
    kept = malloc(100000);
}

STEP void smash_stack(void)
{
    char room[8];
    kept = room;
    for (int i = 0; i < 24; i++)
        ((volatile char *)kept)[i] = 'x';
}

STEP void overrun_checked(void)
{
    static char room[8];
#ifdef __GLIBC__
    kept = __builtin___strcpy_chk(room, long_text, sizeof room);
#endif
}

STEP void raise_segv(void)
{
    raise(SIGSEGV);
    STAY();
}

STEP void await_signal(void)
{
    puts("waiting");
    fflush(stdout);
    for (;;)
        pause();
}

static void *race(void *barrier)
{
    pthread_barrier_wait(barrier);
    write_null();
    STAY();
    return NULL;
}

STEP void crash_together(void)
{
    pthread_barrier_t barrier;
    pthread_t threads[4];
    pthread_barrier_init(&barrier, NULL, 4);
    for (int i = 0; i < 4; i++)
        pthread_create(&threads[i], NULL, race, &barrier);
    pthread_join(threads[0], NULL);
}

STEP void recover_often(void)
{
    for (volatile int i = 0; i < 20000; i++) {
        if (!sigsetjmp(recovery, 1))
            write_null();
    }
}

STEP void recover_and_abort(void)
{
    recover_often();
    give_up();
}

STEP void recover_and_be_killed(void)
{
    recover_often();
    raise(SIGTERM);
}

STEP void touch_pages(void)
{
    kept = mmap(NULL, 4096, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    for (int i = 0; i < 20000; i++) {
        ++*(volatile int *)kept;
        mprotect(kept, 4096, PROT_NONE);
    }
}

static void on_signal(int number)
{
    if (IS(handling, "jump"))
        siglongjmp(recovery, 1);
    if (IS(handling, "unprotect")) {
        mprotect(kept, 4096, PROT_READ | PROT_WRITE);
        return;
    }
    (void)!write(STDOUT_FILENO, "handled\n", 8);
    if (IS(handling, "raise") || IS(handling, "kill") || IS(handling, "default"))
        signal(number, SIG_DFL);
    if (IS(handling, "raise") || IS(handling, "once"))
        raise(number);
    else if (IS(handling, "kill"))
        kill(getpid(), number);
    else if (IS(handling, "abort"))
        abort();
    else if (IS(handling, "exit"))
        exit(7);
    else if (IS(handling, "_exit") || IS(handling, "onstack") || IS(handling, "own-stack"))
        _exit(7);
    else if (IS(handling, "bare-exit"))
        syscall(SYS_exit_group, 7);
    STAY();
}

static void install_handlers(void)
{
    static char own_stack[16384];
    struct sigaction action = {.sa_handler = IS(handling, "ignore") ? SIG_IGN : on_signal};
    if (IS(handling, "once"))
        action.sa_flags = (int)(SA_RESETHAND | SA_NODEFER);
    if (IS(handling, "onstack") || IS(handling, "own-stack"))
        action.sa_flags = SA_ONSTACK;
    if (IS(handling, "own-stack"))
        sigaltstack(&(stack_t){.ss_sp = own_stack, .ss_size = sizeof own_stack}, NULL);
    sigaction(SIGSEGV, &action, NULL);
    if (IS(handling, "return") || IS(handling, "raise"))
        sigaction(SIGABRT, &action, NULL);
}

#define FAULT(name)                                                                                \
    {                                                                                              \
#name, name                                                                                \
    }
static const struct {
    const char *name;
    void (*cause)(void);
} faults[] = {
    FAULT(write_null),
    FAULT(read_in_libc),
    FAULT(call_null),
    FAULT(call_data),
    FAULT(use_garbage),
    FAULT(write_constant),
    FAULT(read_past_file),
    FAULT(divide),
    FAULT(trap),
    FAULT(overflow),
    FAULT(use_huge_frame),
    FAULT(give_up),
    FAULT(check),
    FAULT(free_twice),
    FAULT(spoil_heap),
    FAULT(smash_stack),
    FAULT(overrun_checked),
    FAULT(raise_segv),
    FAULT(await_signal),
    FAULT(crash_together),
    FAULT(recover_often),
    FAULT(touch_pages),
    FAULT(recover_and_abort),
    FAULT(recover_and_be_killed),
};

STEP void *cause_fault(void *name)
{
    for (size_t i = 0; i < sizeof faults / sizeof *faults; i++) {
        if (IS(name, faults[i].name))
            faults[i].cause();
    }
    return NULL;
}

static void *work(void *name)
{
    pthread_setname_np(pthread_self(), "worker");
    cause_fault(name);
    STAY();
    return NULL;
}

int main(int count, char **words)
{
    const char *place = count > 3 ? words[3] : "main";
    handling = count > 2 ? words[2] : handling;
    if (!IS(handling, "none"))
        install_handlers();
    if (IS(place, "blocking-thread")) {
        sigset_t all;
        sigfillset(&all);
        pthread_sigmask(SIG_BLOCK, &all, NULL);
    }
    if (strstr(place, "thread")) {
        pthread_t thread;
        pthread_attr_t small;
        pthread_attr_init(&small);
        pthread_attr_setstacksize(&small, 1 << 18);
        pthread_create(&thread, &small, work, words[1]);
        pthread_join(thread, NULL);
    } else if (IS(place, "child") && fork() > 0) {
        wait(NULL);
    } else {
        cause_fault(words[1]);
    }
    return 0;
}
