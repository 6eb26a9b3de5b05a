"""Pins a release: stores its traces, headers, generated code and names for test_released.py.

As root, in tests/:  python3 -B -m released.pin PREFIX COMMIT

PREFIX is where that commit is installed. What this writes is never changed afterwards.
"""
import json
import os
import shutil
import socket
import sys
from pathlib import Path

from released import survey
from released.building import build, generate, linking
from released.jvm_trace import write_jvm_trace
from released.store import FIXTURES, FROZEN, HERE, save_expected
from support import ROOT, run

# Traces name their host and their programs, so they are made under names that say nothing.
HOST = "example"
FOLDER = Path("/opt/example")
PREFIX = FOLDER / "tdftrace"
TDFTRACE = PREFIX / "bin/tdftrace"


def record_traces():
    sample = build("sample", PREFIX / "include", *linking("shared", PREFIX))
    run(sample, "values", "calls", "detail", "snap", "enter", "fail", status=-6,
        options="ring={ring.tdft,256k},maxstringlength=32,minimal=sample.11,exception=sample.10")
    run(sample, "values", "flush", "calls", options="output=stream.tdft")
    run(sample, "flood", options="output={limited.tdft,8k}")
    run(sample, "flood", "calls", "kill", options="ring={wrapped.tdft,256k}", status=-9)
    run(sample, "crowd", "kill", options="ring={crowded.tdft,256k}", status=-9)
    # On one CPU the stream is sure to fall behind. The last events are in the ring alone.
    run("taskset", "-c", min(os.sched_getaffinity(0)), TDFTRACE, "run", "-o", "killed.tdft",
        "-x", "buffers=nodynamic,ring={small.tdft,256k}", "--",
        sample, "flood", "flush", "values", "enter", "kill", status=137)
    run(TDFTRACE, "run", "-o", "probed.tdft", "--probe", "mem,vmem,file,cpu", "--",
        sample, "leak", "churn", "files", "calls", "compute")
    run(TDFTRACE, "export", "--to", "tdft", "probed.tdft", "-o", "archive.tdft")
    run(TDFTRACE, "export", "--to", "tdft", *write_jvm_trace(), "-o", "imported.tdft")
    for name in ("crowded.tdft", "killed.tdft"):
        assert survey.json_answer(PREFIX, "report", "summary", name)["trace"]["lost"] > 0, name
    return [Path(f"{name}.tdft") for name in ("ring", "snap", "stream", "limited", "wrapped",
                                              "crowded", "killed", "probed", "archive", "imported")]


def store_trace(trace, release):
    format_version = int.from_bytes(trace.read_bytes()[8:10], "little")
    stored = FIXTURES / str(format_version) / f"{release}-{trace.name}"
    stored.parent.mkdir(exist_ok=True)
    shutil.copyfile(trace, stored)
    save_expected(stored, ".txt", survey.answer(PREFIX, "format", trace))
    save_expected(stored, ".jsonl", survey.answer(PREFIX, "export", "--to", "jsonl", trace))
    save_expected(stored, ".json", json.dumps(survey.figures(PREFIX, trace), indent=1) + "\n")
    return stored


def freeze(folder, target):
    shutil.copytree(folder, target,
                    copy_function=lambda source, copy: shutil.copyfile(source, copy + FROZEN))


def pin(commit):
    release = survey.answer(PREFIX, "--version").split()[1]
    (HERE / release).mkdir()
    freeze(PREFIX / "include", HERE / release / "include")
    freeze(generate(PREFIX), HERE / release / "generated")
    traces = [store_trace(trace, release) for trace in record_traces()]
    probed = survey.record_with_all_probes(PREFIX)
    probes = survey.probe_tracepoints(PREFIX, probed)
    interface = {
        "commit": commit,
        "traces": [str(trace.relative_to(FIXTURES)) for trace in traces],
        "flags": survey.flags(PREFIX),
        "csv": survey.answer(PREFIX, "export", "--to", "csv", probed).splitlines()[0].split(","),
        "columns": survey.columns(PREFIX, "stream.tdft", survey.TABLES),
        "probe_tracepoints": probes,
        "probe_columns": survey.columns(PREFIX, probed, probes),
        "json_keys": survey.json_keys(PREFIX, traces),
    }
    (HERE / release / "interface.json").write_text(json.dumps(interface, indent=1) + "\n")


def main():
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    if "PIN_HAS_OWN_HOST_NAME" not in os.environ:
        os.environ["PIN_HAS_OWN_HOST_NAME"] = "1"
        os.execvp("unshare", ["unshare", "-u", sys.executable, *sys.orig_argv[1:]])
    socket.sethostname(HOST)
    commit = run("git", "-C", ROOT, "rev-parse", "--verify", sys.argv[2] + "^{commit}").stdout
    FOLDER.mkdir()
    try:
        shutil.copytree(sys.argv[1], PREFIX, symlinks=True)
        os.chdir(FOLDER)
        os.environ.pop("TDFTRACE", None)
        os.environ["TDFTRACE_DIR"] = str(FOLDER)
        pin(commit.strip())
    finally:
        shutil.rmtree(FOLDER)


if __name__ == "__main__":
    main()
