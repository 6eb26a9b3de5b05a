"""The report page and the exports for viewers, in headless Chromium."""
import base64
import json
import random
import re
import zlib
from pathlib import Path

import pytest

from browsing import Browser
from fault_writer import Thread as SnapThread
from fault_writer import heap_error, memory_dumps, step, work, write
from gc_writer import MB, Log, sawtooth
from java_writer import Jvm, dictionary
from javacore_writer import Javacore, Thread
from support import (CORPUS, ROOT, build_program, events, needs, needs_corpus, record, run,
                     subject, tool)
from test_java_profiles import write_hcd
from trc_writer import DAT

pytestmark = [needs("chromium"), needs("node"), pytest.mark.skipif(
    not (ROOT / "tests/browser/node_modules").exists(), reason="run npm install in tests/browser")]
MARKUP = "</script><img src=x onerror=document.title='run'><!--"
TIMELINE = {"tab": "timeline"}
TRACKS = "#tracks canvas"
SELECTED = ".row[aria-selected=true]"


@pytest.fixture(scope="module")
def page():
    browser = Browser()
    yield browser
    browser.close()


def fields(page):
    return dict(zip(page.texts("#details dt"), page.texts("#details dd")))


def test_every_event_reads_as_the_tool_shows_it(page):
    rng = random.Random(1)
    parts = ["0", "00", "0x", "7", "f", "deadbeef", "9" * 17, "-", ".", " ", "é", "X", "1e5"]
    notes = ["".join(rng.choices(parts, k=rng.randrange(1, 40))).strip() for _ in range(50)]
    record(*(f"note={note}" for note in [*notes, MARKUP]), "call=1", "threads=3,10", "trouble")
    page.report("r.tdft", "-z", "-03:30", view=TIMELINE, size=(800, 2200))
    expected = [(event["time"].split("T")[1], event["message"])
                for event in events("r.tdft", "-z", "-03:30")]
    shown = list(zip(page.texts(".row .time"), page.messages()))
    assert sorted(shown) == sorted(expected) and shown == sorted(shown, key=lambda row: row[0])
    for wanted in ("0x0", "f7", "DEADBEEF9", "é0", "onerror"):
        page.call("[type=search]", "fill", wanted)
        assert page.texts(".row .time") == [
            time for time, text in shown if wanted.lower() in text.lower()]
    page.press("Enter")
    assert fields(page)["note"] == MARKUP
    assert (page.call("img", "count"), page.call("page", "title")) == (0, "r.tdft · tdftrace")


def test_the_timeline_moves_and_back_undoes_it(page):
    record("note=first", "sleep=30", "call=40", "sleep=30", "note=last")
    page.report("r.tdft")
    page.click("nav a:text('Timeline')")
    everything = page.messages()
    page.point(TRACKS, 0.01)
    page.call("mouse", "wheel", 0, -1000)
    assert page.messages() == ["note=first"]
    start, end = page.period("view")
    page.drag(TRACKS, 0.75, 0.25)
    assert page.period("view")[0] == pytest.approx((start + end) / 2, abs=(end - start) / 100)
    page.press("a", "a", "a", "a", "w")
    assert page.messages() == ["note=first"]
    page.press("f")
    assert page.messages() == everything
    page.call("page", "goBack")
    assert page.messages() == ["note=first"]
    page.call("page", "goForward")
    page.drag(".axis", 0.03, 0.97)
    assert page.messages() == everything[1:3]
    page.open(page.view())
    assert page.text("#status span") == "2 in the range, of 4 events"
    page.press("Escape")
    assert page.messages() == everything


def test_calls_have_tooltips_details_and_the_lengths_that_sql_gives(page):
    record("call=30", "enter", "sleep=30", "note=inside")
    [call] = json.loads(tool("query", "--json", "select duration_ns from spans where exit notnull",
                             "r.tdft").stdout)
    page.report("r.tdft", view=TIMELINE)
    page.point(TRACKS, 0.97, down=30)
    assert page.texts("#tooltip div")[1].startswith("unfinished")
    page.point(TRACKS, 0.03, down=30)
    page.tap()
    assert fields(page)["ms"] == "30"
    page.press("m")
    assert page.period("range") == [0, call["duration_ns"]]
    page.click("nav a:text('Flame graphs')")
    assert page.texts(".flame button") == ["all", "Trc_T_call"]
    assert "in the range" in page.text("#flames [role=status]")


