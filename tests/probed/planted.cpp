// A known leak and a known hot function. With an argument, it ends by SIGKILL.
#include <csignal>
#include <cstdlib>
#include <cstring>
#include <ctime>
#include <stdexcept>
#include <thread>

#define KEEP __attribute__((noinline))

void *volatile kept;

extern "C" KEEP void leak_blocks()
{
    for (int i = 0; i < 25; i++)
        kept = std::malloc(1000);
}

namespace shop
{
KEEP void forget(int count)
{
    kept = new char[static_cast<size_t>(count)];
}
} // namespace shop

KEEP void churn()
{
    for (size_t i = 1; i <= 1000; i++) {
        kept = std::calloc(i, 2);
        kept = std::realloc(kept, 3 * i);
        std::free(kept);
        std::free(kept = strdup("text"));
    }
    try {
        throw std::runtime_error("exceptions still work");
    } catch (const std::exception &) {
        kept = nullptr;
    }
}

extern "C" KEEP void hot_loop()
{
    for (volatile int i = 0; i < 3000000;)
        i = i + 1;
}

extern "C" KEEP void hot_caller()
{
    while (std::clock() < CLOCKS_PER_SEC * 6 / 10)
        hot_loop();
    kept = nullptr;
}

int main(int argc, char ** /*argv*/)
{
    leak_blocks();
    shop::forget(7777);
    churn();
    if (std::getenv("PLANTED_HOT"))
        std::thread(hot_caller).join();
    if (argc > 1)
        std::raise(SIGKILL);
}
