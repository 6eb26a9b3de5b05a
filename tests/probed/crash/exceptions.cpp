// Ways for a C++ program to end in std::terminate, and some that only look like them.
#include <cstdlib>
#include <cstring>
#include <exception>
#include <stdexcept>
#include <string>
#include <thread>
#include <unistd.h>
#include <vector>

#define STEP __attribute__((noinline))
#define STAY() __asm__ volatile("" ::: "memory")

namespace shop
{
struct Tagged {
    virtual ~Tagged() = default;
    long tag = 1;
};

struct OutOfStock : Tagged, virtual std::exception {
    std::string text = "no more tea";
    const char *what() const noexcept override
    {
        return text.c_str();
    }
};

struct Treacherous : std::exception {
    const char *volatile *volatile text = nullptr;
    const char *what() const noexcept override
    {
        return *text;
    }
};
} // namespace shop

STEP void parse()
{
    throw std::runtime_error("bad header");
}

STEP void promise() noexcept
{
    parse();
    STAY();
}

STEP void fail(const std::string &way)
{
    if (way == "standard") {
        parse();
    } else if (way == "derived") {
        throw shop::OutOfStock();
    } else if (way == "number") {
        throw 42;
    } else if (way == "noexcept") {
        promise();
    } else if (way == "thread") {
        std::thread(parse).join();
    } else if (way == "stored") {
        std::rethrow_exception(std::make_exception_ptr(std::logic_error("kept for later")));
    } else if (way == "treacherous") {
        std::set_terminate([] { abort(); });
        throw shop::Treacherous();
    } else if (way == "memory") {
        [[gnu::unused]] static char *volatile block;
        block = new char[(size_t(1) << 60) + size_t(getpid())];
    } else if (way == "unjoined") {
        std::thread forgotten(pause);
    } else if (way == "unjoined_in_catch") {
        try {
            parse();
        } catch (const std::exception &) {
            std::thread forgotten(pause);
        }
    } else if (way == "in_header") {
        std::thread([&way] { exit(std::stoi(way)); }).join();
    } else if (way == "caught") {
        try {
            parse();
        } catch (const std::exception &) {
            abort();
        }
    }
    STAY();
}

int main(int, char **words)
{
    fail(words[1]);
}
