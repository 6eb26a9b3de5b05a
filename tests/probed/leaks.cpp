// Planted leaks, each of a size of its own. The first argument is the mode.
#include "../programs/older_libc.h"

#include <atomic>
#include <csignal>
#include <cstdlib>
#include <cstring>
#include <string>
#include <sys/time.h>
#include <sys/wait.h>
#include <thread>
#include <unistd.h>
#include <vector>

#define FUNCTION extern "C" __attribute__((noinline))

static void *keep(void *block)
{
    __asm__ volatile("" : : "r"(block) : "memory");
    return block;
}

FUNCTION void *xmalloc(size_t size)
{
    return keep(malloc(size));
}
FUNCTION void *make_node(size_t size)
{
    return keep(xmalloc(size));
}
FUNCTION void by_wrapper()
{
    keep(xmalloc(1001));
}
FUNCTION void by_two_wrappers()
{
    keep(make_node(1002));
}
FUNCTION void by_new()
{
    keep(new char[1003]);
}
FUNCTION void by_vector()
{
    keep(new std::vector<char>(1004));
}
FUNCTION void by_strdup()
{
    keep(strdup("a text"));
}
FUNCTION void by_realloc()
{
    keep(realloc(xmalloc(10), 100005));
}

FUNCTION void by_failed_realloc()
{
    volatile size_t too_much = size_t(1) << 60;
    keep(realloc(xmalloc(1006), too_much));
}

FUNCTION void by_recursion(int depth)
{
    depth > 0 ? by_recursion(depth - 1) : by_wrapper();
    keep(nullptr);
}

FUNCTION void plant_leaks()
{
    for (volatile int i = 0; i < 3; i = i + 1) {
        by_wrapper();
        by_two_wrappers();
        by_new();
        by_vector();
        by_strdup();
        by_realloc();
        by_failed_realloc();
        by_recursion(20);
    }
}

FUNCTION void churn(long count)
{
    for (long i = 0; i < count; i++)
        free(xmalloc(size_t(16 + i % 200)));
}

FUNCTION void spike()
{
    void *blocks[50];
    for (void *&block : blocks)
        block = xmalloc(100000);
    for (void *block : blocks)
        free(block);
}

FUNCTION void load_tables()
{
    for (int i = 0; i < 100; i++)
        xmalloc(5000);
}

FUNCTION void serve_request()
{
    make_node(300);
    churn(300);
}

// Each block is freed by whichever thread next comes to its slot.
FUNCTION void pass_blocks_on(std::atomic<void *> *slots)
{
    for (int i = 0; i < 20000; i++) {
        free(slots[i % 997].exchange(xmalloc(48)));
        if (i % 1000 == 0)
            by_new();
    }
}

// Every path is a stack of its own.
FUNCTION void branch(int depth)
{
    if (depth == 0) {
        xmalloc(8);
    } else {
        branch(depth - 1);
        keep(nullptr);
        branch(depth - 1);
    }
    keep(nullptr);
}

// The same leak, by a new stack each time.
FUNCTION void evaluate(int depth)
{
    depth > 0 ? evaluate(depth - 1) : by_two_wrappers();
    keep(nullptr);
}

static void run_threads()
{
    static std::atomic<void *> slots[997];
    std::vector<std::thread> threads;
    for (int i = 0; i < 20; i++)
        threads.emplace_back(pass_blocks_on, slots);
    for (std::thread &thread : threads)
        thread.join();
}

// Each side has a size of its own, which libc serves from a cache that takes no lock.
static void allocate_in_handlers()
{
    free(xmalloc(900));
    churn(200);
    signal(SIGALRM, [](int) { free(xmalloc(900)); });
    itimerval often = {{0, 200}, {0, 200}};
    setitimer(ITIMER_REAL, &often, nullptr);
    for (int i = 0; i < 300000; i++)
        free(xmalloc(16));
    signal(SIGALRM, SIG_IGN);
}

template <int depth> __attribute__((noinline)) void *wrapped(size_t size)
{
    return keep(wrapped<depth - 1>(size));
}
template <> void *wrapped<0>(size_t size)
{
    return xmalloc(size);
}
FUNCTION void fill_cache()
{
    keep(wrapped<8>(900000));
}
FUNCTION void lose_buffer()
{
    keep(wrapped<8>(800000));
}

static void run_child(pid_t (*make_child)())
{
    void *inherited = xmalloc(7777);
    if (make_child() == 0) {
        free(inherited);
        by_new();
        churn(50000);
        _exit(0);
    }
    wait(nullptr);
}

int main(int count, char **words)
{
    std::string mode = words[1];
    plant_leaks();
    if (mode == "server") {
        load_tables();
        spike();
        for (int i = 0; i < 200; i++, usleep(1500))
            serve_request();
    }
    for (int i = 0; mode == "interpreter" && i < 100; i++, usleep(1500))
        evaluate(i);
    if (mode == "layers") {
        fill_cache();
        lose_buffer();
    }
    if (mode == "handlers")
        allocate_in_handlers();
    if (mode == "threads")
        run_threads();
    if (mode == "fork" || mode == "_Fork")
        run_child(mode == "fork" ? fork : +[]() noexcept { return _Fork(); });
    if (mode == "branches")
        branch(13);
    churn(count > 2 ? atol(words[2]) : 0);
    if (mode == "kill")
        raise(SIGKILL);
    if (mode == "exec")
        execl(words[0], words[0], "exit", nullptr);
    return 0;
}
