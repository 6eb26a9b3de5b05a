// Crashes that come of a freed block, and some that only have one nearby.
#include <cstdlib>
#include <string>
#include <thread>
#include <unistd.h>

#define STEP extern "C" __attribute__((noinline))
#define STAY(pointer) __asm__ volatile("" ::"r"(pointer) : "memory")

struct Listener {
    virtual void hear()
    {
    }
    virtual ~Listener() = default;
};

STEP char *obtain(size_t size)
{
    char *block = static_cast<char *>(malloc(size));
    STAY(block);
    return block;
}

STEP void notify(Listener *listener)
{
    listener->hear();
    STAY(listener);
}

STEP void discard(char *block)
{
    pthread_setname_np(pthread_self(), "sweeper");
    free(block);
}

int main(int, char **words)
{
    const std::string way = words[1];
    char *volatile block = obtain(way == "unmapped" ? 5000000 : 100);
    if (way == "unmapped") {
        std::thread(discard, +block).join();
        return block[4000];
    } else if (way == "twice") {
        free(block);
        free(block);
    } else if (way == "virtual") {
        Listener *volatile listener = new Listener;
        delete listener;
        notify(listener);
    } else if (way == "reused") {
        free(block);
        block = obtain(100);
        block[-8] = 0;
        free(block);
    } else if (way == "kept") {
        STAY(realloc(block, size_t(1) << 60));
        block[-8] = 0;
        free(block);
    }
}
