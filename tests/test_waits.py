"""`report waits` on javacores: owners, unmoved threads, CPU time, and files as they arrive."""
import json
import random
import re
from dataclasses import replace
from pathlib import Path

import pytest
from javacore_writer import Javacore, Thread, Wait
from support import CORPUS, needs, needs_corpus, run, scaled, tool

NATIVE = "(Native Method)"
POOL = ["java/util/concurrent/ThreadPoolExecutor.runWorker", "java/lang/Thread.run"]
REQUEST = [f"app/Layer{i}.serve" for i in range(12)] + POOL
PARK = ["jdk/internal/misc/Unsafe.park" + NATIVE, "java/util/concurrent/locks/LockSupport.park"]
OBJECT_WAIT = ["java/lang/Object.wait" + NATIVE]
READ = ["sun/nio/ch/Net.poll" + NATIVE, "sun/nio/ch/NioSocketImpl.read"]
SYNC = "java/util/concurrent/locks/ReentrantLock$NonfairSync@0x10"
TAKE = [*PARK, "java/util/concurrent/LinkedBlockingQueue.take"]
JDBC = ["java/net/SocketInputStream.socketRead0" + NATIVE, "org/db/core/Stream.receive",
        "org/db/jdbc/DbConnection.commit"]
BORROW = [*PARK, "java/util/concurrent/SynchronousQueue.poll", "org/pool/Bag.borrow",
          "org/pool/Source.getConnection"]
DISRUPTOR = ["com/lmax/disruptor/BlockingWaitStrategy.waitFor",
             "com/lmax/disruptor/BatchEventProcessor.run", *POOL]
ACCEPTOR = ["sun/nio/ch/ServerSocketChannelImpl.accept", "web/Connector.accept", "web/Acceptor.run"]


def write_series(*dumps, step=10):
    """Each dump is a list of threads."""
    return [Javacore(threads, seconds=60 + step * i, sequence=i + 1).write(Path())
            for i, threads in enumerate(dumps)]


def waits(*paths):
    return json.loads(tool("report", "waits", "--json", *paths).stdout)


def pick(rows, *keys):
    return [tuple(row[key] for key in keys) for row in rows]


def findings(report):
    return " ".join(finding["text"] for finding in report["findings"])


def blocked(name, number, owner, cpu=0.001):
    return Thread(name, 0x100 * number, ["app/Cache.get(Cache.java:12)", *POOL],
                  Wait("Blocked", owner=owner), cpu=cpu)


def pile_up():
    owner = Thread("loader", 0x100, [*READ, "app/Db.query(Db.java:3)", "+a/B@0x1", *REQUEST])
    middle = Thread("middle", 0x200, [*PARK, "app/Cache.fill"], Wait("Parked", SYNC, owner))
    return [owner, middle, *(blocked(f"web-{i}", 3 + i, middle) for i in range(5))]


def test_the_head_of_a_chain_is_blamed():
    report = waits(*write_series(*[pile_up()] * 3))
    assert pick(report["owners"], "thread", "blocked", "blocked_directly", "state") == [
        ("loader", 6, 1, "io")]
    assert report["owners"][0]["frames"][:3] == [
        "sun/nio/ch/Net.poll", "sun/nio/ch/NioSocketImpl.read", "app/Db.query"]
    assert report["findings"][0]["text"] == (
        '6 threads are blocked behind "loader", which is waiting for I/O in '
        "app/Db.query(Db.java:3) and did not move in 3 javacores over 20.00 s.")
    assert report["unmoved"][0]["thread"] == "loader"
    assert report["waits"][0] == {
        "kind": "monitor", "site": "app/Cache.get(Cache.java:12)", "count": 5,
        "frames": ["app/Cache.get", *POOL], "total_ms": 100_000, "max_ms": 20_000}


def test_one_javacore_has_no_times():
    report = waits(*write_series(pile_up()))
    assert pick(report["waits"], "kind", "count", "total_ms", "max_ms") == [
        ("monitor", 5, None, None), ("lock", 1, None, None), ("io", 1, None, None)]
    assert report["unmoved"] == report["cpu"] == []
    assert "one javacore cannot show whether this lasted" in findings(report)


def test_jvms_stay_apart():
    paths = [Javacore(pile_up(), pid=pid, seconds=pid).write(Path()) for pid in (10, 20)]
    report = waits(*paths)
    assert report["unmoved"] == []
    assert [finding["text"].split(": ")[0] for finding in report["findings"]] == [
        f"The JVM of {path}" for path in paths]