def test_filters_pins_and_the_keyboard_on_a_narrow_dark_screen(page):
    record("note=a", "trouble", "call=1", "threads=40,5")
    page.report("r.tdft", view=TIMELINE, size=(380, 700), scheme="dark")
    page.call("[aria-label=Level]", "selectOption", "exceptions")
    assert page.texts(".row .time") == [
        event["time"].split("T")[1] for event in events() if event["type"] == "Exception"]
    page.click("a:text('Clear the filters')")
    page.click("#tracks .name")
    assert page.text("#status span") == "4 matching events"
    page.press("Tab", "Enter")
    assert page.text("#pinned .name").startswith("subject")
    assert page.call("#tracks .name", "count") == 40
    page.call("#events", "focus")
    page.press("Home", "ArrowDown")
    assert "ratio=" in page.text(SELECTED) and "ratio" in fields(page)
    for tab in page.texts("nav a"):
        page.click(f"nav a:text-is('{tab}')")
        assert page.call("page", "evaluate", """[...document.querySelectorAll("html, section")]
            .every((part) => part.scrollWidth <= innerWidth)"""), tab


def test_300_threads_and_150000_events_fit_and_are_found(page):
    subject("threads=150,500", "note=needle 4711 of 0xbeef", "threads=150,500", "note=the end",
            options="output=r.tdft,ring={ring.tdft,64m}")
    page.report("r.tdft", view={"find": "Needle 4711 of 0xbe"})
    assert Path("page.html").stat().st_size < 5 * 10**6
    assert page.messages() == ["note=needle 4711 of 0xbeef"]
    assert page.text(".row .writer") == page.text(".track.current .name")
    assert page.text(".row .writer").startswith("subject")
    page.click("a:text('Clear the filters')")
    total = json.loads(tool("report", "summary", "--json", "r.tdft").stdout)["trace"]["events"]
    assert page.text("#status") == f"{total:,} events" and total > 150_000
    page.call("#events", "press", "End")
    assert "note=the end" in page.text(SELECTED)


NOISY = """
#include "ut_app.h"
#include <pthread.h>
#include <stdlib.h>
static void *chatter(void *unused) {
    Trc_App_work_Entry();
    for (int i = 0; i < 40000; i++) {
        char text[200] = "";
        for (int j = 0; j < 199; j++)
            text[j] = (char)('?' + random() % 60);
        Trc_App_noise(i, text);
    }
    Trc_App_work_Exit();
    return unused;
}
int main(void) {
    Trc_App_noise(0, "the quiet thread");
    pthread_t thread;
    pthread_create(&thread, NULL, chatter, NULL);
    return pthread_join(thread, NULL);
}
"""


def test_a_trace_that_is_too_large_keeps_each_threads_last_events(page):
    build_program('Executable=app\nTraceEvent=Trc_App_noise NoEnv Template="n=%d text=%s"\n'
                  'TraceEntry=Trc_App_work_Entry NoEnv Template="working"\n'
                  'TraceExit=Trc_App_work_Exit NoEnv Template="worked"\n', NOISY)
    run("./program", options="ring={r.tdft,32m}")
    page.report("r.tdft", view=TIMELINE)
    assert 4 * 10**6 < Path("page.html").stat().st_size < 5 * 10**6
    held, omitted = (int(count.replace(",", ""))
                     for count in re.findall(r"([\d,]+) events", page.text(".limits")))
    assert held + omitted == 40_003 and "--since" in page.text(".limits")
    first, second, *_ = page.messages()
    assert first == "n=0 text=the quiet thread" and second.startswith(f"n={omitted - 1} ")
    page.call("#events", "press", "End")
    assert fields(page)["Name"] == "Trc_App_work" and "unfinished" not in fields(page)["Length"]
    page.point(TRACKS, 0.1, down=32)
    assert page.texts("#tooltip div") == [
        "No coverage", f"{omitted:,} earlier events did not fit in this page"]
    page.report("r.tdft", "--all", view=TIMELINE)
    assert page.text("#status") == "40,003 events"


def test_overwritten_history_does_not_look_idle(page):
    record("threads=1,1", "sleep=50", "ticks=500000")
    page.report("r.tdft", view=TIMELINE)
    page.point(TRACKS, 0.05)
    assert page.texts("#tooltip div") == ["No coverage", "Earlier events were overwritten"]
    page.point(TRACKS, 0.9, down=32)
    assert page.texts("#tooltip") == []


def test_a_loss_is_listed_and_hatched_between_the_events_around_it(page):
    subject("note=before", "flush", "sleep=30", "note=spoilt", "flush", "sleep=30", "note=after",
            options="output=r.tdft")
    Path("r.tdft").write_bytes(Path("r.tdft").read_bytes().replace(b"spoilt", b"SPOILT"))
    tool("report", "r.tdft", "--html", "page.html", status=3)
    page.open(TIMELINE)
    before, loss, after = page.messages()
    page.point(TRACKS, 0.25)
    assert page.texts("#tooltip div") == ["No coverage", loss] and loss.endswith("lost")


