"""A part of a trace equals that part of its whole listing, and costs only its own blocks."""
import random
import resource
from collections import Counter
from pathlib import Path

import pytest

import trc_writer
from support import TDFTRACE, events, record, run, scaled, subject, tool
from trc_writer import START_TICKS, Event, Layout

BUSY = ["note=first", "ticks=1200", "threads=3,1200", "short_threads=4", "call=1", "ticks=900",
        "note=middle", "blocked_threads=2,700", "trouble=1", "ticks=300"]


def ring():
    record(*BUSY)
    return ["r.tdft"]


def wrapped_ring():
    subject("note=first", "ticks=9000", *BUSY, options="ring={r.tdft,256k},exception=t.1")
    return ["r.tdft"]


def stream():
    record(*BUSY, "forks=2,300", options="output=o.tdft")
    return sorted(Path().glob("o*.tdft"))


def cut_stream():
    record(*BUSY, options="output=o.tdft")
    whole = Path("o.tdft").read_bytes()
    Path("o.tdft").write_bytes(whole[:len(whole) * 3 // 4])
    return ["o.tdft"]


def unfinished_stream_and_ring():
    record(*BUSY[:5], "flush", *BUSY[5:], "raise=9", options="output={o.tdft,999m}",
           status=-9)
    return ["o.tdft", "r.tdft"]


def snaps_with_a_gap():
    subject("ticks=500", "snap=1.tdft", "ticks=20000", "snap=2.tdft", "threads=2,500",
            "snap=3.tdft", options="ring={r.tdft,256k}")
    return ["1.tdft", "2.tdft", "3.tdft"]


def archive():
    tool("export", "--to", "tdft", "-o", "a.tdft", *stream())
    return ["a.tdft"]


def stream_with_losses():
    """Blocked threads pin the whole ring, so those that come later can only count."""
    subject("ticks=500", "blocked_threads=300,12", "ticks=3000", "note=last",
            options="output=o.tdft,buffers=nodynamic,ring={r.tdft,256k}")
    assert any(event["type"] == "Lost" for event in events("o.tdft"))
    return ["o.tdft"]


def write_trc(layout, written):
    Path("m.dat").write_text(trc_writer.DAT)
    Path("x.trc").write_bytes(trc_writer.write(layout, written)[0])
    return ["x.trc"]


def trc_stream():
    return write_trc(Layout(), trc_writer.random_events(random.Random(1), Layout(), 1500, 4))


def trc_snap():
    layout = Layout(ring=True, mode=0, size=8192)
    return write_trc(layout, trc_writer.random_events(random.Random(2), layout, 1500, 4))


def trc_with_equal_times():
    rng = random.Random(3)
    return write_trc(Layout(), [Event(rng.randint(1, 4), START_TICKS + i // 40 * 3 * 10**9, 0,
                                      Layout().pack("i", i) + b"\0") for i in range(2000)])


def archive_with_equal_times():
    tool("export", "--to", "tdft", "-o", "a.tdft", *trc_with_equal_times())
    return ["a.tdft"]


def last(listing, count, per_thread):
    seen, kept = Counter(), []
    for event in reversed(listing):
        key = (event["pid"], event["thread"]) if per_thread else None
        seen[key] += 1
        if seen[key] <= count:
            kept.append(event)
    return kept[::-1]


def random_cut(rng, whole):
    """Returns flags, and the events that they ask for."""
    flags, kept = [], whole
    since, until = sorted(rng.choices(whole, k=2), key=lambda event: event["time_ns"])
    if rng.random() < 0.4:
        flags += ["--since", since["time"]]
        kept = [event for event in kept if event["time_ns"] >= since["time_ns"]]
    if rng.random() < 0.4:
        flags += ["--until", until["time"]]
        kept = [event for event in kept if event["time_ns"] <= until["time_ns"]]
    if rng.random() < 0.3:
        component, number = rng.choice(sorted(
            {(event["component"], event["id"]) for event in whole if event["type"] != "Lost"}))
        flags += ["--select", f"{component}.{number}"]
        kept = [event for event in kept if event["id"] in (number, None)]
    if rng.random() < 0.3:
        threads = [event["thread"] for event in rng.choices(whole, k=2)]
        flags += ["--thread", ",".join(threads)]
        kept = [event for event in kept if event["thread"] in threads]
    if rng.random() < 0.6 or not flags:
        count, per_thread = int(2 ** rng.uniform(-1, 11)), rng.random() < 0.4
        flags += ["--tail", count] + ["--per-thread"] * per_thread
        kept = last(kept, count, per_thread)
    return flags, kept


@pytest.mark.parametrize("make", [
    ring, wrapped_ring, stream, cut_stream, unfinished_stream_and_ring, snaps_with_a_gap, archive,
    stream_with_losses, trc_stream, trc_snap, trc_with_equal_times, archive_with_equal_times])
def test_random_cuts_equal_those_of_the_whole_listing(make):
    paths = make()
    status = 3 if make is cut_stream else 0
    whole = events(*paths, status=status)
    assert len(whole) > 200
    rng = random.Random(make.__name__)
    for _ in range(25):
        flags, expected = random_cut(rng, whole)
        is_equal = events(*flags, *paths, status=status) == expected
        assert is_equal, flags


def bytes_read(*arguments):
    """The kernel adds what a child has read to its parent's count."""
    script = '"$@" >listing; grep rchar /proc/$$/io'
    return int(run("sh", "-c", script, "sh", TDFTRACE, *arguments).stdout.split()[1])


def long_stream():
    subject("threads=3,150000", "ticks=150000", options="output=o.tdft")
    return Path("o.tdft")


def long_cut_stream():
    path = long_stream()
    path.write_bytes(path.read_bytes()[:-100000])
    return path


def long_unfinished_stream():
    subject("threads=3,150000", "ticks=150000", "flush", "raise=9",
            options="output={o.tdft,999m}", status=-9)
    return Path("o.tdft")


def long_ring():
    subject("threads=3,100000", "ticks=100000", options="ring={r.tdft,32m}")
    return Path("r.tdft")


def long_archive():
    tool("export", "--to", "tdft", "-o", "a.tdft", long_stream())
    return Path("a.tdft")


def long_trc():
    payload = Layout().pack("i", 0) + b"x" * 200 + b"\0"
    return Path(*write_trc(Layout(size=32768), [
        Event(1 + i % 3, START_TICKS + i * 10**8, 0, payload) for i in range(40000)]))


@pytest.mark.skipif(not Path("/proc/self/io").exists(), reason="the kernel does not count reads")
@pytest.mark.parametrize("make", [long_stream, long_cut_stream, long_unfinished_stream, long_ring,
                                  long_archive, long_trc])
def test_a_small_part_reads_a_small_share(make):
    path = make()
    overhead = bytes_read("--version")
    thread = events("--tail", 1, path, status=None)[0]["thread"]
    middle = events("--tail", 5000, "--thread", thread, path, status=None)
    for flags in (["--tail", 10], ["--tail", 10, "--per-thread"], ["--until", "+1us"],
                  ["--since", "-1us"],
                  ["--since", middle[0]["time"], "--until", middle[9]["time"]]):
        share = (bytes_read("format", *flags, path) - overhead) / path.stat().st_size
        assert Path("listing").read_text() and 0 < share < 0.2, flags


def test_thousands_of_files_with_few_descriptors():
    def lower_limit():
        resource.setrlimit(resource.RLIMIT_NOFILE, (24, 24))

    Path("m.dat").write_text(trc_writer.DAT)
    count = scaled(2000)
    for i in range(count):
        # Each file's second event comes after the first of all others, so each is opened again.
        written = [Event(i + 1, START_TICKS + (turn * count + i + 1) * 10**6, 0,
                         Layout().pack("i", i) + b"x" * 600 + b"\0") for turn in range(2)]
        Path(f"{i}.trc").write_bytes(trc_writer.write(Layout(), written)[0])
    record("forks=40,2", options="output=o.tdft")
    paths = [*Path().glob("*.trc"), *Path().glob("o*.tdft")]
    listing = events(*paths, preexec_fn=lower_limit)
    assert [event["file"] for event in listing[:2 * count]] == \
        [f"{i}.trc" for i in range(count)] * 2
    assert [event["file"].endswith(f".{event['pid']}.tdft") for event in listing[2 * count:]] == \
        [True] * 80
    assert events("--tail", 90, *paths, preexec_fn=lower_limit) == listing[-90:]
