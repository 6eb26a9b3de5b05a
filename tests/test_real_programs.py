"""Real programs do a job under every probe as they do it alone, and all of them is in the trace."""
import contextlib
import gzip
import json
import lzma
import os
import random
import re
import signal
import socket
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

import pytest

from support import ROOT, TDFTRACE, files, needs, run, tool, unsanitized

pytestmark = unsanitized
SOURCES = ROOT / "tests/real"
PATIENCE = 60
INPUT = " ".join(map(str, random.Random(1).choices(range(5000), k=500_000))).encode()


class Job(NamedTuple):
    """What a program did, and its own account of who took part."""
    results: tuple
    pids: set
    file_name: str
    times_opened: int


class Program:
    """Runs in a process group of its own, which is killed at the end of the block."""

    def __init__(self, *command):
        with open("stdout", "w") as output, open("stderr", "w") as errors:
            self.process = subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=output,
                                            stderr=errors, start_new_session=True)

    def __enter__(self):
        return self

    def __exit__(self, *error):
        with contextlib.suppress(ProcessLookupError):
            os.killpg(self.process.pid, signal.SIGKILL)
        self.process.wait()

    def wait_until(self, condition):
        deadline = time.monotonic() + PATIENCE
        while not condition():
            assert self.process.poll() is None, Path("stderr").read_text()
            assert time.monotonic() < deadline, "the program hangs"
            time.sleep(0.02)

    def ending(self):
        """Its status and output, without what `run` says for itself."""
        status = self.process.wait(PATIENCE)
        errors = re.sub(r"(?m)^tdftrace: .*\n", "", Path("stderr").read_text())
        return status, Path("stdout").read_bytes(), errors


def announced_pids():
    return {int(path.suffix[1:]) for path in files("pid.*")}


def connect(path):
    client = socket.socket(socket.AF_UNIX)
    client.settimeout(PATIENCE)
    if client.connect_ex(str(path)) == 0:
        return client
    client.close()
    return None


def is_listening(path):
    client = connect(path)
    if client:
        client.close()
    return bool(client)


def fetch(path, headers):
    with connect(path) as client, client.makefile("rb") as stream:
        client.sendall(b"GET /input.txt HTTP/1.0\r\n" + headers + b"\r\n")
        head, body = stream.read().split(b"\r\n\r\n", 1)
    return head.split(b"\r\n")[0], body


def user_of(pid):
    return int(re.search(r"Uid:\s+(\d+)", Path(f"/proc/{pid}/status").read_text())[1])


