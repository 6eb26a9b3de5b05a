"""The programs of test_stacks.py. A line that ends in `// at NAME` is one that stacks must show."""
import re
import shutil
from pathlib import Path

import pytest

from support import STRICT, link_flags, run, skip_on, tool

TDF = '''Executable=app
TraceEvent=Trc_stack NoEnv Template="stack file=%s%K"
TraceEvent=Trc_place NoEnv Template="place code=%C caller=%R"
TraceEvent=Trc_bare NoEnv Template="bare%K"
TraceEvent=Trc_code NoEnv Template="code offset=%zu address=%C"
TraceEvent=Trc_plain NoEnv Template="plain stack=%d"
'''

# It is both C and C++. Each argument is a step.
WALKER = r'''#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include "ut_app.h"
#include <dlfcn.h>
#include <execinfo.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>
#define APART __attribute__((noinline))
#define INLINED static inline __attribute__((always_inline))
#ifdef __cplusplus
extern "C" {
#endif
extern char __executable_start[], etext[], _start[];
static volatile int work;

APART void leaf(void)
{
    void *frames[32];
    int count = backtrace(frames, 32); // at leaf
    Trc_stack("f", count, frames);
    work++;
}

INLINED void inner(void)
{
    leaf(); // at inner
    work++;
}

INLINED void middle(void)
{
    inner(); // at middle
    work++;
}

APART void outer(void)
{
    middle(); // at outer
    work++;
}

APART void target(void) { work++; } // at target

APART void place(void)
{
    Trc_place(target, __builtin_return_address(0));
    work++;
}
#ifdef __cplusplus
}
#endif

static void trace_all_code(void)
{
    for (char *at = _start; at < etext; at++)
        Trc_code((size_t)(at - __executable_start), at);
}

static void trace_bare_stack(int count)
{
    static void *frames[2000];
    for (int i = 0; i < count; i++)
        frames[i] = (char *)target + 1;
    Trc_bare(count, frames);
}

static void wait_for_line(void)
{
    puts("waiting");
    fflush(stdout);
    while (getchar() > '\n')
        continue;
}

static int forbid_call(unsigned number)
{
    struct sock_filter code[] = {BPF_STMT(BPF_LD | BPF_W | BPF_ABS, 0),
                                 BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, number, 0, 1),
                                 BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_KILL),
                                 BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW)};
    struct sock_fprog filter = {4, code};
    return prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) || prctl(PR_SET_SECCOMP, 2, &filter);
}

static int is(const char *step, const char *name)
{
    return strcspn(step, "=") == strlen(name) && strncmp(step, name, strlen(name)) == 0;
}

int main(int argc, char **argv)
{
    void *library = RTLD_DEFAULT;
    for (int i = 1; i < argc; i++) {
        const char *step = argv[i];
        const char *value = step + strcspn(step, "=") + 1;
        if (is(step, "walk"))
            outer(); // at walk
        if (is(step, "place"))
            place(); // at place
        if (is(step, "call"))
            ((void (*)(void (*)(void)))dlsym(library, "enter"))(leaf); // at call
        if (is(step, "sweep"))
            trace_all_code();
        if (is(step, "bare"))
            trace_bare_stack(atoi(value));
        if (is(step, "nowhere"))
            Trc_place(NULL, &library);
        for (int n = 0; is(step, "flood") && n < atoi(value); n++)
            Trc_plain(n);
        if (is(step, "load") && !(library = dlopen(value, RTLD_NOW)))
            return 2;
        if (is(step, "unload") && dlclose(library) != 0)
            return 3;
        if (is(step, "delete") && unlink(value) != 0)
            return 4;
        if (is(step, "cd") && chdir(value) != 0)
            return 5;
        if (is(step, "fork") && fork() > 0)
            return wait(NULL) < 0;
        if (is(step, "daemon") && (daemon(0, 1) != 0 || printf("%d\n", getpid()) < 0))
            return 6;
        if (is(step, "sandbox") && forbid_call(*value == 's' ? SYS_socket : SYS_acct))
            return 7;
        if (is(step, "exec"))
            return execv(argv[i + 1], argv + i + 1);
        if (is(step, "wait"))
            wait_for_line();
        if (is(step, "kill"))
            raise(SIGKILL);
    }
    return 0;
}
'''

PLUGIN = '''static volatile int work;
__attribute__((noinline)) static void NAME(void (*back)(void))
{
    back(); // at plugin
    work++;
}

void enter(void (*back)(void))
{
    NAME(back);
    work++;
}
'''

SHOP = '''#include "ut_app.h"
#include <execinfo.h>
static volatile int work;
namespace shop {
template <typename Item> struct Basket {
    __attribute__((noinline)) void add(const Item &, int)
    {
        void *frames[32];
        int count = backtrace(frames, 32); // at add
        Trc_stack("f", count, frames);
        work++;
    }
    __attribute__((always_inline)) void operator+=(const Item &item)
    {
        add(item, work); // at operator
        work++;
    }
};
namespace {
__attribute__((noinline)) void fill(char)
{
    Basket<long>() += work; // at fill
    work++;
}
}
}
int main()
{
    shop::fill(work); // at shop
    return work < 0;
}
'''

# It knows nothing of tdftrace.
SPINNER = r'''#include <stdio.h>
#include <time.h>
#include <unistd.h>
static volatile unsigned work;
__attribute__((noinline)) static void spin(void)
{
    for (int i = 0; i < 1000000; i++) work++; // at spin
}

int main(void)
{
    while (clock() < CLOCKS_PER_SEC / 5)
        spin(); // at spinner
    printf("%d\n", getpid());
    fflush(stdout);
    return getchar() != EOF;
}
'''

SOURCES = {"walker.c": WALKER, "plugin.c": PLUGIN, "shop.cpp": SHOP, "spinner.c": SPINNER}
LINES = {mark: f"{name}:{number}" for name, text in SOURCES.items()
         for number, line in enumerate(text.splitlines(), 1)
         for mark in re.findall(r"// at (\w+)$", line)}


def compile_source(compiler, source, output, *flags):
    if not shutil.which(compiler):
        pytest.skip(f"{compiler} is not installed")
    if not Path(source).exists():
        Path(source).write_text(SOURCES[source])
    if "<execinfo.h>" in Path(source).read_text():
        skip_on("musl", "has no backtrace")
    language = "-xc++" if "++" in compiler else "-xc"
    run(compiler, "-g", "-O2", *STRICT, language, source, "-o", output, *flags)
    return f"./{output}"


def build_traced(compiler, source, output, *flags):
    Path("app.tdf").write_text(TDF)
    tool("gen", "app.tdf")
    return compile_source(compiler, source, output, "ut_app.c", "-xnone", *flags, *link_flags())


def build_plugin(name, *flags, output=None):
    return compile_source("gcc", "plugin.c", output or f"lib{name}.so", "-shared", "-fPIC",
                          f"-DNAME={name}", *flags)
