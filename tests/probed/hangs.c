/* Each mode hangs in its own way, and prints "ready" once its threads are on their way there. */
#include "../programs/older_libc.h"

#include <linux/futex.h>
#include <pthread.h>
#include <semaphore.h>
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

/* The fence keeps the last call from becoming a jump. */
#define STEP(name, ...)                                                                            \
    __attribute__((noinline)) void name(void)                                                      \
    {                                                                                              \
        __VA_ARGS__;                                                                               \
        __asm__ volatile("" ::: "memory");                                                         \
    }

pthread_mutex_t apple = PTHREAD_MUTEX_INITIALIZER, berry = PTHREAD_MUTEX_INITIALIZER;
pthread_mutex_t cherry = PTHREAD_MUTEX_INITIALIZER, many[40];
pthread_rwlock_t shelf = PTHREAD_RWLOCK_INITIALIZER;
pthread_cond_t ripe = PTHREAD_COND_INITIALIZER;
#if HAS_C11_THREADS
mtx_t first_c11, second_c11;
#endif
static pthread_barrier_t pair, trio;
static sem_t done;
static sigjmp_buf escape;

struct start {
    const char *name;
    void (*run)(void);
};

static void *begin(void *argument)
{
    struct start *start = argument;
    pthread_setname_np(pthread_self(), start->name);
    start->run();
    return NULL;
}

static pthread_t spawn(const char *name, void (*run)(void))
{
    struct start *start = malloc(sizeof *start);
    *start = (struct start){name, run};
    pthread_t thread;
    pthread_create(&thread, NULL, begin, start);
    return thread;
}

static void finish(const char *name, void (*run)(void))
{
    pthread_join(spawn(name, run), NULL);
}

static void set_up(pthread_mutex_t *mutex, int (*set)(pthread_mutexattr_t *, int), int value)
{
    pthread_mutexattr_t attributes;
    pthread_mutexattr_init(&attributes);
    set(&attributes, value);
    pthread_mutex_init(mutex, &attributes);
}

static void lock_for_an_hour(pthread_mutex_t *mutex)
{
    pthread_mutex_timedlock(mutex, &(struct timespec){time(NULL) + 3600, 0});
}

static void lock_many(void)
{
    for (size_t i = 0; i < sizeof many / sizeof *many; i++)
        pthread_mutex_lock(&many[i]);
}

static void jump_out(int number)
{
    siglongjmp(escape, number);
}

static void nap(int number)
{
    usleep((useconds_t)number);
    sem_post(&done);
}

static void release(void *mutex)
{
    pthread_mutex_unlock(mutex);
}

/* clang-format off */
STEP(meet, pthread_barrier_wait(&pair))
STEP(meet_all, pthread_barrier_wait(&trio))
STEP(settle, usleep(30000))
STEP(rest, for (;;) pause())
STEP(take_apple, pthread_mutex_lock(&apple))
STEP(take_berry, pthread_mutex_lock(&berry))
STEP(take_cherry, pthread_mutex_lock(&cherry))
STEP(want_apple, pthread_mutex_lock(&apple); sem_post(&done))
STEP(want_berry, pthread_mutex_lock(&berry); sem_post(&done))
STEP(want_cherry, pthread_mutex_lock(&cherry); sem_post(&done))
STEP(drop_apple, pthread_mutex_unlock(&apple))
STEP(read_shelf, pthread_rwlock_rdlock(&shelf))
STEP(write_shelf, pthread_rwlock_wrlock(&shelf))
STEP(await_ripe, for (;;) pthread_cond_wait(&ripe, &apple))
STEP(brief, take_cherry(); pthread_mutex_unlock(&cherry))

STEP(forward, take_apple(); meet(); want_berry())
STEP(backward, take_berry(); meet(); want_apple())
STEP(latecomer, settle(); want_apple())
STEP(two_locks, spawn("left", forward); spawn("right", backward); spawn("late", latecomer))

STEP(first_of_three, take_apple(); meet_all(); want_berry())
STEP(second_of_three, take_berry(); meet_all(); want_cherry())
STEP(third_of_three, take_cherry(); meet_all(); want_apple())
STEP(three_locks,
     spawn("one", first_of_three); spawn("two", second_of_three); spawn("three", third_of_three))

STEP(twice, for (int i = 0; i < 1000; i++) brief(); take_apple(); want_apple())
STEP(self, spawn("left", twice))

STEP(ended,
     finish("gone", take_apple);
     for (int i = 0; i < 2000; i++) finish("brief", brief);
     spawn("left", want_apple))

STEP(read_then_write, read_shelf(); write_shelf())
STEP(upgrade, spawn("left", read_then_write))

STEP(read_then_lock, read_shelf(); meet(); want_apple())
STEP(lock_then_write, take_apple(); meet(); write_shelf())
STEP(reader, spawn("left", read_then_lock); spawn("right", lock_then_write))

STEP(read_twice, read_shelf(); meet(); while (!pthread_rwlock_tryrdlock(&shelf)) {
         pthread_rwlock_unlock(&shelf); usleep(1000); } read_shelf())
STEP(write_between, meet(); write_shelf())
#ifdef __GLIBC__
STEP(writer_first,
     shelf = (pthread_rwlock_t)PTHREAD_RWLOCK_WRITER_NONRECURSIVE_INITIALIZER_NP;
     spawn("left", read_twice); spawn("right", write_between))
#else
STEP(writer_first, abort())
#endif

STEP(join_with_lock, take_apple(); finish("right", want_apple))
STEP(join, spawn("left", join_with_lock))