def test_evidence_leads_to_its_event_and_thread(page):
    write("a.trc", [SnapThread(0x2000, "other"), *work(), SnapThread(0x1000, MARKUP),
                    *heap_error(), *memory_dumps()])
    [verdict] = json.loads(tool("report", "--json", "a.trc").stdout)["verdicts"]
    page.report("a.trc")
    assert page.text(".verdict .lead") == verdict["text"] and verdict["evidence"]
    for number, evidence in enumerate(verdict["evidence"], 1):
        page.click(f".evidence li:nth-child({number}) a")
        shown = fields(page)
        assert int(shown["Time"][-10:-1]) == evidence["time_ns"] % 10**9
        assert shown["Tracepoint"].startswith(evidence["text"].split()[0])
        assert page.text(".track.current .name") == shown["Thread"] == f"{MARKUP} 0x1000"
        assert page.call("#events:focus", "count") == 1
        page.call("page", "goBack")
    page.open({"find": "raises an OutOfMemoryError"})
    assert "raises an OutOfMemoryError" in page.text(".row .message")


def test_unfinished_calls_count_in_the_whole_run_as_in_a_range(page):
    record("call=1", "enter", "sleep=30", "note=last")
    totals = []
    for view in ({}, {"range": "0_100000000000"}):
        page.report("r.tdft", view={"tab": "flames", **view})
        totals.append(page.text("#flames [role=status]").split()[3:5])
        assert "Trc_T_call (unfinished)" in page.texts(".flame button")
    assert totals[0] == totals[1]


def test_a_jvms_secrets_stay_out_of_the_events(page):
    write("a.trc", [step("m.0", "is", 1, "-Ddb.password=hunter2"), step("m.3", "is", 1, "hunter2"),
                    step("other.1", "is", 1, "hunter2"), step("j9dmp.9", "s", "curl -u hunter2")])
    Path("a.dat").write_text(DAT)
    page.report("a.trc", view={"find": "db.password", "event": 0})
    assert page.text("#details .message").endswith("-Ddb.password=...")
    embedded = re.search(r'id="columns".*?>(.*?)<', Path("page.html").read_text())[1]
    columns = zlib.decompress(base64.b64decode(embedded))
    assert b"db.password" in columns and b"hunter" not in columns
    page.open(TIMELINE)
    assert len(page.messages()) == 4 and b"hunter2".hex() not in " ".join(page.messages())


def test_javacores_alone_get_a_list_of_incidents_and_their_threads(page):
    thread = Thread(MARKUP, 0x1000, [f"app/{MARKUP}.run"])
    dumps = [Javacore([Thread("idle", 0x2000, ["app/Pool.take"])], pid=pid, event="uncaught",
                      detail=f"app/Oops{pid}", message=MARKUP, current=thread) for pid in (1, 2)]
    page.report(*(dump.write(Path()) for dump in dumps))
    assert "Timeline" not in page.texts("nav a") and "Oops1" in page.text(".verdict")
    page.click("[data-key=incidents] tr:nth-child(2) a")
    assert "Oops2" in page.text(".verdict") and page.text(".verdict").count(MARKUP) >= 3
    page.click(".evidence a")
    assert page.texts("[data-key=javacore2] td:first-child") == [MARKUP]
    assert page.texts("[data-key=javacore2] td:nth-child(2)") == ["0x1000"]
    page.press("/")
    assert page.call("input:focus", "count") == 1
    page.open({"find": "pool.take"})
    assert page.texts("td:first-child") == ["idle", "idle"] and page.call("img", "count") == 0


def test_a_gc_log_alone_has_a_timeline_and_tables_that_sort(page):
    Log(sawtooth([100 * MB] * 12)).save("x.xml")
    page.report("x.xml", view=TIMELINE)
    assert page.texts(".track .name")[-2:] == ["GC pauses ", "Heap "]
    page.click("nav a:text('Garbage collection')")
    times = page.texts("[data-key=collections] td:first-child")
    page.click("[data-key=collections] th button:text-is('Time')")
    page.click("[data-key=collections] th button:text-is('Time')")
    assert page.texts("[data-key=collections] td:first-child") == times[::-1] != times
    page.type("[data-key=collections] input", times[3][11:])
    assert page.texts("[data-key=collections] td:first-child") == [times[3]]


LEAKY = """
#include <stdlib.h>
#include <time.h>
#include <unistd.h>
void *volatile kept;
void grab(size_t size) { kept = malloc(size); }
void large(void) { grab(3 << 20); }
void small(void) { grab(1 << 20); }
void spin(void) { while (clock() < CLOCKS_PER_SEC / 10) for (int i = 0; i < 99999; i++) kept = 0; }
void nap(void) { usleep(30000); }
int main(void) { large(); spin(); nap(); small(); }
"""


