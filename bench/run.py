"""The benchmarks. Name parts on the command line to run only those."""
import os
import shutil
import sys
import tempfile
from functools import partial
from pathlib import Path

from harness import (BUILD, ROOT, TDFTRACE, has_lttng, interleaved, judge, lttng_daemon,
                     lttng_session, missing, peak_mib, run, seconds, show)

LOAD = BUILD / "bench/bench_load"
LOAD_LTTNG = BUILD / "bench/bench_load_lttng"
ALLOCATING = ["sqlite3", "-lookaside", "0", "0", ":memory:",
              "select count(distinct printf('%d-%s', value % 5000, hex(value)))"
              " from generate_series(1, 1000000)"]


def recording() -> None:
    with lttng_session(None):
        lines = run(BUILD / "bench/bench_record").splitlines()
    ns = {line.split(": ")[0]: float(line.split(": ")[1]) for line in lines}
    for name, value in ns.items():
        show(name, value, "ns")
    judge("pointer + int / floor", ns["small"] / ns["floor"], "x", most=1.2)
    judge("with a string / floor", ns["large"] / ns["floor"], "x", most=1.5)
    judge("with a string, through OMR's ABI / floor", ns["omr large"] / ns["floor"], "x", most=2.5)
    judge("two threads / one", ns["two threads"] / ns["one thread"], "x", most=1.15)
    judge("p99.99 / median", ns["small p99.99"] / ns["small median"], "x", most=4)
    if has_lttng():
        judge("off / LTTng", ns["off"] / ns["lttng off"], "x", most=1.2)
        judge("LTTng / pointer + int", ns["lttng small"] / ns["small"], "x", least=8)
    else:
        missing("LTTng")
    if "quill small" in ns:
        judge("pointer + int / Quill", ns["small"] / ns["quill small"], "x", most=1.1)
        judge("with a string / Quill", ns["large"] / ns["quill large"], "x", most=1)
    else:
        missing("Quill")


def code_size(calls: int) -> int:
    Path("sites.c").write_text('#include "ut_bench.h"\nvoid work(void);\nvoid f(void *p, int n) {\n'
                               + "Trc_Bench_small(p, n); work();\n" * calls
                               + "work();\n" * (200 - calls) + "}\n")
    run("gcc", "-O2", f"-I{ROOT}/include", "-c", "sites.c")
    sections = [line.split() for line in run("size", "-A", "sites.o").splitlines()]
    return sum(int(words[1]) for words in sections if words and words[0].startswith(".text"))


def building() -> None:
    start = interleaved(301, {name: partial(seconds, BUILD / "bench" / name)
                              for name in ("bench_start", "bench_start_plain")})
    judge("start-up and exit, added", 1e3 * (start["bench_start"] - start["bench_start_plain"]),
          "ms", most=1)
    run(TDFTRACE, "gen", ROOT / "bench/bench.tdf")
    judge("code for each pointer + int call site", (code_size(200) - code_size(100)) / 100, "bytes",
          most=40)
    for path in Path(os.environ.get("TDFTRACE_CORPUS", "none")).glob("tdf/*/j9shr.tdf"):
        run(TDFTRACE, "gen", path)
        compiling = partial(seconds, "gcc", "-O2", f"-I{ROOT}/include", "-c", "ut_j9shr.c")
        judge("compiling ut_j9shr.c at -O2", interleaved(3, {"": compiling})[""], "s", most=2)
        return
    missing("The corpus's j9shr.tdf")