def test_contention_that_clears_is_no_hang():
    def dump(number):
        owner = Thread("a", 0x100, [f"app/Cache.step{number}", *POOL], cpu=number)
        return [owner, blocked("b", 2, owner, cpu=number)]
    paths = write_series(dump(1), dump(2), dump(3))
    report = waits(*paths)
    assert "did not move" not in findings(report)
    assert pick(report["unmoved"], "thread", "cpu_ms") == [("b", 2000)]
    assert pick(report["waits"], "count", "total_ms") == [(3, None)]
    assert "blocked" not in tool("report", "verdict", *paths).stdout


@pytest.mark.parametrize("frames, wait, is_news", [
    ([*PARK, "java/util/concurrent/ThreadPoolExecutor.getTask", *POOL], "Parked", False),
    ([*PARK, "java/util/concurrent/LinkedBlockingQueue.take", "app/Log.run", *POOL], "Parked",
     False),
    (["sun/nio/ch/Net.poll" + NATIVE, "sun/nio/ch/NioSocketImpl.accept", *REQUEST], None, False),
    (["io/netty/channel/epoll/Native.epollWait" + NATIVE, *REQUEST], None, False),
    (["java/lang/Thread.sleepImpl" + NATIVE, "app/Timer.run", *POOL], None, False),
    ([*OBJECT_WAIT, "app/Server.waitForStop", *REQUEST[:12], "app/Boot.main"], "Waiting", False),
    ([*OBJECT_WAIT, "app/Flusher.run"], "Waiting", False),
    ([*OBJECT_WAIT, "java/util/TimerThread.mainLoop"], "Waiting", False),
    ([*TAKE, "app/Crew$Worker.run"], "Parked", False),
    ([*PARK, *DISRUPTOR], "Parked", False),
    (DISRUPTOR, None, False),
    ([*JDBC, "app/Job.run", *POOL], None, True),
    ([*JDBC, "app/Crew$Worker.run"], None, True),
    ([*JDBC, "app/Import.main"], None, True),
    ([*READ, "app/Wire.reply", "app/Job.run", *POOL], None, True),
    ([*READ, "app/Wire.reply", "app/Job.run", "app/Crew$Worker.run"], None, True),
    ([*OBJECT_WAIT, "app/Slots.get", "app/Job.run", "app/Crew$Worker.run"], "Waiting", True),
    ([*TAKE, "org/pool/GenericObjectPool.borrowObject", "app/Job.run", *POOL], "Parked", True),
    ([*BORROW, "app/Import.main"], "Parked", True),
    (["app/Job.run", "java/lang/Thread.run"], "Waiting", True),
    ([*OBJECT_WAIT, "java/lang/J9VMInternals.initialize", "app/Job.run"], "Waiting", True),
    ([*OBJECT_WAIT, "app/Config.<clinit>", "app/Boot.main"], "Waiting", True),
    (["java/lang/ProcessHandleImpl.waitForProcessExit0" + NATIVE, *POOL], None, False),
    ([*READ, *REQUEST], None, True),
    ([*READ, "sun/net/www/http/HttpClient.parseHTTP", "app/Fetch.run"], None, True),
    (["java/net/SocketOutputStream.socketWrite0" + NATIVE, "app/Push.run"], None, True),
    ([*OBJECT_WAIT, "app/Connections.borrow", *REQUEST], "Waiting", True),
    ([*PARK, "java/util/concurrent/FutureTask.get", "app/Job.run", *POOL], "Parked", True),
    (["app/Codec.decode" + NATIVE, "java/lang/Thread.run"], None, True),
])
def test_waiting_for_work_is_not_news(frames, wait, is_news):
    report = waits(*write_series(*[[Thread("t", 0x100, frames, wait and Wait(wait))]] * 2))
    assert (len(report["unmoved"]), report["javacores"][0]["idle"]) == (is_news, not is_news)
    assert ("No busy thread was seen to stay in one place." in report["notes"]) != is_news


def crew(name, count, frames, wait=None, first=100, cpu=0.001):
    return [Thread(f"{name}-{i}", 0x100 * (first + i), frames, wait, cpu=cpu) for i in range(count)]


def verdict_text(paths):
    return json.loads(tool("report", "verdict", "--json", *paths).stdout)["verdicts"][-1]["text"]


