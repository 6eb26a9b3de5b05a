"""Writes the fuzzers' first inputs into the folder named on the command line."""
import random
import shutil
import sys
from pathlib import Path

import trc_writer

ROOT = Path(__file__).parents[2]
folders = {name: Path(sys.argv[1]) / name for name in ("trc", "tdft", "dat", "tdf")}
for folder in folders.values():
    folder.mkdir(parents=True, exist_ok=True)

for seed in range(12):
    rng = random.Random(seed)
    layout = trc_writer.Layout(big=seed % 2 == 0, pointer=4 if seed % 3 == 0 else 8, size=300,
                               ring=seed % 4 == 1, mode=seed % 2)
    events = trc_writer.random_events(rng, layout, 25, 2)
    (folders["trc"] / str(seed)).write_bytes(trc_writer.write(layout, events)[0])

(folders["dat"] / "5.1").write_text(trc_writer.DAT)
(folders["dat"] / "5.0").write_text('5.0\r\na 0 1 1 N Trc_a "  %d"\r\nb 2 1 3 Y Trc_a " >%s"\r\n')
for path in [*ROOT.glob("examples/**/*.tdf"), *ROOT.glob("tests/**/*.tdf")]:
    shutil.copy(path, folders["tdf"])
for path in ROOT.glob("tests/fixtures/*/*.tdft"):
    # A recorder is mostly unused space, which would only slow the fuzzer down.
    (folders["tdft"] / path.name).write_bytes(path.read_bytes()[:40000])
