"""Writes javacores the way OpenJ9 does, for tests of what reads them."""
from dataclasses import dataclass, field
from datetime import datetime, timedelta, timezone

from trc_writer import START_MS

START_NANOTIME = 5_000_000_000_000
RULE = "NULL           " + "-" * 72
THREAD_OBJECT = "java/lang/Thread:0x00000000FFF00020"
STATES = {"Blocked": "B", "Waiting": "CW", "Parked": "P", None: "R"}
OUT_OF_MEMORY = "java/lang/OutOfMemoryError"


@dataclass
class Wait:
    """`owner` is a Thread, or the name of one that has ended."""
    kind: str  # Blocked, Waiting or Parked
    object: str = "java/lang/Object@0x00000000FFF00010"
    owner: object = None

    def text(self):
        if isinstance(self.owner, Thread):
            owner = f'"{self.owner.name}" (J9VMThread:0x{self.owner.id:016X}, {THREAD_OBJECT})'
        elif self.owner:
            owner = f'"{self.owner}" (J9VMThread:<null>, {THREAD_OBJECT})'
        else:
            owner = "<unknown>" if self.kind == "Parked" else "<unowned>"
        return f"{self.kind} on: {self.object} Owned by: {owner}"


@dataclass
class Thread:
    """Frames, innermost first, are "pkg/Class.method", maybe with "(place)", or "+LOCK_HELD"."""
    name: str  # None for a thread that is not attached
    id: int = 0
    frames: list = ()
    wait: Wait = None
    state: str = None  # by default, what the wait implies
    cpu: float = 0.001  # seconds, or None
    native_frames: list = ()  # as the javacore has them
    category: str = "Application"
    native_id: int = None

    def lines(self):
        native_id = self.native_id or 1000 + self.id // 256
        if self.name is None:
            yield "3XMTHREADINFO      Anonymous native thread"
        else:
            state = self.state or STATES[self.wait and self.wait.kind]
            yield (f'3XMTHREADINFO      "{self.name}" J9VMThread:0x{self.id:016X}, '
                   f"omrthread_t:0x00007F0000001000, {THREAD_OBJECT}, state:{state}, prio=5")
        yield f"3XMTHREADINFO1            (native thread ID:0x{native_id:X}, native priority:0x5)"
        if self.name is not None and self.cpu is not None:
            yield (f"3XMCPUTIME               CPU usage total: {self.cpu:.9f} secs, "
                   f'current category="{self.category}"')
        if self.wait:
            yield f"3XMTHREADBLOCK     {self.wait.text()}"
        yield "3XMTHREADINFO3           " + (
            "Java callstack:" if self.frames else "No Java callstack associated with this thread")
        for frame in self.frames:
            if frame.startswith("+"):
                yield f"5XESTACKTRACE                   (entered lock: {frame[1:]}, entry count: 1)"
            else:
                place = "" if "(" in frame else "(Source.java:7)"
                yield f"4XESTACKTRACE                at {frame}{place}"
        yield "3XMTHREADINFO3           Native callstack:"
        yield from (f"4XENATIVESTACK               {frame}" for frame in self.native_frames)
        yield "NULL"


