"""Small containers, on a host that is itself one, so that no test meets the machine's own files."""
import functools
import os
import re
import shutil
import subprocess
from pathlib import Path
from types import SimpleNamespace

from support import BUILD, ROOT, SUBJECT, TDFTRACE, run

ROW = re.compile(r"(\S+) +(\S+) +\S+Z +(\S+) +(\(.*?\)|\S+)(?: \((?:pid (\d+) )?in (.*)\))?")


@functools.cache
def shared_folders():
    """What the command, the subject and a shell need to run."""
    listing = run("ldd", TDFTRACE, *SUBJECT).stdout
    libraries = re.findall(r"(/\S+) \(0x", listing)
    folders = {Path(path).parent for path in [*libraries, shutil.which("sh")]}
    return sorted({BUILD} | {folder for folder in folders if BUILD not in folder.parents})


class Started:
    """The first process of a container. `pid` is what its starter's fork returned."""

    def __init__(self, command):
        self.process = subprocess.Popen([str(word) for word in command], text=True, bufsize=1,
                                        stdin=subprocess.PIPE, stdout=subprocess.PIPE,
                                        stderr=subprocess.PIPE)
        self.pid = int(self.line())

    def line(self):
        line = self.process.stdout.readline()
        assert line, self.process.stderr.read()
        return line.strip()

    def waiting(self):
        assert self.line() == "waiting"
        return self

    def proceed(self):
        self.process.stdin.write("\n")
        return self

    def finish(self, status=0):
        output, said = self.process.communicate(timeout=60)
        assert self.process.returncode == status and "Sanitizer" not in said, said
        return SimpleNamespace(stdout=output, stderr=said)


class Host:
    """It has the machine's files, but its own processes and default folders."""

    def __init__(self, contain):
        self.contain = contain
        self.folder = Path.cwd()
        self.folder.chmod(0o755)
        self.started = []
        hidden = [path for path in ("/tmp", "/dev/shm", "/run/user") if Path(path).is_dir()]
        kept = [self.folder, contain.parent, ROOT, BUILD]
        self.first = Started([contain, "proc=/proc:", *(f"tmpfs={path}:" for path in hidden),
                              *(f"bind={path}:{path}" for path in kept),
                              f"bind=/tmp/bin:{TDFTRACE.parent}", "--",
                              "sh", "-c", "echo waiting; read line"]).waiting()
        self.enter = ["nsenter", "-t", self.first.pid, "-m", "-p", f"--wdns={self.folder}"]

    def close(self):
        self.first.finish(status=1)
        for started in self.started:
            started.process.wait(60)
            for pipe in (started.process.stdin, started.process.stdout, started.process.stderr):
                pipe.close()

    def run(self, *command, **more):
        return run(*self.enter, *command, timeout=30, **more)

    def tool(self, *arguments, user=0, **more):
        return self.run("setpriv", f"--reuid={user}", f"--regid={user}", "--clear-groups",
                        "/tmp/bin/tdftrace", *arguments, **more)

    def path(self, path):
        """How the test reaches one of the host's files."""
        return Path(f"/proc/{self.first.pid}/root{path}")

    def signal(self, name, pid):
        self.run("sh", "-c", f"kill -{name} {pid}")

    def ps(self, *flags, **more):
        rows = [ROW.fullmatch(line).groups()
                for line in self.tool("ps", *flags, **more).stdout.splitlines()[1:]]
        names = ("pid", "state", "program", "file", "own_pid", "container")
        return [SimpleNamespace(**dict(zip(names, row))) for row in rows]

    def root(self, name):
        """The folder that is, or will be, that container's root."""
        root = self.folder / "roots" / name
        for folder in ("dev", "etc", "tmp"):
            (root / folder).mkdir(parents=True, exist_ok=True)
        (root / "tmp").chmod(0o1777)
        (root / "dev/null").touch()
        (root / "etc/hostname").write_text(name + "\n")
        return root

    def install(self, name, source, path):
        target = self.root(name) / str(path).lstrip("/")
        target.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(source, target)
        return target

    def start(self, *command, name="web", shm="size=64m", binds=None, proc=True, overlay=False,
              way="pivot", then=(), env=None):
        """`binds` maps the container's folders to the host's. `then` has steps taken inside."""
        root = self.root(name)
        steps = [f"bind={root}:{root}"]
        if overlay:
            layers = f"/tmp/layers-{name}"
            self.run("mkdir", "-p", f"{layers}-upper", f"{layers}-work")
            steps = [f"overlay={root}:lowerdir={root},upperdir={layers}-upper,"
                     f"workdir={layers}-work"]
        steps += [f"proc={root}/proc:"] if proc else []
        steps += [f"tmpfs={root}/dev/shm:{shm}"] if shm else []
        mounts = {**{folder: folder for folder in shared_folders()}, **(binds or {})}
        steps += [f"bind={root}{inside}:{outside}" for inside, outside in mounts.items()]
        variables = [f"{key}={value}" for key, value in (env or {}).items()]
        started = Started([*self.enter, self.contain, *steps, f"{way}={root}", f"name={name}",
                           *then, "--", "env", *variables, *command])
        self.started.append(started)
        return started


def namespaces_are_allowed():
    tools = all(shutil.which(name) for name in ("unshare", "nsenter", "setpriv"))
    return tools and os.geteuid() == 0 and subprocess.run(
        "unshare -mpuf --mount-proc true", shell=True, capture_output=True).returncode == 0
