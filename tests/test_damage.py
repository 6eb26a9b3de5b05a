"""Whole pages go wrong in every kind of file. The undamaged file says what really happened."""
import json
import os
import random
import subprocess
from pathlib import Path

import pytest

import trc_writer
from support import SUBJECT, TDFTRACE, Running, needs, scaled, subject, tool, unsanitized

PAGE = 4096
# TDFTRACE_DAMAGE_TRIALS makes a longer search of it.
TRIALS = int(os.environ.get("TDFTRACE_DAMAGE_TRIALS", max(scaled(20), 3)))
# Records of one size line up on every page, so that one page can pass for another.
ALIKE = [f"note={n:022}" for n in range(1500)]
MIXED = ["threads=3,400", "long_note=1000", "ticks=500"]


def written(options, steps):
    return lambda: subject(*steps, options=options)


def killed(options, steps):
    def record():
        with Running(*steps, "wait", options=options):
            pass
    return record


def snapped():
    with Running(*MIXED, "wait") as running:
        tool("snap", running.pid, "-o", "t.tdft")


def archived():
    for name in ("a.tdft", "b.tdft", "c.tdft"):
        subject("short_threads=20", *MIXED, options=f"output={name}")
    tool("export", "--to", "tdft", "-o", "t.tdft", "a.tdft", "b.tdft", "c.tdft")


def completed_by_run():
    tool("run", "-o", "t.tdft", "--", *SUBJECT, "ticks=2000", "flush", "ticks=2000", "raise=9",
         status=None)


KINDS = {
    "ring": written("ring={t.tdft,256k}", MIXED),
    "ring of like records": written("ring=t.tdft", ALIKE),
    "killed ring": killed("ring={t.tdft,1m}", MIXED),
    "killed ring of like records": killed("ring={t.tdft,1m}", ALIKE),
    "wrapped ring": written("ring={t.tdft,256k}", ["ticks=9000"]),
    "snap": snapped,
    "stream": written("output=t.tdft", MIXED),
    "stream completed by run": completed_by_run,
    "stream in its second half": written("output={t.tdft,64k}", ["ticks=2500"]),
    "stream in its first half again": written("output={t.tdft,64k}", ["ticks=4000"]),
    "archive": archived,
}


def damaged_copies(whole, rng):
    """Yields a description and the bytes. Pages that hold something are chosen most."""
    pages = [whole[at:at + PAGE] for at in range(0, len(whole), PAGE)]
    used = [i for i, page in enumerate(pages) if any(page)]
    for i in rng.sample(used, min(len(used), TRIALS)):
        before, after = b"".join(pages[:i]), b"".join(pages[i + 1:])
        yield f"page {i} zeroed", before + bytes(len(pages[i])) + after
        yield f"page {i} cut out", before + after
        size = i * PAGE + rng.choice([0, rng.randrange(len(pages[i]))])
        yield f"cut at {size}", whole[:size]
    for _ in range(TRIALS):
        i, j = rng.choice(used), rng.choice(rng.choice([used, used, range(len(pages))]))
        swapped = list(pages)
        swapped[i], swapped[j] = pages[j], pages[i]
        yield f"pages {i} and {j} swapped", b"".join(swapped)


def read(path, *more):
    """The status, the complaints, and the events as lines."""
    result = subprocess.run([TDFTRACE, "export", "--to", "jsonl", path, *more],
                            capture_output=True, timeout=120)
    assert result.returncode in (0, 1, 3) and b"Sanitizer" not in result.stderr, result.stderr
    lines = [line for line in result.stdout.splitlines() if b'"type":"Lost"' not in line]
    assert path.endswith(".trc") or len(set(lines)) == len(lines), "an event is there twice"
    return result.returncode, result.stderr, set(lines)


def invented(lines, truth):
    """An event whose definition was lost has only its thread and time to be known by."""
    if not lines:
        return []
    real = {}
    for event in map(json.loads, truth):
        real.setdefault((event["thread"], event["time_ns"]), []).append(event["args"])
    return [event for event in map(json.loads, lines)
            if not any(event["name"] is None or event["args"] == args
                       for args in real.get((event["thread"], event["time_ns"]), []))]


def ticks_before(truth):
    """Those of a half that is being overwritten did happen, and a search past damage meets them."""
    subject(f"ticks={min(json.loads(line)['args']['seq'] for line in truth)}",
            options="output=earlier.tdft")
    return [json.loads(line)["args"] for line in read("earlier.tdft")[2]]


@pytest.mark.parametrize("kind", KINDS)
def test_damage_invents_nothing_and_hides_nothing(kind):
    KINDS[kind]()
    status, _, truth = read("t.tdft")
    assert status == 0 and len(truth) > 1000
    discarded = ticks_before(truth) if "half" in kind else []
    faults, kept = [], []
    for what, content in damaged_copies(Path("t.tdft").read_bytes(), random.Random(kind)):
        Path("t.tdft").write_bytes(content)
        status, complaints, lines = read("t.tdft")
        if any(event["args"] not in discarded for event in invented(lines - truth, truth)):
            faults.append(f"{what}: an event is invented")
        if not truth <= lines and not (status and complaints):
            faults.append(f"{what}: events are missing in silence")
        kept.append(len(lines) / len(truth))
    assert faults == []
    assert sum(kept) / len(kept) > 0.25, "damage costs too much"


@pytest.mark.parametrize("is_ring", [False, True], ids=["stream", "snap"])
def test_damage_to_an_openj9_trace(is_ring):
    layout = trc_writer.Layout(size=8192, ring=is_ring, mode=int(not is_ring))
    written = trc_writer.random_events(random.Random(1), layout, 1200, 8)
    for number, event in enumerate(written):
        event.ticks = trc_writer.START_TICKS + 1000 * (number + 1)
    whole = trc_writer.write(layout, written)[0]
    Path("t.trc").write_bytes(whole)
    Path("m.dat").write_text(trc_writer.DAT)
    status, _, truth = read("t.trc", "--defs", "m.dat")
    assert status == 0 and len(truth) > 400
    moments = {(event["thread"], event["time_ns"]) for event in map(json.loads, truth)}
    faults = []
    for what, content in damaged_copies(whole, random.Random(2)):
        Path("t.trc").write_bytes(content)
        status, complaints, lines = read("t.trc", "--defs", "m.dat")
        # Nothing shows that the middle of an event is gone, or whose thread a moved page is from.
        if "zeroed" in what or "cut at" in what:
            altered = [(event["thread"], event["time_ns"])
                       for event in invented(lines - truth, truth)]
            if len(altered) > ("zeroed" in what) or not set(altered) <= moments:
                faults.append(f"{what}: an event is invented")
        if not truth <= lines and not (status and complaints):
            faults.append(f"{what}: events are missing in silence")
    assert faults == []


@unsanitized
@needs("perl")
def test_damage_is_not_blamed_on_overwriting_or_on_the_options():
    work = "my @kept = map { 'x' x (rand 300) } 1 .. 30000"
    tool("run", "--probe", "mem", "-o", "whole.tdft", "--", "perl", "-e", work)
    whole = Path("whole.tdft").read_bytes()
    for page in (1, 2, 3, len(whole) // PAGE // 2):
        Path("d.tdft").write_bytes(whole[:page * PAGE] + bytes(PAGE) + whole[(page + 1) * PAGE:])
        for command in (["info"], ["report", "memory"]):
            result = tool(*command, "d.tdft", status=3)
            said = result.stdout + result.stderr
            assert "damaged" in said
            assert not [words for words in ("overwritten", "JVM", "Record with") if words in said]