@pytest.mark.parametrize("frames, wait", [
    ([*READ, "app/Reader.run", *POOL], None),
    ([*OBJECT_WAIT, "app/Slots.get", "app/Job.run"], Wait("Waiting")),
    ([*OBJECT_WAIT, *REQUEST[:12], "app/Launcher.main"], Wait("Waiting")),
])
@pytest.mark.parametrize("count", [1, 6])
def test_a_guess_does_not_rule_out_a_hang(frames, wait, count):
    report = waits(*write_series(*[crew("t", count, frames, wait)] * 2))
    assert pick(report["javacores"], "idle", "unclear") == [(0, count)] * 2
    assert len(report["unclear"]) == count and report["unmoved"] == []
    assert [note.split(":")[0] for note in report["notes"]] == ["A hang is not ruled out"]
    assert ("do not show whether" in findings(report)) == (count > 1)


@pytest.mark.parametrize("inner, outer, kind", [
    (["sun/nio/ch/Net.accept" + NATIVE], ACCEPTOR, "Blocked"),
    (["sun/nio/ch/Net.accept" + NATIVE], ACCEPTOR, "Parked"),
    (PARK, DISRUPTOR, "Blocked"),
])
def test_waiting_for_a_turn_to_fetch_work_is_idle(inner, outer, kind):
    owner = Thread("first", 0x100, inner + outer)
    queued = crew("next", 8, PARK * (kind == "Parked") + outer, Wait(kind, SYNC, owner))
    paths = write_series(*[[owner, *queued, Thread("job", 0x200, JDBC + POOL)]] * 3)
    report = waits(*paths)
    assert pick(report["javacores"], "blocked", "idle")[0] == (0, 9)
    assert [finding["text"][:12] for finding in report["findings"]] == ['Thread "job"']
    assert 'Thread "job"' in verdict_text(paths)


@pytest.mark.parametrize("held_in, wanted_in", [
    ([*TAKE, "java/util/concurrent/ThreadPoolExecutor.getTask", *POOL], ["app/Cache.get", *POOL]),
    (["java/lang/Thread.sleep" + NATIVE, "app/Job.run"], ["app/Job.run"]),
])
def test_an_idle_owner_can_still_hold_up_work(held_in, wanted_in):
    owner = Thread("idle", 0x100, held_in)
    threads = [owner, *crew("web", 3, wanted_in, Wait("Blocked", owner=owner))]
    assert '3 threads are blocked behind "idle"' in findings(waits(*write_series(*[threads] * 2)))


def test_symptoms_are_ranked_by_threads_and_cpu():
    def dump(number):
        owner = Thread("owner", 0x100, ["app/Log.flush" + NATIVE])
        return [owner, blocked("b", 2, owner), *crew("db", 20, JDBC + POOL),
                Thread("spinner", 0x300, ["app/Map.find", *POOL], cpu=10 * number)]
    paths = write_series(dump(0), dump(1), dump(2))
    assert [re.search('"(.*?)"', finding["text"])[1] for finding in waits(*paths)["findings"]] == [
        "db-0", "spinner", "owner", "spinner"]
    assert "19 more stayed in that method" in verdict_text(paths)


@pytest.mark.parametrize("moves", [False, True])
def test_contention_lasts_though_the_owner_changes(moves):
    def dump(number):
        threads = crew("web", 9 + number, ["app/Cache.get", *POOL], cpu=number)
        for thread in threads:
            if thread is not threads[number]:
                thread.wait = Wait("Blocked", f"app/Cache@0x{1 + number * moves}0", threads[number])
        return threads
    paths = write_series(dump(0), dump(1), dump(2))
    expected = ("each of 3 javacores over 20.00 s has 8 to 10 threads queued for the lock in "
                "app/Cache.get(Source.java:7), and its owner changes.")
    assert findings(waits(*paths)).count(expected) == 1
    assert expected in verdict_text(paths)


@pytest.mark.parametrize("turnover", [0, 50])
def test_a_place_that_stays_crowded(turnover):
    paths = write_series(*(
        crew("web", 30 + i, BORROW + POOL, Wait("Parked"), 100 + turnover * i, cpu=0.05 * i)
        for i in range(3)))
    expected = "Each of 3 javacores over 20.00 s has 30 to 32 threads parked in org/pool/Bag.borrow"
    report = waits(*paths)
    assert findings(report).startswith(expected) and findings(report).count(expected) == 1
    assert expected in verdict_text(paths)
    assert not any("No busy thread" in note for note in report["notes"])


def test_a_crowd_that_clears_is_no_finding():
    crowd = crew("web", 30, BORROW + POOL, Wait("Parked"))
    assert waits(*write_series(crowd[:1], crowd[1:-1], crowd[-1:]))["findings"] == []


