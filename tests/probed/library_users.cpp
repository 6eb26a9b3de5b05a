// Makes the C and C++ libraries set up their own buffers, and leaks some that they make for it.
#include <clocale>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <dlfcn.h>
#include <iostream>
#include <pwd.h>
#include <string>
#include <thread>

static void *volatile kept;

__attribute__((noinline)) static void leak_little()
{
    kept = malloc(10);
}

int main(int argc, char **argv)
{
    std::string mode = argc > 1 ? argv[1] : "";
    leak_little();
    puts("ran");
    std::thread([] {}).join();
    if (mode == "kill")
        raise(SIGKILL);
    std::ios::sync_with_stdio(false);
    setlocale(LC_ALL, "C.UTF-8");
    time_t now = time(nullptr);
    std::cout << !localtime(&now) << !getpwuid(0) << !dlopen("libm.so.6", RTLD_NOW) << '\n';
    if (mode == "leak") {
        char *text;
        kept = asprintf(&text, "%3000d", 1) > 0 ? text : nullptr;
        kept = fopen("/dev/null", "r");
        (new std::string)->reserve(5000);
    }
}
