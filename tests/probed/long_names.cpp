// Two threads deadlock in functions whose names, with their parameters, are as long as is usual.
#include <atomic>
#include <cstdio>
#include <map>
#include <mutex>
#include <string>
#include <thread>
#include <unistd.h>

using Table = std::map<std::string, std::string>;

std::mutex stock, orders;
static std::atomic<int> arrived;

static void meet()
{
    for (arrived++; arrived < 2;)
        std::this_thread::yield();
}

__attribute__((noinline)) void restock(const Table &)
{
    std::lock_guard<std::mutex> first(stock);
    meet();
    std::lock_guard<std::mutex> second(orders);
}

__attribute__((noinline)) void order(const Table &)
{
    std::lock_guard<std::mutex> first(orders);
    meet();
    std::lock_guard<std::mutex> second(stock);
}

int main()
{
    std::printf("pid %d\n", getpid());
    std::fflush(stdout);
    std::thread other(restock, Table{});
    order({});
    other.join();
}
