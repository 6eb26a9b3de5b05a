// Built with -finstrument-functions by test_functions.py. The first argument names a scene.
#include <alloca.h>
#include <dlfcn.h>
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <ucontext.h>
#include <unistd.h>

#define APART __attribute__((noinline))

static volatile int sink;
static sigjmp_buf target;

namespace shop
{
template <typename T> struct Cart {
    APART Cart()
    {
        sink = 0;
    }
    APART ~Cart()
    {
        sink = 0;
    }
    APART void add(T)
    {
        sink = 1;
    }
    APART bool operator<(const Cart &) const
    {
        return sink;
    }
};
APART void pay(int)
{
    sink = 1;
}
APART void pay(const char *)
{
    sink = 2;
}
} // namespace shop

extern "C" {
APART static void leaf()
{
    sink = 1;
}
APART static void after()
{
    sink = 2;
}
APART static void roomy()
{
    volatile char room[200];
    room[sink & 1] = 1;
}
static inline int fib(int n)
{
    return n < 2 ? n : fib(n - 1) + fib(n - 2);
}
APART static void grows(size_t size)
{
    memset(alloca(size), sink, size);
    leaf();
}
APART static void slow()
{
    usleep(60000);
}

APART static void pause_here()
{
    puts("waiting");
    fflush(stdout);
    sink = getchar();
}

enum way {
    BY_THROW,
    BY_JUMP,
    BY_SIGNAL,
    BY_ENDING,
    BY_SPINNING,
    BY_PAUSING
};

APART static void dive(int depth, way out)
{
    if (depth > 1)
        dive(depth - 1, out);
    else if (out == BY_THROW)
        throw 1;
    else if (out == BY_JUMP)
        siglongjmp(target, 1);
    else if (out == BY_SIGNAL)
        raise(SIGUSR1);
    else if (out == BY_ENDING)
        pthread_exit(nullptr);
    for (int i = 0; out == BY_SPINNING && i < 200000; i++)
        leaf();
    if (out == BY_SPINNING || (out == BY_PAUSING && depth == 1))
        pause_here();
    sink = 3;
}

APART static void attempts(way out)
{
    for (volatile int i = 0; i < 2; i = i + 1) {
        try {
            if (!sigsetjmp(target, 1))
                dive(2, out);
        } catch (int) {
        }
    }
    roomy();
}

static void on_signal(int)
{
    leaf();
}
static void escapes(int)
{
    siglongjmp(target, 1);
}
static void *worker(void *out)
{
    dive(2, *(way *)out);
    return nullptr;
}

static ucontext_t home, away;
APART static void coroutine()
{
    leaf();
}
static void *switches(void *stack)
{
    getcontext(&away);
    away.uc_stack = {stack, 0, 1 << 16};
    away.uc_link = &home;
    makecontext(&away, coroutine, 0);
    swapcontext(&home, &away);
    after();
    return nullptr;
}

APART static void plug_in(const char *path)
{
    void *library = dlopen(path, RTLD_NOW);
    ((void (*)())dlsym(library, "entry"))();
    dlclose(library);
}
}

#define IS(name) (strcmp(words[1], name) == 0)

int main(int count, char **words)
{
    char signal_stack[1 << 16];
    stack_t stack = {signal_stack, 0, sizeof signal_stack};
    struct sigaction action = {};
    action.sa_flags = SA_ONSTACK | SA_RESTART;
    action.sa_handler = IS("escape") ? escapes : on_signal;
    sigaction(SIGUSR1, &action, nullptr);
    sigaction(SIGALRM, &action, nullptr);
    pthread_t thread;
    way ending = BY_ENDING;
    if (IS("count")) {
        shop::Cart<long> cart;
        cart.add(fib(count + 8));
        sink = cart < cart; // NOLINT(misc-redundant-expression): only the call matters
        shop::pay(1);
        shop::pay("cash");
        grows(100 + (size_t)sink);
    } else if (IS("throw") || IS("jump")) {
        attempts(IS("throw") ? BY_THROW : BY_JUMP);
    } else if (IS("signal") || IS("escape")) {
        sigaltstack(&stack, nullptr);
        attempts(BY_SIGNAL);
    } else if (IS("end") || IS("switch")) {
        pthread_create(&thread, nullptr, IS("end") ? worker : switches,
                       IS("end") ? (void *)&ending : signal_stack);
        pthread_join(thread, nullptr);
    } else if (IS("storm")) {
        itimerval often = {{0, 70}, {0, 70}}, never = {};
        setitimer(ITIMER_REAL, &often, nullptr);
        sink = fib(count + 26);
        setitimer(ITIMER_REAL, &never, nullptr);
    } else if (IS("fork")) {
        if (fork() == 0) {
            leaf();
            raise(SIGKILL);
        }
        wait(nullptr);
    } else if (IS("deep")) {
        dive(atoi(words[2]), BY_SPINNING);
    } else if (IS("pauses")) {
        for (int i = 0; i < 3; i++)
            dive(2, BY_PAUSING);
    } else if (IS("slow")) {
        slow();
    }
    for (int i = 2; IS("plug") && i < count; i++)
        plug_in(words[i]);
    after();
}
