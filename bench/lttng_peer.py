"""A private LTTng daemon, and sessions in it."""
import contextlib
import os
import shutil
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path

from harness import run


def hide_other_daemons() -> None:
    """Root's daemon listens in /run, so root starts again with a private one."""
    if os.geteuid() == 0 and "BENCH_HAS_OWN_RUN" not in os.environ:
        os.environ["BENCH_HAS_OWN_RUN"] = "1"
        script = 'mount -t tmpfs none /run && exec "$@"'
        os.execvp("unshare",
                  ["unshare", "-m", "sh", "-c", script, "-", sys.executable, *sys.argv])


@contextlib.contextmanager
def lttng_daemon() -> Iterator[None]:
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
    shutil.rmtree(folder or "none", ignore_errors=True)
    destination = f"--output={Path(folder).resolve()}" if folder else "--snapshot"
    run("lttng", "-n", "create", "bench", destination)
    run("lttng", "-n", "enable-channel", "-u", "--subbuf-size=1M", "--num-subbuf=4", "ring",
        "--blocking-timeout=inf" if folder else "--overwrite")
    run("lttng", "-n", "enable-event", "-u", "-c", "ring", "bench:small,bench:large,bench:five")
    run("lttng", "-n", "start")
    try:
        yield
    finally:
        run("lttng", "-n", "destroy")
