"""Timing, reporting, and a private LTTng daemon."""
import contextlib
import os
import shutil
import statistics
import subprocess
import time
from collections.abc import Callable, Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
BUILD = Path(os.environ.get("TDFTRACE_BUILD", ROOT / "build-bench")).resolve()
TDFTRACE = BUILD / "bin/tdftrace"
Word = str | int | Path


def run(*command: Word, **variables: str) -> str:
    return subprocess.run([str(word) for word in command], env={**os.environ, **variables},
                          check=True, text=True, stdout=subprocess.PIPE).stdout


def seconds(*command: Word, **variables: str) -> float:
    start = time.perf_counter()
    subprocess.run([str(word) for word in command], env={**os.environ, **variables}, check=True,
                   stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    return time.perf_counter() - start


def interleaved(rounds: int, cases: dict[str, Callable[[], float]]) -> dict[str, float]:
    """Each case's median, from taking them in turn."""
    samples = [{name: case() for name, case in cases.items()} for _ in range(rounds)]
    return {name: statistics.median(sample[name] for sample in samples) for name in cases}


def peak_mib(*command: Word) -> float:
    seconds("/usr/bin/time", "-f", "%M", "-o", "peak", *command)
    return int(Path("peak").read_text()) / 1024


def show(label: str, value: float, unit: str) -> None:
    print(f"  {label:<58}{value:>10.2f} {unit}", flush=True)


def judge(label: str, value: float, unit: str, *, most: float = 0, least: float = 0) -> None:
    target = f"at most {most:g}" if most else f"at least {least:g}"
    is_met = value <= most if most else value >= least
    show(label, value, f"{unit:<6}{target:<14}{'met' if is_met else 'MISSED'}")


def missing(peer: str) -> None:
    print(f"  {peer} is missing, so there is no comparison with it")


def has_lttng() -> bool:
    return bool(shutil.which("lttng-sessiond")) and (BUILD / "bench/bench_load_lttng").exists()


@contextlib.contextmanager
def lttng_daemon() -> Iterator[None]:
    if not has_lttng():
        yield
        return
    os.environ.update(LTTNG_HOME=os.getcwd(), LTTNG_UST_ALLOW_BLOCKING="1")
    with subprocess.Popen(["lttng-sessiond", "--no-kernel", "--quiet"]) as daemon:
        try:
            while subprocess.run(["lttng", "-n", "list"], capture_output=True).returncode != 0:
                if daemon.poll() is not None:
                    raise RuntimeError("lttng-sessiond did not start")
                time.sleep(0.1)
            yield
        finally:
            daemon.terminate()


@contextlib.contextmanager
def lttng_session(folder: str | None) -> Iterator[None]:
    """Streams without loss into the folder, or else keeps a ring. Both have 8 MiB of buffers."""
    if not has_lttng():
        yield
        return
    shutil.rmtree(folder or "none", ignore_errors=True)
    destination = f"--output={Path(folder).resolve()}" if folder else "--snapshot"
    run("lttng", "-n", "create", "bench", destination)
    run("lttng", "-n", "enable-channel", "-u", "--subbuf-size=1M", "--num-subbuf=4", "ring",
        "--blocking-timeout=inf" if folder else "--overwrite")
    run("lttng", "-n", "enable-event", "-u", "-c", "ring", "bench:small,bench:large")
    run("lttng", "-n", "start")
    try:
        yield
    finally:
        run("lttng", "-n", "destroy")
