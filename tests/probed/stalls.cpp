// Hangs outside pthread's locks, and programs that exit when they are told to stop.
#include <csignal>
#include <cstdio>
#include <future>
#include <mutex>
#include <stdexcept>
#include <string>
#include <thread>
#include <unistd.h>

#define STEP extern "C" __attribute__((noinline))
#define STAY() __asm__ volatile("" ::: "memory")

static std::mutex registry;
static volatile bool is_done;

static void say_ready()
{
    std::printf("ready %d\n", getpid());
    std::fflush(stdout);
}

struct Settings {
    explicit Settings(void (*load)())
    {
        load();
    }
};

STEP void settings(void (*load)())
{
    static Settings only(load);
}

STEP void enrol()
{
    std::lock_guard guard(registry);
}

STEP void await_answer()
{
    std::promise<int> never;
    never.get_future().get();
    STAY();
}

STEP void spin()
{
    for (clock_t start = clock(); clock() - start < CLOCKS_PER_SEC / 4;) {
        for (int i = 0; i < 1000000 && !is_done; i++)
            continue;
    }
    raise(SIGTERM);
}

static void cross_guard_and_mutex()
{
    static std::promise<void> begun;
    registry.lock();
    std::thread([] {
        pthread_setname_np(pthread_self(), "loader");
        settings([] {
            begun.set_value();
            enrol();
        });
    }).detach();
    begun.get_future().get();
    settings(nullptr);
}

static void fail_to_initialise()
{
    try {
        settings([] { throw std::runtime_error("not yet"); });
    } catch (const std::exception &) {
    }
    std::thread([] { settings([] { pause(); }); }).detach();
    usleep(50000);
    settings([] {});
}

static void install(const std::string &style)
{
    struct sigaction action = {};
    sigfillset(&action.sa_mask);
    if (style == "reset") {
        signal(SIGINT, [](int number) {
            signal(number, SIG_IGN);
            exit(2);
        });
        return;
    }
    if (style == "once") {
        action.sa_flags = int(SA_RESETHAND | SA_NODEFER);
        action.sa_handler = [](int) { exit(0); };
    } else if (style == "info") {
        action.sa_flags = SA_SIGINFO;
        action.sa_sigaction = [](int, siginfo_t *, void *) { _exit(0); };
    } else {
        action.sa_handler = [](int) { exit(0); };
    }
    sigaction(SIGINT, &action, nullptr);
    sigaction(SIGTERM, &action, nullptr);
}

int main(int count, char **words)
{
    const std::string mode = words[1];
    if (count > 2)
        install(words[2]);
    say_ready();
    if (mode == "future") {
        await_answer();
    } else if (mode == "spin") {
        std::thread(spin).join();
    } else if (mode == "guard") {
        cross_guard_and_mutex();
    } else if (mode == "retried") {
        fail_to_initialise();
    } else if (mode == "self") {
        registry.lock();
        enrol();
    } else if (mode == "parked") {
        std::thread([] {
            registry.lock();
            enrol();
        }).detach();
        usleep(100000);
    } else {
        pause();
    }
}