def nginx(launcher):
    here = Path.cwd()
    temporary = "".join(f"{kind}_temp_path {here}/{kind};"
                        for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
    Path("nginx.conf").write_text(f"""
        daemon off; worker_processes 2; pid {here}/master; error_log {here}/log notice;
        events {{}}
        http {{
            access_log off; gzip on; gzip_types *; gzip_http_version 1.0; {temporary}
            server {{ listen unix:{here}/socket; root {here}; }}
        }}""")

    def workers():
        return re.findall(r"start worker process (\d+)", Path("log").read_text())

    with Program(*launcher, "nginx", "-p", here, "-e", "log", "-c", "nginx.conf") as server:
        server.wait_until(lambda: is_listening("socket") and len(workers()) == 2)
        pages = [fetch("socket", headers) for headers in [b"", b"Accept-Encoding: gzip\r\n"] * 3]
        server.wait_until(lambda: all(user_of(pid) != 0 for pid in workers()))
        master = int(Path("master").read_text())
        os.kill(master, signal.SIGQUIT)
        ending = server.ending()
    assert pages[0][1] == gzip.decompress(pages[1][1]) == INPUT
    complaints = re.findall(r"\[(?!notice)\w+\] \S+ (.*)", Path("log").read_text())
    return Job((ending, pages, complaints), {master, *map(int, workers())}, "input.txt", len(pages))


def ask_redis(*words, **more):
    return run("redis-cli", "-s", "socket", *words, **more).stdout


@contextlib.contextmanager
def redis_server(launcher):
    with Program(*launcher, "redis-server", "--port", "0", "--unixsocket", "socket", "--save", "",
                 "--logfile", "log") as server:
        server.wait_until(lambda: is_listening("socket") and ask_redis("ping") == "PONG\n")
        yield server


def redis(launcher):
    values = INPUT.decode().split()[:2000]
    keys = [f"key{number}" for number in range(len(values))]
    with redis_server(launcher) as server:
        replies = ask_redis(input="".join(map("set {} {}\n".format, keys, values)) + "bgsave\n")
        server.wait_until(lambda: "rdb_bgsave_in_progress:0" in ask_redis("info"))
        assert "rdb_last_bgsave_status:ok" in ask_redis("info")
        parent = int(re.search(r"process_id:(\d+)", ask_redis("info"))[1])
        ask_redis("shutdown", "nosave")
        ending = server.ending()
    saver = int(re.search(r"Background saving started by pid (\d+)", Path("log").read_text())[1])
    with redis_server([]):
        saved = ask_redis("dbsize"), ask_redis("mget", *keys).split()
    assert saved[1] == values
    return Job((ending, replies, saved), {parent, saver}, f"temp-{saver}.rdb", 1)


def cgo(launcher):
    # One build serves both runs.
    home = Path.cwd().parent
    if not (home / "sums").exists():
        run("go", "build", "-o", home / "sums", SOURCES / "sums.go", timeout=300,
            env={"CGO_ENABLED": "1", "GOCACHE": f"{home}/cache", "GOPATH": f"{home}/go",
                 "GOPROXY": "off"})
    with Program(*launcher, home / "sums") as program:
        ending = program.ending()
    assert ending[0] == 3 and len(announced_pids()) == 2, ending
    return Job(ending, announced_pids(), "input.txt", 2 * 8)


def xz(launcher):
    script = ": >pid.$$; exec xz -1 --threads=4 --block-size=256KiB --stdout input.txt"
    with Program(*launcher, "sh", "-c", script) as program:
        ending = program.ending()
    assert lzma.decompress(ending[1]) == INPUT
    return Job(ending, announced_pids(), "input.txt", 1)


def python(launcher):
    with Program(*launcher, sys.executable, "-B", SOURCES / "pools.py") as program:
        ending = program.ending()
    assert ending[0] == 0 and len(announced_pids()) == 1 + 3 * 2, ending
    return Job(ending, announced_pids(), "input.txt", 3 * 4)


def java(launcher):
    """The JVM recovers from faults of its own making: null checks, and its stack's guard."""
    options = ["-Xmx128m", "-XX:-UsePerfData"]
    with Program(*launcher, "java", *options, SOURCES / "Faults.java") as program:
        ending = program.ending()
    assert ending[0] == 0 and len(announced_pids()) == 1, ending
    return Job(ending, announced_pids(), "input.txt", 4)


@pytest.fixture
def public_folder():
    """Unlike a test's own, it can be read by a server that has changed its user."""
    with tempfile.TemporaryDirectory() as name:
        os.chmod(name, 0o755)
        yield Path(name)


def do_in(folder, job, launcher):
    folder.mkdir()
    (folder / "input.txt").write_bytes(INPUT)
    for path in (folder, folder / "input.txt"):
        path.chmod(0o755)
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        return job(launcher)


def causes_in(*paths):
    report = json.loads(tool("report", "verdict", "--json", *paths).stdout)
    return {verdict["cause"] for verdict in report["verdicts"]}


def rows(question):
    return json.loads(tool("query", "--json", question, *files("trace*.tdft")).stdout)


@pytest.mark.parametrize("job", [
    pytest.param(nginx, marks=needs("nginx")),
    pytest.param(redis, marks=[needs("redis-server"), needs("redis-cli")]),
    pytest.param(cgo, marks=needs("go")),
    pytest.param(xz, marks=needs("xz")),
    pytest.param(java, marks=needs("javac")),
    python])
def test_a_real_job_is_unchanged_and_wholly_recorded(job, public_folder):
    plain = do_in(public_folder / "plain", job, [])
    probed = do_in(public_folder / "probed", job,
                   [TDFTRACE, "run", "--probe", "all", "-o", Path.cwd() / "trace.tdft", "--"])
    assert probed.results == plain.results

    recorded = rows("select distinct pid from events where component like 'probe%'")
    assert probed.pids - {row["pid"] for row in recorded} == set()
    opens = rows("select pid from events where name like 'Trc_File_%open_Entry' "
                 f"and message like '%{probed.file_name} %'")
    assert len(opens) == probed.times_opened and {row["pid"] for row in opens} <= probed.pids

    assert causes_in("trace.tdft") == {"none"}
    # A child that is terminated, or exits by a bare system call, leaves no word of its end.
    assert causes_in(*files("trace*.tdft")) <= {"none", "unknown"}