def test_cpu_totals_include_threads_that_ended():
    paths = write_series([Thread("t", 0x100, cpu=1)], [Thread("t", 0x100, cpu=3)])
    assert "used at least 2.00 s of CPU" in findings(waits(*paths))
    for scale, path in enumerate(paths, 1):
        totals = (f"1XMTHDCATEGORY All JVM attached threads: {20 * scale}.0 secs\n"
                  f"3XMTHDCATEGORY |  +--GC: {scale}.0 secs\n"
                  f"3XMTHDCATEGORY |  +--JIT: {7 * scale}.0 secs\n")
        end = "0SECTION       Javadump End"
        path.write_text(path.read_text().replace(end, totals + end))
    assert ("used 20.00 s of CPU, with 1.00 s (5.0%) in GC threads and 7.00 s (35.0%) in JIT"
            in findings(waits(*paths)))


def test_a_loop_is_one_place():
    tops = [["app/Map.find(Map.java:4)"],
            ["java/util/HashMap.get", "app/Map.find(Map.java:5(Compiled Code))"],
            ["app/Map.find(Map.java:6(Compiled Code))"]]
    report = waits(*write_series(*([Thread("t", 0x100, top + POOL, cpu=9.5 * i)]
                                   for i, top in enumerate(tops))))
    assert pick(report["unmoved"], "state", "javacores", "cpu_ms") == [("running", 3, 19_000)]
    assert pick(report["cpu"], "percent", "always_in") == [(95, "app/Map.find")]
    assert "using 95.0% of a CPU" in findings(report)


def test_cpu_time_follows_threads_and_not_names_or_addresses():
    report = waits(*write_series(
        [Thread("old name", 0x100, cpu=5), Thread("ended", 0x200, cpu=1, native_id=7),
         Thread("detached", 0x300, cpu=4, native_id=9), Thread("idle", 0x500)],
        [Thread("new name", 0x100, cpu=8), Thread("successor", 0x200, cpu=2, native_id=8),
         Thread("attached", 0x400, cpu=5, native_id=9), Thread("idle", 0x500)]))
    assert pick(report["cpu"], "thread", "cpu_ms") == [("new name", 3000), ("successor", 2000)]


def test_an_owner_that_has_ended():
    threads = [Thread(f"t{i}", 0x100 * i, PARK, Wait("Parked", SYNC, "gone")) for i in (1, 2)]
    report = waits(*write_series(threads))
    assert pick(report["owners"], "thread", "blocked", "state", "frames") == [
        ("gone", 2, "ended", [])]
    assert "ended without releasing the lock" in findings(report)


def test_waiting_for_a_notification_is_not_waiting_for_the_owner():
    owner = Thread("a", 0x100, ["app/A.run"])
    waiter = Thread("b", 0x200, OBJECT_WAIT, Wait("Waiting", owner=owner))
    assert waits(*write_series([owner, waiter]))["owners"] == []


@pytest.mark.parametrize("seed", range(20))
def test_owners_of_random_graphs(seed):
    rng = random.Random(seed)
    threads = [Thread(f"t{i}", 0x100 * (i + 1), ["app/A.run"]) for i in range(rng.randint(2, 40))]
    awaited = {}
    for thread in threads:
        owner = rng.choice(threads)
        if owner is not thread and rng.random() < 0.8:
            thread.wait = Wait("Blocked", owner=owner)
            awaited[thread.name] = owner.name

    def chain(name):
        seen = []
        while name and name not in seen:
            seen.append(name)
            name = awaited.get(name)
        return seen

    owners = waits(*write_series(threads))["owners"]
    for row in owners:
        name = row["thread"]
        assert row["blocked"] == sum(name in chain(other) for other in awaited if other != name)
        assert (row["state"] == "cycle") == (name in awaited)
    assert sum(row["blocked"] + (row["state"] == "cycle") for row in owners) == len(awaited)
    assert pick(owners, "blocked") == sorted(pick(owners, "blocked"), reverse=True)


def test_a_chain_of_thousands_of_threads():
    threads = [Thread("head", 0x100, ["app/A.run"])]
    for number in range(2, scaled(20_000)):
        threads.append(blocked("link", number, threads[-1]))
    report = waits(*write_series(threads[::-1]))
    assert pick(report["owners"], "thread", "blocked") == [("head", len(threads) - 1)]


@pytest.mark.parametrize("name", ['a" J9VMThread:0x1, state:B', 'x" (J9VMThread:0x2', "two\nlines",
                                  "", "\x1b[2J</script>", "caf\udce9", "long" * 5000])