@dataclass
class Javacore:
    threads: list = ()
    current: Thread = None  # listed first, and not again
    event: str = "user"  # or "request"
    detail: str = None
    message: str = None
    sender_pid: int = None
    pid: int = 812
    start_ms: int = START_MS  # of the JVM, in UTC
    seconds: float = 60  # from then to the dump
    sequence: int = 1
    zone_minutes: int = 0
    java: int = 17  # 8 does not name its zone
    fault: dict = field(default_factory=dict)  # such as {"Signal_Number": "0000000B"}
    options: list = ()
    environment: list = ()
    limits: dict = field(default_factory=dict)
    container_limit: int = None
    native_memory: list = ()  # (depth from 1, name, bytes)
    heap: tuple = (64 << 20, 16 << 20)  # total, in use
    cycles: list = ()  # lists of Threads, each with a wait for the next
    history: list = ()  # the current thread's trace, newest first
    gc_history: list = ()  # newest first
    system: str = None  # such as "AIX 7.2"

    def moment(self, seconds, is_local=True):
        zone = timezone(timedelta(minutes=self.zone_minutes if is_local else 0))
        since_1970 = timedelta(milliseconds=self.start_ms, seconds=seconds)
        return datetime.fromtimestamp(0, zone) + since_1970

    def date(self, seconds, is_local=True):
        return self.moment(seconds, is_local).strftime("%Y/%m/%d at %H:%M:%S:%f")[:-3]

    @property
    def name(self):
        moment = self.moment(self.seconds)
        return f"javacore.{moment:%Y%m%d.%H%M%S}.{self.pid}.{self.sequence:04}.txt"

    def title(self):
        if self.event == "request":
            yield "1TISIGINFO     Dump Requested By User (00100000) Through com.ibm.jvm.Dump"
        else:
            texts = [f' "{text}"' for text in (self.detail, self.message) if text is not None]
            detail = " Detail" + "".join(texts) if texts else ""
            yield f'1TISIGINFO     Dump Event "{self.event}" (00004000){detail} received'
        if self.sender_pid:
            yield f'1TISIGPID      Signalling process id {self.sender_pid} name "/usr/bin/bash"'
        if self.java > 8:
            yield f"1TIDATETIMEUTC Date: {self.date(self.seconds, is_local=False)} (UTC)"
        yield f"1TIDATETIME    Date: {self.date(self.seconds)}"
        if self.java > 8:
            hours, minutes = divmod(abs(self.zone_minutes), 60)
            sign = "-" if self.zone_minutes < 0 else "+"
            offset = f"{sign}{hours}:{minutes:02}" if self.zone_minutes else ""
            yield f"1TITIMEZONE    Timezone: UTC{offset} (ZONE)"
        yield f"1TINANOTIME    System nanotime: {START_NANOTIME + round(self.seconds * 1e9)}"
        yield f"1TIFILENAME    Javacore filename:    /srv/logs/{self.name}"

    def fault_lines(self):
        if self.system:
            yield f"2XHOSLEVEL     OS Level         : {self.system}"
        for key, value in self.fault.items():
            is_code = key.startswith(("Signal", "J9Generic", "Inaccessible", "Sending", "Windows"))
            yield f"{'1XHEXCPCODE   ' if is_code else '1XHEXCPMODULE '} {key}: {value}"

    def environment_lines(self):
        yield f"1CIJAVAVERSION JRE {'1.8.0' if self.java == 8 else self.java} Linux amd64-64"
        yield f"1CISTARTTIME   JVM start time: {self.date(0)}"
        yield f"1CISTARTNANO   JVM start nanotime: {START_NANOTIME}"
        yield f"1CIPROCESSID   Process ID: {self.pid} (0x{self.pid:X})"
        yield f"1CICMDLINE     java {' '.join(self.options)} Main"
        yield from (f"2CIUSERARG               {option}" for option in self.options)
        yield from (f"2CIUSERLIMIT   {name:20} {soft:>20} {soft:>20}"
                    for name, soft in self.limits.items())
        yield from (f"2CIENVVAR      {variable}" for variable in self.environment)
        limit = f"{self.container_limit} bytes" if self.container_limit else "Not Set"
        yield f"3CICGRPINFO        Memory Limit : {limit}"

    def native_memory_lines(self):
        for depth, name, size in self.native_memory:
            branch = "|  " * (depth - 2) + "+--" if depth > 1 else ""
            yield f"{depth}MEMUSER       {branch}{name}: {size:,} bytes / 5 allocations"

    def heap_lines(self):
        total, in_use = self.heap
        yield f"1STHEAPTOTAL   Total memory:        {total:20} (0x{total:016X})"
        yield f"1STHEAPINUSE   Total memory in use: {in_use:20} (0x{in_use:016X})"
        if self.gc_history:
            yield "1STGCHTYPE     GC History"
            yield from (f"3STHSTTYPE     {line}" for line in self.gc_history)

    def lock_lines(self):
        for cycle in self.cycles:
            yield "1LKDEADLOCK    Deadlock detected !!!"
            for thread in cycle:
                yield f'2LKDEADLOCKTHR  Thread "{thread.name}" (0x{thread.id:016X})'
                yield "3LKDEADLOCKWTR    is waiting for:"
                if thread.wait.kind != "Parked":
                    yield "4LKDEADLOCKMON      sys_mon_t:0x00002000 infl_mon_t: 0x00002080:"
                yield f"4LKDEADLOCKOBJ      {thread.wait.object}"
                yield "3LKDEADLOCKOWN    which is owned by:"
            yield f'2LKDEADLOCKTHR  Thread "{cycle[0].name}" (0x{cycle[0].id:016X})'

    def thread_lines(self):
        if self.current:
            yield "1XMCURTHDINFO  Current thread"
            yield from self.current.lines()
        yield "1XMTHDINFO     Thread Details"
        for thread in self.threads:
            if thread is not self.current:
                yield from thread.lines()
        if self.history:
            yield f"1XECTHTYPE     Current thread history (J9VMThread:0x{self.current.id:016X})"
            yield from (f"3XEHSTTYPE     {line}" for line in self.history)

    def bytes(self):
        """A lone surrogate in a name, such as U+DCFF, stands for a byte that is not UTF-8."""
        sections = {"TITLE": self.title(), "GPINFO": self.fault_lines(),
                    "ENVINFO": self.environment_lines(),
                    "NATIVEMEMINFO": self.native_memory_lines(), "MEMINFO": self.heap_lines(),
                    "LOCKS": self.lock_lines(), "THREADS": self.thread_lines()}
        lines = []
        for name, content in sections.items():
            lines += [f"0SECTION       {name} subcomponent dump routine", *content, RULE]
        lines += ["0SECTION       Javadump End section", "NULL           --- END OF DUMP ---", ""]
        return "\n".join(lines).encode(errors="surrogateescape")

    def write(self, folder):
        """Under the name that the JVM would give it. Returns the path."""
        path = folder / self.name
        path.write_bytes(self.bytes())
        return path