def test_flame_graphs_zoom_search_invert_and_follow_the_range(page):
    Path("main.c").write_text(LEAKY)
    run("gcc", "-g", "main.c", "-o", "program")
    tool("run", "--probe", "mem,cpu,wait", "-o", "r.tdft", "--", "./program")
    page.report("r.tdft", view={"tab": "flames"})
    assert "spin" in page.texts(".flame button")
    page.call("[aria-label=Graph]", "selectOption", "waits")
    assert "nap" in page.texts(".flame button")
    page.call("[aria-label=Graph]", "selectOption", "live")

    def share(name):
        return page.box(f".flame button:text-is('{name}')")["width"] / page.box(".flame")["width"]

    assert share("small") == pytest.approx(0.25, abs=0.01)
    assert page.texts("[data-key=functions] tr:first-child td") == [
        "4 MiB", "100.0%", "4 MiB", "100.0%", "grab"]
    page.click(".flame button:text-is('large')")
    assert share("large") == pytest.approx(1) and "small" not in page.texts(".flame button")
    page.press("ArrowUp", "Enter")
    page.type("[aria-label='Search frames']", "SMALL")
    assert page.text("#flames strong") == "The search matches 25.0%."
    page.click("button:text('Invert')")
    assert page.texts(".flame button")[:4] == ["all", "grab", "large", "small"]
    page.call("[aria-label=Graph]", "selectOption", "allocated")
    page.drag("#flames .whole-run", 0.7, 0.999)
    assert page.text("#flames [role=status]").startswith("Bytes allocated: 1 MiB in the range")
    page.open({"find": "wait: "})
    assert page.texts(".row")
    page.open({**TIMELINE, "component": "probe_cpu"})
    assert "Trc_Cpu_caller" not in page.texts(".row .point")
    assert any(text.startswith("running in ") for text in page.messages())
    page.open({"find": "large"})
    page.click(".row")
    assert [line.split()[0] for line in page.texts("#details .lines li")[:3]] == [
        "grab", "large", "main"]


def test_a_jvms_samples_have_stacks_and_follow_the_thread(page):
    jvm = Jvm()
    for jvm.thread, stack in [(0x100, (1, 2, 3)), (0x200, (2, 3)), (0x100, (4,)), (0x200, (2, 3))]:
        jvm.sample(*stack)
    write_hcd("x.hcd", jvm.frames(), dictionary({key: f"p/C.m{key}()V" for key in (1, 2, 3)}))
    page.report("x.hcd", view={"tab": "flames", "thread": 0})
    assert page.text("#flames [role=status]").startswith("CPU samples: 2 over the whole run on")
    assert sorted(page.texts(".flame button")) == [
        "0x4", "all", "p/C.m1()V", "p/C.m2()V", "p/C.m3()V"]


def test_any_address_opens(page):
    record("call=1")
    tool("report", "r.tdft", "--html", "page.html")
    for value in ("9_1", "1e999_NaN"):
        keys = "view range event at track thread level pin open flame focus incident".split()
        page.open({**TIMELINE, **dict.fromkeys(keys, value)})
        page.press("w", "f")
        page.click("nav a:text('Flame graphs')")
        assert "Time in calls" in page.text("#flames [role=status]")


@needs_corpus
def test_each_crash_of_the_corpus_leads_to_its_thread(page):
    verdicts = json.loads(tool("report", "verdict", "--json", CORPUS / "incidents").stdout)
    page.report(CORPUS / "incidents")
    crashes = [(number, verdict) for number, verdict in enumerate(verdicts["verdicts"], 1)
               if verdict["cause"] == "crash" and ".trc" in verdict["file"]]
    for number, verdict in crashes[-2:]:
        page.click(f"a[data-incident='{number}']")
        page.click("a:text('Show on the timeline')")
        assert page.text(".track.current .name") == f"{verdict['thread_name']} {verdict['thread']}"
        page.call("page", "goBack")
    assert crashes


@pytest.mark.parametrize("to, name", [("chrome", "trace.json"), ("folded", "stacks.txt")])
def test_speedscope(page, to, name):
    record("enter", "call=20", "leave", f"note={MARKUP}", "threads=2,10")
    tool("export", "--to", to, "r.tdft", "-o", name)
    viewer = ROOT / "tests/browser/node_modules/speedscope/dist/release/index.html"
    page.visit(viewer.as_uri(), is_strict=False)
    page.call("input[type=file]", "setInputFiles", str(Path(name).resolve()))
    page.click("text=Sandwich")
    page.call("text=Symbol Name", "waitFor")
    assert "Trc_T_call" in page.call("body", "innerText")