def stream(threads: int, events: int, name: str = "ours.tdft") -> float:
    Path(name).unlink(missing_ok=True)
    return seconds(LOAD, threads, events // threads, TDFTRACE=f"output={name}")


def stream_lttng(threads: int, events: int) -> float:
    with lttng_session("ctf"):
        return seconds(LOAD_LTTNG, threads, events // threads)


def size(path: str) -> int:
    everything = [Path(path), *Path(path).rglob("*")]
    return sum(file.stat().st_size for file in everything if file.is_file())


def streaming() -> None:
    events = 10_000_000
    for threads in (1, 8):
        cases = {"ours": partial(stream, threads, events)}
        if has_lttng():
            cases["lttng"] = partial(stream_lttng, threads, events)
        times = interleaved(3, dict(cases))
        for name, time in times.items():
            show(f"{name}, {threads} writing", events / time / 1e6, "M events/s")
        if has_lttng():
            judge("ours / LTTng", times["lttng"] / times["ours"], "x", least=4)
    show("ours", size("ours.tdft") / events, "bytes/event")
    if has_lttng():
        show("lttng", size("ctf") / events, "bytes/event")
        judge("bytes / LTTng's", size("ours.tdft") / size("ctf"), "x", most=0.7)
    else:
        missing("LTTng")


def convert(name: str, to: str) -> str:
    run(TDFTRACE, "export", "--to", to, name, "-o", f"{name}.{to}")
    return f"{name}.{to}"


def reading() -> None:
    events = 5_000_000
    stream(8, events)
    count = "select count(*) from Trc_Bench_large where size > 1000"
    commands: dict[str, list[str | Path]] = {
        "format .tdft": [TDFTRACE, "format", "ours.tdft"],
        "format .trc": [TDFTRACE, "format", convert("ours.tdft", "trc")],
        "jsonl": [TDFTRACE, "export", "--to", "jsonl", "ours.tdft"],
        "query": [TDFTRACE, "query", count, "ours.tdft"],
        "report": [TDFTRACE, "report", "ours.tdft"],
    }
    has_peer = has_lttng() and shutil.which("babeltrace2")
    if has_peer:
        stream_lttng(8, events)
        commands["babeltrace2"] = ["babeltrace2", "ctf"]
    times = interleaved(3, {name: partial(seconds, *words) for name, words in commands.items()})
    for name, time in times.items():
        show(name, events / time / 1e6, "M events/s")
    for name in ("query", "report"):
        judge(f"{name} / format, in time", times[name] / times["format .tdft"], "x", most=1)
    archive = size(convert("ours.tdft", "tdft"))
    show("archive", archive / events, "bytes/event")
    if not has_peer:
        missing("babeltrace2 or LTTng")
        return
    for name, least in (("format .tdft", 16), ("format .trc", 16), ("jsonl", 5)):
        judge(f"{name} / babeltrace2", times["babeltrace2"] / times[name], "x", least=least)
    judge("archive / LTTng's bytes", archive / size("ctf"), "x", most=0.35)


def memory() -> None:
    for threads, events in ((8, 5_000_000), (8, 50_000_000), (2000, 5_000_000)):
        stream(threads, events)
        for name in ("ours.tdft", convert("ours.tdft", "trc")):
            label = f"format {Path(name).suffix}, {events // 10**6} M events, {threads} threads"
            judge(label, peak_mib(TDFTRACE, "format", name), "MiB", most=64)
            show("  time for each event", 1e9 * seconds(TDFTRACE, "format", name) / events, "ns")
    for to in ("jsonl", "csv", "chrome", "sqlite", "trc", "tdft"):
        judge(f"export --to {to}, 5 M events, 2000 threads",
              peak_mib(TDFTRACE, "export", "--to", to, "ours.tdft", "-o", "out"), "MiB", most=128)
        Path("out").unlink()


def probed(probe: str, command: list[str]) -> list[str]:
    return [str(TDFTRACE), "run", "-o", "probed.tdft", "--probe", probe, "--", *command]


def time_allocating() -> dict[str, float]:
    commands = {"plain": ALLOCATING, "mem": probed("mem", ALLOCATING)}
    times = interleaved(5, {name: partial(seconds, *words) for name, words in commands.items()})
    for name, time in times.items():
        show(f"sqlite3 allocating, {name}", time, "s")
    return times


def time_computing(rows: int) -> dict[str, float]:
    command = ["sqlite3", ":memory:",
               f"select sum(value * value % 7) from generate_series(1, {rows})"]
    return interleaved(41, {"plain": partial(seconds, *command),
                            "cpu": partial(seconds, *probed("cpu", command))})


def probes() -> None:
    time_allocating()
    brief = time_computing(500_000)
    show("sqlite3 computing briefly, plain", brief["plain"], "s")
    show("added by --probe cpu", 1e3 * (brief["cpu"] - brief["plain"]), "ms")
    times = time_computing(10_000_000)
    show("sqlite3 computing, plain", times["plain"], "s")
    judge("added by --probe cpu", 100 * (times["cpu"] / times["plain"] - 1), "%", most=2)


def main() -> None:
    parts = {part.__name__: part
             for part in (recording, building, streaming, reading, memory, probes)}
    names = sys.argv[1:] or list(parts)
    if not set(names) <= set(parts):
        sys.exit(f"The parts are: {' '.join(parts)}")
    # Root's LTTng daemon listens in /run. A private one keeps ours apart from any other.
    if os.geteuid() == 0 and has_lttng() and "BENCH_HAS_OWN_RUN" not in os.environ:
        os.environ["BENCH_HAS_OWN_RUN"] = "1"
        script = 'mount -t tmpfs none /run && exec "$@"'
        os.execvp("unshare", ["unshare", "-m", "sh", "-c", script, "-", sys.executable, *sys.argv])
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        with lttng_daemon():
            for name in names:
                print(name.capitalize(), flush=True)
                parts[name]()


main()
