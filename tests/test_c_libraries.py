"""What stands in for the features of a recent glibc. tests/on-libc runs these on the others."""
import pytest

from probing import compiled, probed
from support import (LIBC, LIBRARIES, ROOT, build_program, events, messages, native_only, run,
                     unsanitized)

pytestmark = [native_only, unsanitized]


def build(name, source, *flags):
    run("gcc", "-D_GNU_SOURCE", "-xc", "-", "-o", name, *flags, input=source)
    return f"./{name}"


@pytest.mark.parametrize("kind", ["-pie", "-no-pie"])
def test_objects_are_found_as_the_loader_lists_them(kind):
    places = [[], ["-Wl,-Ttext-segment=0x30000000"], ["-Wl,-z,noseparate-code"],
              ["-Wl,--hash-style=sysv,-Ttext-segment=0x40000000"], []]
    libraries = [build(f"lib{i}.so", "int f(void) { return 1; }", "-shared", "-fPIC", *flags)
                 for i, flags in enumerate(places)]
    sources = [ROOT / "src" / name for name in
               ("loader/object_search.c", "loader/link_maps.c", "base/readable.c")]
    program = compiled("object_search.c", "-fPIE", kind, f"-I{ROOT}/src", f"-I{ROOT}/include",
                       "-Wl,-z,max-page-size=0x200000", *sources)
    right, wrong = map(int, run(program, *libraries).stdout.split())
    assert right > 20000 and wrong == 0


def test_a_program_finds_the_same_functions_with_the_probes_as_without():
    listing = run("nm", "-Dj", "--defined-only", "--without-symbol-versions",
                  LIBRARIES / "tdftrace/libtdftrace-probes.so").stdout
    names = [name for name in listing.split()
             if not name.startswith(("_Z", "GLIBC_", "__asan", "__abort_msg", "_init", "_fini"))]
    program = build("ask", """#include <dlfcn.h>
        #include <stdio.h>
        extern char statx __attribute__((weak)), epoll_pwait2 __attribute__((weak));
        int main(int count, char **names) {
            printf("%d %d", !&statx, !&epoll_pwait2);
            for (int i = 1; i < count; i++)
                printf(" %s=%d", names[i], !dlsym(RTLD_DEFAULT, names[i]));
        }""", "-fPIC", "-Wl,--no-as-needed", "-lpthread")
    assert len(names) > 150
    assert probed("all", program, *names).stdout == run(program, *names).stdout


def test_a_later_library_keeps_its_own_copy_of_a_newer_function():
    build("compat.so", """int puts(const char *);
        void closefrom(int first) { puts("its own"); }
        void run(void) { closefrom(100); }""", "-shared", "-fPIC")
    program = build("host", """#include <dlfcn.h>
        int main(void) { ((void (*)(void))dlsym(dlopen("./compat.so", RTLD_NOW), "run"))(); }""")
    assert probed("all", program).stdout == run(program).stdout


def test_a_tracepoint_leaves_libcs_own_signals_blocked():
    """On musl, the next expiry would otherwise kill the process."""
    build_program('Executable=app\nTraceEvent=Trc_App_x NoEnv Template="expired"\n', """
        #include "ut_app.h"
        #include <signal.h>
        #include <time.h>
        #include <unistd.h>
        static void on_expiry(union sigval unused) { Trc_App_x(); usleep(10000); }
        int main(void) {
            struct sigevent event = {.sigev_notify = SIGEV_THREAD,
                                     .sigev_notify_function = on_expiry};
            timer_t timer;
            timer_create(CLOCK_MONOTONIC, &event, &timer);
            timer_settime(timer, 0, &(struct itimerspec){{0, 2000000}, {0, 2000000}}, NULL);
            usleep(200000);
        }""")
    run("./program", options="ring=r.tdft")
    assert set(messages()) == {"expired"}


@pytest.mark.parametrize("probes", ["cpu", "all"])
def test_sampling_outlasts_the_making_of_a_timer_with_a_thread(probes):
    program = build("timer", """#include <signal.h>
        #include <time.h>
        static void on_expiry(union sigval unused) {}
        int main(void) {
            struct sigevent event = {.sigev_notify = SIGEV_THREAD,
                                     .sigev_notify_function = on_expiry};
            timer_t timer;
            int error = timer_create(CLOCK_MONOTONIC, &event, &timer);
            while (clock() < CLOCKS_PER_SEC / 4)
                continue;
            return error;
        }""")
    probed(probes, program)
    assert len(events("p.tdft", "-s", "Trc_Cpu_sample")) > 5


@pytest.mark.parametrize("probes", ["cpu", "mem", "all"])
def test_a_thread_with_little_stack_is_cancelled_at_any_moment(probes):
    program = build("cancel", """#include <pthread.h>
        #include <stdlib.h>
        #include <unistd.h>
        static void *spin(void *unused) {
            volatile char used[4096] = {0};
            free(malloc(10));
            pthread_setcanceltype(PTHREAD_CANCEL_ASYNCHRONOUS, NULL);
            for (;;)
                used[0]++;
        }
        int main(void) {
            pthread_attr_t small;
            pthread_t thread;
            pthread_attr_init(&small);
            pthread_attr_setstacksize(&small, STACK);
            pthread_create(&thread, &small, spin, NULL);
            usleep(50000);
            return pthread_cancel(thread) || pthread_join(thread, NULL);
        }""", f"-DSTACK={(16 if LIBC == 'musl' else 32) << 10}")
    assert probed(probes, program).returncode == run(program).returncode == 0
