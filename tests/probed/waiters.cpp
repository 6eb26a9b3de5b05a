// Waits a known number of times in each way, and prints each place's count and milliseconds.
// With an argument, it deadlocks on the C++ library's locks instead.
#include <chrono>
#include <condition_variable>
#include <cstdio>
#include <mutex>
#include <shared_mutex>
#include <thread>

#include <poll.h>
#include <semaphore.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <sys/wait.h>
#include <unistd.h>

using namespace std::chrono;

std::mutex till;
std::shared_mutex ledger;
static std::condition_variable opened;
static pthread_barrier_t pair;
static sem_t tokens;
static int ends[2], listener;
static const sockaddr_un address = {AF_UNIX, "listener"};
static char byte;

#define PLACE(name, ...)                                                                           \
    extern "C" __attribute__((noinline)) void name()                                               \
    {                                                                                              \
        __VA_ARGS__;                                                                               \
        __asm__ volatile("" ::: "memory");                                                         \
    }

// clang-format off
PLACE(meet, pthread_barrier_wait(&pair))
PLACE(linger, std::this_thread::sleep_for(20ms))
PLACE(at_mutex, std::lock_guard guard(till))
PLACE(at_read_lock, std::shared_lock guard(ledger))
PLACE(at_write_lock, std::unique_lock guard(ledger))
PLACE(at_condition, std::unique_lock guard(till); opened.wait_for(guard, 10ms))
PLACE(at_semaphore, sem_wait(&tokens))
PLACE(at_join, std::thread(linger).join())
PLACE(at_sleep, usleep(10000))
PLACE(at_poll, poll(nullptr, 0, 10))
PLACE(at_read, (void)!read(ends[0], &byte, 1))
PLACE(at_accept, close(accept(listener, nullptr, nullptr)))
PLACE(at_child, if (fork() == 0) { linger(); _exit(0); } wait(nullptr))

PLACE(hold_mutex, std::lock_guard guard(till); meet(); linger())
PLACE(hold_for_writing, std::unique_lock guard(ledger); meet(); linger())
PLACE(hold_for_reading, std::shared_lock guard(ledger); meet(); linger())
PLACE(post, meet(); linger(); sem_post(&tokens))
PLACE(send_byte, meet(); linger(); (void)!write(ends[1], &byte, 1))
PLACE(call, meet(); linger(); int fd = socket(AF_UNIX, SOCK_STREAM, 0);
      (void)!connect(fd, (const sockaddr *)&address, sizeof address); close(fd))

PLACE(uncontended, for (int i = 0; i < 1000; i++) { at_mutex(); at_read_lock(); at_write_lock(); })
PLACE(churn, pthread_barrier_init(&pair, nullptr, 1); for (int i = 0; i < 100000; i++) meet())

PLACE(count_till, pthread_setname_np(pthread_self(), "clerk");
      std::lock_guard guard(till); meet(); at_write_lock())
PLACE(audit, pthread_setname_np(pthread_self(), "auditor");
      std::shared_lock guard(ledger); meet(); at_mutex())
// clang-format on

static void measure(const char *name, void (*wait)(), void (*other)(), int rounds)
{
    duration<double, std::milli> total{};
    for (int i = 0; i < rounds; i++) {
        std::thread helper(other ? other : meet);
        meet();
        auto start = steady_clock::now();
        wait();
        total += steady_clock::now() - start;
        helper.join();
    }
    std::printf("%s %d %f\n", name, rounds, total.count());
}

#define MEASURE(wait, other, rounds) measure(#wait, wait, other, rounds)

int main(int count, char **)
{
    pthread_barrier_init(&pair, nullptr, 2);
    if (count > 1) {
        std::thread clerk(count_till), auditor(audit);
        std::printf("ready %d\n", getpid());
        std::fflush(stdout);
        clerk.join();
    }
    sem_init(&tokens, 0, 0);
    listener = socket(AF_UNIX, SOCK_STREAM, 0);
    unlink(address.sun_path);
    if (pipe(ends) || bind(listener, (const sockaddr *)&address, sizeof address) ||
        listen(listener, 1))
        return 1;
    MEASURE(at_mutex, hold_mutex, 5);
    MEASURE(at_read_lock, hold_for_writing, 3);
    MEASURE(at_write_lock, hold_for_reading, 2);
    MEASURE(at_condition, nullptr, 3);
    MEASURE(at_semaphore, post, 2);
    MEASURE(at_join, nullptr, 2);
    MEASURE(at_sleep, nullptr, 3);
    MEASURE(at_poll, nullptr, 2);
    MEASURE(at_read, send_byte, 2);
    MEASURE(at_accept, call, 2);
    MEASURE(at_child, nullptr, 1);
    uncontended();
    churn();
}
