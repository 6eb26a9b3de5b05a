"""The reader library, when each of its allocations fails in turn."""
import random
from pathlib import Path

import pytest

import trc_writer
from support import BUILD, ROOT, STRICT, Running, record, run, tool, unsanitized

pytestmark = unsanitized


@pytest.fixture(scope="module")
def starved_reader(tmp_path_factory):
    program = tmp_path_factory.mktemp("starved") / "starved_reader"
    run("gcc", *STRICT, ROOT / "tests/programs/starved_reader.c", "-o", program,
        f"-I{ROOT}/include", f"-L{BUILD}/lib", f"-Wl,-rpath,{BUILD}/lib", "-ltdftrace-reader")

    def starve(*paths):
        for mode in ("once", "onwards"):
            assert int(run(program, mode, *paths).stdout) > 20
    return starve


@pytest.mark.parametrize("path", ["r.tdft", "o.tdft", "a.tdft", "cut.tdft"])
def test_own_traces(starved_reader, path):
    record("threads=3,50", "long_note=900", "configure=none=t.1", "call=0", options="output=o.tdft")
    tool("export", "--to", "tdft", "-o", "a.tdft", "o.tdft")
    Path("cut.tdft").write_bytes(Path("a.tdft").read_bytes()[:-20])
    starved_reader(path)


def test_a_ring_that_is_being_written(starved_reader):
    with Running("ticks=20", "wait", options="ring={r.tdft,256k}"):
        starved_reader("r.tdft")


@pytest.mark.parametrize("definitions", [[], ["m.dat"], ["."], ["defs/m.tdf"]], ids=str)
def test_openj9_traces_and_their_definitions(starved_reader, definitions):
    layout = trc_writer.Layout()
    events = trc_writer.random_events(random.Random(1), layout, 60, 3)
    Path("x.trc").write_bytes(trc_writer.write(layout, events)[0])
    Path("m.dat").write_text(trc_writer.DAT)
    Path("defs").mkdir()
    Path("defs/m.tdf").write_text('Executable=m\nTraceEvent=Trc_M_a NoEnv Level=1 Group=g,h '
                                  'Template="a=%d s=%s"\n')
    starved_reader("x.trc", *definitions)
