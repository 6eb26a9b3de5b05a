"""The runtime keeps to the manual's list of system calls."""
import re
from pathlib import Path

import pytest

from support import LIBC, LIBRARIES, PROGRAMS, ROOT, native_only, needs, run, unsanitized

pytestmark = [native_only, unsanitized]
ROWS = {cells[1].strip(): set(re.findall(r"`(\w+)`", cells[2]))
        for line in (ROOT / "docs/system-calls.md").read_text().splitlines()
        if len(cells := line.split("|")) == 4}
WITHOUT_CALLS = set("""
    dlsym environ freelocale getauxval getpagesize newlocale program_invocation_short_name
    pthread_atfork sys_errlist
    pthread_getcpuclockid pthread_key_create pthread_key_delete pthread_self pthread_setcancelstate
    pthread_setspecific secure_getenv sigaddset sigdelset sigemptyset sigfillset sigismember stpcpy
    syscall sysconf uselocale vsnprintf""".split())
UNDER_OTHER_NAMES = {
    "_exit": "exit_group", "abort": "tgkill", "fstatat": "newfstatat",
    "getrlimit": "prlimit64", "lstat": "newfstatat", "nanosleep": "clock_nanosleep",
    "open": "openat", "pread": "pread64",
    "pthread_create": "clone3", "pthread_join": "futex", "pthread_sigmask": "rt_sigprocmask",
    "pwrite": "pwrite64", "setrlimit": "prlimit64", "sigaction": "rt_sigaction",
    "signal": "rt_sigaction", "signalfd": "signalfd4", "sigpending": "rt_sigpending",
    "sigprocmask": "rt_sigprocmask", "sigtimedwait": "rt_sigtimedwait", "stat": "newfstatat",
    "waitpid": "wait4"}
THREADS = "clone3 mmap mprotect munmap brk rseq set_robust_list rt_sigaction getrandom exit"


def allowed(*beginnings):
    calls = set().union(*(calls for when, calls in ROWS.items() if when.startswith(beginnings)))
    return calls | (ROWS["musl, or glibc before 2.34"] if LIBC else set())


def test_every_call_that_the_code_can_make_is_listed():
    listing = run("nm", "-D", "--undefined-only", LIBRARIES / "libtdftrace.so").stdout
    imports = set(re.findall(r" U (\w+)", listing))
    calls = {UNDER_OTHER_NAMES.get(name, name) for name in imports - WITHOUT_CALLS
             if name in UNDER_OTHER_NAMES or not re.match("_|mem(?!fd)|str", name)}
    for folder in "runtime control options template signals unwind loader layout base".split():
        for source in (ROOT / "src" / folder).rglob("*.[ch]"):
            if source.name != "newer_linux.h":
                calls |= set(re.findall(r"\bSYS_(\w+)", source.read_text()))
    assert len(calls) > 40 and calls - allowed("") == set()


@needs("strace")
@pytest.mark.parametrize("options, steps, rows, subjects_own", [
    ("", "ticks=1000000 sleep=600 ticks=1 raise=9", [], "rt_sigaction"),
    ("", "threads=70,5 short_threads=70 raise=9", [], THREADS),
    ("print=all,exception=all", "ticks=5 long_note=900 raise=9", ["A warning"],
     "rt_sigaction brk getrandom"),
    ("output={o#.tdft,1m,3},count=t.1", "ticks=600000 flush snap= snap=a", ["A stream"], ""),
    ("", "forks=20,10 raw_fork=10", ["A stream", "A fork"], "clone set_robust_list"),
    ("output=o.tdft", "forks=3,1000", ["A stream", "A fork"], "clone set_robust_list"),
    ("trigger=tpnid{t.0,coredump},trigger=tpnid{t.0,sleep},sleeptime=1ms,trigger=tpnid{t.0,abort}",
     "ticks=1", ["A warning", "The actions"], ""),
])
def test_each_occasion_needs_only_its_rows(options, steps, rows, subjects_own):
    run("strace", "-f", "-o", "calls", PROGRAMS / "subject", "sleep=1", *steps.split(),
        options=options, status=None)
    calls = re.findall(r"^\d+ +(\w+)\(", Path("calls").read_text(), re.MULTILINE)
    start = next(i for i, call in enumerate(calls) if call.endswith("nanosleep"))
    after_start = set(calls[start:])
    own = {"clock_nanosleep", "exit_group", *subjects_own.split()}
    assert "gettid" in after_start
    assert after_start - own - allowed("Any tracepoint", *rows) == set()
