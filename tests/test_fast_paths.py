"""The reader's tuned paths, against the general ones and against plain Python."""
import json
import random
import struct
from pathlib import Path

import pytest

from support import events, messages, tool
from tdft_writer import (EVENTS, FIRST_ID, METADATA, MODULE, TRACEPOINT, block, content, segment,
                         timed_content)


def save(templates, tracks):
    """A track is a list of blocks. Their events are a template's number, ticks and a payload."""
    module = (MODULE, struct.pack("<4I", FIRST_ID, len(templates), 0, 0) + b"m\0\0")
    tracepoints = [(TRACEPOINT, struct.pack("<3H2B", FIRST_ID + i, 1, 1, 0, 0)
                    + f"Trc_{i}\0\0{template}\0".encode()) for i, template in enumerate(templates)]
    blocks = [block(EVENTS, *timed_content([(FIRST_ID + number, *rest) for number, *rest in part]),
                    track=5 + track, sequence=1 + sequence)
              for track, parts in enumerate(tracks) for sequence, part in enumerate(parts)]
    metadata = block(METADATA, *content([module, *tracepoints]))
    Path("r.tdft").write_bytes(segment([metadata, *blocks]))


def text(data, flags=0):
    return struct.pack("<H", len(data) | flags) + data


def rows(sql):
    return json.loads(tool("query", "--json", sql, "r.tdft").stdout)


@pytest.mark.parametrize("track_count", [1, 2, 3, 7, 140])
def test_tracks_merge_by_time_and_then_by_number(track_count):
    rng = random.Random(track_count)
    tracks, expected = [], []
    for track in range(track_count):
        ticks, records = 0, []
        for place in range(6000 // track_count):
            ticks += rng.randrange(4) if rng.randrange(200) else rng.randrange(3000)
            records.append((0, ticks, struct.pack("<2i", track, place)))
            expected.append((ticks, track, place))
        tracks.append([records[at:at + 300] for at in range(0, len(records), 300)])
    save(["%d %d"], tracks)
    assert messages("r.tdft") == [f"{track} {place}" for _, track, place in sorted(expected)]


def test_json_lines_agree_with_sql():
    rng = random.Random(1)

    def number():
        return rng.getrandbits(64) >> rng.randrange(64)

    def some_text():
        letters = b"abc ~" * 60 + b'"\\\x7f\x1f\xc3'
        return text(bytes(rng.choices(letters, k=rng.choice([0, 1, 15, 63, 64, 65, 200]))),
                    0 if rng.randrange(20) else 0x8000)

    def payload():
        whole = (struct.pack("<QQ", number(), number()) + some_text()
                 + struct.pack("<IIQ", number() % 2**32, number() % 2**32, number()) + some_text())
        return rng.choice([whole] * 20 + [whole[:-1], whole + b"x", b""])

    save(['p=%p "size"=%zu \\ name=%s n=%d flags=%x rc=%lld %.*s', "at 0x%p %llx%s%i%u%zd%s 100%%"],
         [[[(rng.randrange(2), ticks, payload()) for ticks in range(400)]]])
    general = rows("select time, time_ns, args, message from events")
    assert len(general) == 400
    for row, event in zip(general, events("r.tdft"), strict=True):
        row["args"] = json.loads(row["args"])
        assert row == {key: event[key] for key in row}


def test_a_condition_on_an_argument_keeps_the_right_rows():
    rng = random.Random(2)
    values = [(rng.choice([rng.randrange(9), 2**64 - 1]), rng.randrange(-4, 5), rng.randrange(9))
              for _ in range(500)]
    save(["size=%zu name=%s n=%d detail=%s small=%hu"], [[[
        (0, ticks, struct.pack("<Q", size) + text(b"x" * n, rng.choice([0, 0, 0x8000]))
         + struct.pack("<i", n) + text(b"detail") + struct.pack("<H", small))
        for ticks, (size, n, small) in enumerate(values)]]])
    for condition, holds in [("size > 3", lambda size, n, small: size > 3),
                             ("size <= 3", lambda size, n, small: size <= 3),
                             ("n between -2 and 1", lambda size, n, small: -2 <= n <= 1),
                             ("small = 4 and n < 0", lambda size, n, small: small == 4 and n < 0)]:
        assert rows(f"select n, small from Trc_0 where {condition}") == [
            {"n": n, "small": small} for size, n, small in values if holds(size, n, small)]
