// Is refused memory, and then does what its argument says.
#include <cassert>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <string_view>
#include <sys/mman.h>
#include <sys/resource.h>
#include <thread>
#include <unistd.h>

#define FUNCTION extern "C" __attribute__((noinline))

static volatile size_t too_much = size_t(1) << 46;
static char *volatile block;
static char *volatile nowhere;

FUNCTION void ask(size_t size)
{
    block = static_cast<char *>(malloc(size));
}
FUNCTION void fill()
{
    block[8] = 1;
}
FUNCTION void unrelated_fault()
{
    *nowhere = 1;
}

FUNCTION void ask_or_die()
{
    ask(too_much);
    if (!block) {
        printf("out of memory\n");
        abort();
    }
}

FUNCTION void leak_until_refused()
{
    const rlimit limit = {400 << 20, 400 << 20};
    setrlimit(RLIMIT_AS, &limit);
    for (;;) {
        ask(100000);
        fill();
    }
}

int main(int, char **words)
{
    std::string_view mode = words[1];
    if (mode == "leak")
        leak_until_refused();
    if (mode == "abort")
        ask_or_die();
    if (mode == "new")
        block = new char[too_much];
    if (mode == "mmap") {
        block = static_cast<char *>(mmap(nullptr, too_much * 8, PROT_READ | PROT_WRITE,
                                         MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
        fill();
    }
    if (mode == "other-thread") {
        std::thread(ask, size_t(too_much)).join();
        unrelated_fault();
    }
    ask(too_much);
    if (mode == "unchecked")
        fill();
    if (mode == "assert")
        assert(block);
    if (mode == "wild")
        nowhere = reinterpret_cast<char *>(0x12345678);
    if (mode == "fallback" || mode == "fallback-abort")
        ask(100);
    if (mode == "fallback-abort")
        abort();
    if (mode == "later")
        usleep(20000);
    if (mode != "handled")
        unrelated_fault();
    return 0;
}