def test_odd_names(name):
    owner = Thread(name, 0x100, ["app/A.run\x1b[2J"])
    paths = write_series([blocked("b", 2, owner), owner])
    row, = waits(*paths)["owners"]
    assert row["state"] == "running"
    assert row["thread"].startswith("caf") if "\udce9" in name else row["thread"] == name
    assert "\x1b" not in tool("report", "waits", *paths).stdout


@pytest.mark.parametrize("save", [
    lambda data: b"\xef\xbb\xbf" + data.replace(b"\n", b"\r\n"),
    lambda data: data.replace(b"\n", b"\r"),
    lambda data: data.replace(b"\n", b" \t\n\n"),
    lambda data: data.rstrip(),
    lambda data: re.sub(rb"(?m)^(?=.)", b"2026-03-01T10:00:00.123456789Z ", b"starting\n" + data),
    lambda data: re.sub(rb"(?m)^(?=.)", b"2026-03-01T10:00:00.5+01:00 stderr F ", data),
    lambda data: re.sub(rb"(?m)^(?=.)", b"app-1  | ", data),
    lambda data: data.decode().replace(" Main", " \U0001f600" * 50_000).encode("utf-16"),
    lambda data: data.replace(b" Main", b" -cp " + b"x" * 300_000),
])
def test_as_people_save_them(save):
    path, = write_series(pile_up())
    expected = waits(path)
    path.write_bytes(save(path.read_bytes()))
    assert waits(path) == expected


def test_cut_anywhere():
    first, path = write_series(pile_up(), pile_up())
    whole = path.read_bytes()
    stacks = [row["frames"] for row in waits(first)["waits"]]
    for size in random.Random(1).sample(range(60, whole.rindex(b"0SECTION")), 60):
        path.write_bytes(whole[:size])
        result = tool("report", "waits", "--json", first, path)
        report = json.loads(result.stdout)
        assert "cut short" in result.stderr
        assert f"{path} lacks" in " ".join(report["notes"])
        assert pick(report["owners"], "thread", "blocked")[0] == ("loader", 6)
        assert all(row["frames"] in stacks for row in report["waits"])


def test_secrets_stay_out_of_reports():
    javacore = Javacore(pile_up(), environment=["KEY=hunter2"], options=[
        "-Dkey=hunter2", "-javaagent:a.jar=hunter2", "-Xdump:tool:events=user,exec=x hunter2"])
    for event in ("user", "gpf", "systhrow"):
        path = replace(javacore, event=event).write(Path())
        tool("report", path, "--html", "page.html")
        shown = tool("report", path, "--json").stdout + Path("page.html").read_text()
        assert "app/Db.query" in shown and "hunter2" not in shown


def test_a_requested_dump_tells_of_the_hang():
    paths = write_series(*[pile_up()] * 2)
    verdicts = json.loads(tool("report", "verdict", "--json", *paths).stdout)["verdicts"]
    for verdict, path in zip(verdicts, paths, strict=True):
        assert verdict["cause"] == "requested"
        assert '6 threads are blocked behind "loader"' in verdict["text"]
        line = next(item["line"] for item in verdict["evidence"] if "app/Db.query" in item["text"])
        assert "app/Db.query" in path.read_text().splitlines()[line - 1]


@needs_corpus
@needs("zstd")
def test_a_loaded_server():
    paths = sorted((CORPUS / "trc/jvm/series").iterdir())
    report = waits(*paths)
    assert report["unmoved"] == []
    assert re.search(r"used 150.64 s of CPU, .* \(35.3%\) in JIT", findings(report))
    assert pick(report["owners"], "thread", "blocked") == [
        ("Default Executor-thread-135", 1), ("Default Executor-thread-157", 1)]
    assert not any("getTask" in " ".join(row["frames"]) for row in report["waits"])
    first, _, last = (
        {native_id: (name, float(seconds)) for name, native_id, seconds in re.findall(
            r'^3XMTHREADINFO +"(.*)" J9(?s:.*?)thread ID:(\w+)(?s:.*?)total: ([\d.]+)',
            run("zstd", "-dc", path).stdout, re.MULTILINE)} for path in paths)
    used = {name: 1000 * (seconds - first[key][1])
            for key, (name, seconds) in last.items() if key in first}
    for row in report["cpu"][:3]:
        assert row["cpu_ms"] == pytest.approx(used[row["thread"]])
    assert report["cpu"][0]["cpu_ms"] == pytest.approx(max(used.values()))