STEP(wait_with_lock, take_berry(); take_apple(); meet(); await_ripe())
STEP(signal_then_lock, meet(); take_apple(); pthread_cond_signal(&ripe); want_berry())
STEP(condition, spawn("left", wait_with_lock); spawn("right", signal_then_lock))

STEP(wait_carelessly, take_apple(); meet(); await_ripe())
STEP(cancel, pthread_t thread = spawn("gone", wait_carelessly); meet();
     pthread_cancel(thread); pthread_join(thread, NULL); spawn("left", want_apple))

STEP(nested_forward, take_apple(); take_apple(); drop_apple(); meet(); want_berry())
STEP(kinds,
     set_up(&apple, pthread_mutexattr_settype, PTHREAD_MUTEX_RECURSIVE);
     set_up(&berry, pthread_mutexattr_setrobust, PTHREAD_MUTEX_ROBUST);
     spawn("left", nested_forward); spawn("right", backward))
STEP(priority,
     set_up(&apple, pthread_mutexattr_setprotocol, PTHREAD_PRIO_INHERIT);
     set_up(&berry, pthread_mutexattr_setpshared, PTHREAD_PROCESS_SHARED);
     spawn("left", forward); spawn("right", backward))

#if HAS_C11_THREADS
STEP(c11_forward, mtx_lock(&first_c11); meet(); mtx_lock(&second_c11))
STEP(c11_backward, mtx_trylock(&second_c11); meet(); mtx_lock(&first_c11))
STEP(c11, mtx_init(&first_c11, mtx_plain); mtx_init(&second_c11, mtx_plain);
     spawn("left", c11_forward); spawn("right", c11_backward))
#else
STEP(c11, abort())
#endif

STEP(interrupted, signal(SIGUSR1, nap); pthread_t thread = spawn("left", forward);
     spawn("right", backward); settle(); pthread_kill(thread, SIGUSR1); sem_wait(&done))

STEP(churn, for (int i = 0; i < 100000; i++) pthread_barrier_wait(&trio))
STEP(wrapped, two_locks(); settle(); pthread_barrier_init(&trio, NULL, 1); churn())

STEP(hoard_forward, lock_many(); forward())
STEP(hoard, spawn("left", hoard_forward); spawn("right", backward))

STEP(hold_and_rest, take_apple(); meet(); rest())
STEP(forked, spawn("left", hold_and_rest); meet();
     if (fork() == 0) { printf("%d %d\n", getppid(), getpid()); fflush(stdout); want_apple(); }
     wait(NULL); exit(0))

/* None of the rest is a deadlock. */
STEP(slow_owner, spawn("left", hold_and_rest); meet(); spawn("right", want_apple))

STEP(timed_backward, take_berry(); meet(); lock_for_an_hour(&apple))
STEP(timed, spawn("left", forward); spawn("right", timed_backward))

STEP(passed, take_apple(); finish("right", drop_apple); spawn("left", twice))

STEP(lock_anew, take_apple(); pthread_mutex_init(&apple, NULL); meet(); meet(); want_apple())
STEP(take_over, meet(); hold_and_rest())
STEP(renewed, spawn("right", lock_anew); spawn("left", take_over))

STEP(take_over_robustly, take_apple(); pthread_mutex_consistent(&apple); meet(); rest())
STEP(robust, set_up(&apple, pthread_mutexattr_setrobust, PTHREAD_MUTEX_ROBUST);
     finish("gone", take_apple); spawn("left", take_over_robustly); meet();
     spawn("right", want_apple))

STEP(lock_until_signal, take_apple(); meet();
     if (!sigsetjmp(escape, 1)) want_berry();
     sem_post(&done); for (;;) syscall(SYS_futex, &escape, FUTEX_WAIT, *(int *)escape, NULL))
STEP(lock_after_jump, take_berry(); meet(); meet(); want_apple())
STEP(jump, signal(SIGUSR1, jump_out); pthread_t thread = spawn("left", lock_until_signal);
     spawn("right", lock_after_jump); settle(); settle(); pthread_kill(thread, SIGUSR1);
     sem_wait(&done); meet())

STEP(wait_carefully, take_apple(); pthread_cleanup_push(release, &apple); meet(); await_ripe();
     pthread_cleanup_pop(0))
STEP(cleaned, pthread_t thread = spawn("gone", wait_carefully); meet(); pthread_cancel(thread);
     pthread_join(thread, NULL); slow_owner())

STEP(leave, two_locks(); settle(); settle(); exit(0))

#define MODE(name) {#name, name}
static const struct start modes[] = {
    MODE(two_locks), MODE(three_locks), MODE(self), MODE(ended), MODE(upgrade), MODE(reader),
    MODE(writer_first), MODE(join), MODE(condition), MODE(cancel), MODE(kinds), MODE(priority),
    MODE(c11), MODE(interrupted), MODE(wrapped), MODE(hoard), MODE(forked), MODE(slow_owner),
    MODE(timed), MODE(passed), MODE(renewed), MODE(robust), MODE(jump), MODE(cleaned), MODE(leave)};
/* clang-format on */

int main(int count, char **words)
{
    prctl(PR_SET_PTRACER, PR_SET_PTRACER_ANY); /* for gdb */
    pthread_barrier_init(&pair, NULL, 2);
    pthread_barrier_init(&trio, NULL, 3);
    sem_init(&done, 0, 0);
    for (size_t i = 0; count > 1 && i < sizeof modes / sizeof *modes; i++) {
        if (strcmp(words[1], modes[i].name) == 0)
            modes[i].run();
    }
    printf("ready %d\n", getpid());
    fflush(stdout);
    rest();
}
