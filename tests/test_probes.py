"""run --probe, on programs that have no tracepoints."""
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from probing import compiled, probed
from support import (PROGRAMS, ROOT, TDFTRACE, events, files, leftovers, messages, needs_glibc, run,
                     skip_on, unsanitized)
from test_reports import report

pytestmark = unsanitized
JAVA = """public class T { public static void main(String[] a) throws Exception {
    long[] sums = new long[4]; Thread[] all = new Thread[4];
    for (int i = 0; i < 4; i++) { int n = i; all[i] = new Thread(() -> {
        for (int j = 0; j < 3000000; j++) sums[n] += String.valueOf(j).length();
    }); all[i].start(); }
    for (Thread t : all) t.join(); System.out.println(sums[3]); System.exit(4); } }"""


@pytest.mark.parametrize("command", [
    ["sh", "-c", "seq 20000 | sort -r | uniq | tail -3; ls /proc/self/fd; exit 3"],
    ["sh", "-c",
     "rm -rf g; git init -q g; cd g; seq 9 >f; git add f; git write-tree; git status -s"],
    ["sqlite3", ":memory:", "select count(distinct hex(value)) from generate_series(1, 200000)"],
    ["perl", "-MPOSIX", "-e", "my %h = map { $_ => 1 } 1..200000; print scalar(keys %h), `echo x`"],
    [sys.executable, "-c", "import json, sqlite3, subprocess, threading\n"
     "t = threading.Thread(target=lambda: print(len(json.dumps(list(range(900000))))))\n"
     "t.start(); t.join(); print(subprocess.run(['echo', 'x'], capture_output=True).stdout)"],
    ["node", "-e", "console.log(Array.from({length: 2e6}, (_, i) => `${i}`).join().length)"],
    ["java", "T.java"],
], ids=["pipeline", "git", "sqlite3", "perl", "python3", "node", "java"])
def test_real_programs_behave_the_same(command):
    if not shutil.which(command[0]):
        pytest.skip(f"{command[0]} is not installed")
    if command[0] == "node":
        skip_on("glibc-2.17", "is run without getrandom, which node needs")
    Path("T.java").write_text(JAVA)
    plain = run(*command, status=None)
    result = probed("all", *command, status=plain.returncode)
    assert result.stdout == plain.stdout != ""
    assert [line for line in result.stderr.splitlines() if "beside" not in line] == \
        plain.stderr.splitlines()
    assert report("memory", *files("p*.tdft"))["totals"]["allocations"] > 10 and leftovers() == []


@pytest.fixture
def planted():
    run("g++", "-O2", "-g", "-fomit-frame-pointer", ROOT / "tests/probed/planted.cpp", "-o",
        "planted")
    return "./planted"


@pytest.mark.parametrize("arguments, status", [([], 0), (["kill"], 137)])
def test_a_planted_leak_and_hot_function(planted, arguments, status):
    probed("mem,cpu", planted, *arguments, status=status, env={"PLANTED_HOT": "1"})
    Path(planted).unlink()
    live = {row["site"]: (row["blocks"], row["bytes"])
            for row in report("memory", "p.tdft")["live"]}
    assert live["leak_blocks (planted.cpp:16)"] == (25, 25000)
    assert live["shop::forget(int) (planted.cpp:23)"] == (1, 7777)
    hottest = report("profile", "p.tdft")["hot"][0]
    assert (hottest["name"], hottest["caller"]) == ("hot_loop", "hot_caller")
    assert hottest["self_share"] > 80


def test_files_mappings_and_signals():
    probed("file,vmem,signal", sys.executable, "-c", """import mmap, os, signal
os.write(os.open('f', os.O_CREAT | os.O_WRONLY), b'abc'); os.unlink('f')
mmap.mmap(-1, 123456).close()
signal.signal(10, print); os.kill(os.getpid(), 10)
try: open('.', 'w')
except OSError: pass""")
    text = "\n".join(messages("p.tdft"))
    for words in ["open path=f ", "write took bytes=3", "unlink path=f", "size=123456 protection=3",
                  "installed for signal=10", "sending signal=10"]:
        assert words in text
    failure = report("failures", "p.tdft")["failures"][0]
    assert (failure["operation"], failure["subject"], failure["error"][:6]) == \
        ("open", ".", "EISDIR")
    assert "Trc_File_read" in [row["name"] for row in report("spans", "p.tdft")["spans"]]


@needs_glibc
def test_dlopen_still_searches_the_callers_runpath():
    Path("lib").mkdir()
    run("gcc", "-shared", "-xc", "-", "-o", "lib/libmine.so", input="int x;")
    run("gcc", "-xc", "-", "-o", "host", "-Wl,--enable-new-dtags,-rpath,$ORIGIN/lib",
        "-Wl,--no-as-needed", "-lpthread", "-ldl",
        input='#include <dlfcn.h>\nint main(void) { void *h = dlopen("libmine.so", RTLD_NOW);'
              'return !h || !dlopen("$ORIGIN/lib/libmine.so", RTLD_NOW) || dlclose(h); }')
    probed("dl", "./host")
    assert [event["args"].get("path") for event in events("p.tdft", "-s", "probe_dl")] == \
        ["libmine.so", "$ORIGIN/lib/libmine.so", None, None]


def test_own_tracepoints_and_probes_share_one_trace():
    probed("mem", PROGRAMS / "subject", "long_note=5")
    assert {event["component"] for event in events("p.tdft")} == {"t", "probe_mem", "probe_map"}
    assert len(files("p*")) == 1


def test_static_and_set_uid_programs_get_a_reason():
    run("gcc", "-static", "-xc", "-", "-o", "alone", input="int main(void) { return 0; }")
    assert "statically linked" in probed("all", "./alone").stderr and files("p*") == []
    Path("script").write_text("#!./alone\n")
    os.chmod("script", 0o755)
    assert "statically linked interpreter" in probed("all", "./script").stderr
    assert "did you mean 'mem'" in probed("meme", "true", status=2).stderr
    if os.geteuid() == 0:
        shutil.copy("/bin/true", "other")
        os.chown("other", 65534, 65534)
        os.chmod("other", 0o4755)
        assert "set-uid" in probed("all", "./other").stderr


@pytest.mark.parametrize("compiler", ["gcc", "clang"])
@pytest.mark.parametrize("sanitizer, fault, finding", [
    ("address", "overflow", "in make_block"), ("thread", "race", "data race")])
def test_sanitized_programs_run_and_still_find_faults(compiler, sanitizer, fault, finding):
    if not shutil.which(compiler):
        pytest.skip(f"{compiler} is not installed")
    program = compiled("sanitized.c", f"-fsanitize={sanitizer}", "-fno-omit-frame-pointer",
                       compiler=compiler)
    if subprocess.run([program], capture_output=True).returncode != 0:
        pytest.skip("this sanitizer does not work here")
    assert probed("all", "sh", "-c", f"ASAN_OPTIONS= {program} && true").stdout == "ran\n"
    opens = messages(*files("p*.tdft"), "-s", "Trc_File_open_Entry")
    assert sum("path=/dev/null" in text for text in opens) == 400
    faulty = subprocess.run([TDFTRACE, "run", "--probe", "all", "--", program, fault],
                            capture_output=True, text=True)
    assert finding in faulty.stderr and faulty.returncode != 0
