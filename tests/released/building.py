"""Builds the programs from any mix of headers, generated code and libraries."""
import fcntl
from pathlib import Path

from released.store import SOURCES
from support import ROOT, STRICT, run

MODULES = {"sample": ["sample"], "hosted": ["hosted", "helper"], "list_events": []}


def generate(prefix):
    """Runs the generators of an install or a build tree."""
    folder = Path("generated")
    folder.mkdir()
    run(prefix / "bin/tdftrace", "gen", SOURCES / "sample.tdf", "-o", folder)
    run(prefix / "libexec/tdftrace/tracegen", "-w2cd", "-generatecfiles", "-file",
        f"{SOURCES}/hosted.tdf,{SOURCES}/helper.tdf", cwd=folder)
    run(prefix / "libexec/tdftrace/tracemerge", cwd=folder)
    for partial in folder.glob("*.pdat"):
        partial.unlink()
    # The host's header is as much a part of such a program as the generated code is.
    (folder / "ute_module.h").write_text((ROOT / "tests/omr/ute_module.h").read_text())
    return folder


def linking(kind, prefix, library="tdftrace"):
    if kind == "static":
        return [prefix / f"lib/lib{library}.a"]
    return [f"-L{prefix}/lib", f"-Wl,--enable-new-dtags,-rpath,{prefix}/lib", f"-l{library}"]


def build(program, include, *flags):
    """Takes the program's modules from ./generated."""
    modules = [f"generated/ut_{module}.c" for module in MODULES[program]]
    run("gcc", "-O1", "-g", f"-ffile-prefix-map={SOURCES}=.", *STRICT, f"-I{include}",
        "-Igenerated", SOURCES / f"{program}.c", *modules, "-o", program, "-pthread", *flags)
    return f"./{program}"


def is_in_history(commit):
    return run("git", "-C", ROOT, "cat-file", "-e", commit, status=None).returncode == 0


def build_runtime(commit, shared_folder):
    """A commit's libtdftrace. The first process to ask builds it, and the others wait."""
    folder = shared_folder / f"runtime-{commit}"
    folder.mkdir(exist_ok=True)
    with open(folder / "lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not (folder / "done").exists():
            run("git", "-C", ROOT, "archive", commit, "-o", folder / "source.tar")
            run("tar", "-xf", "source.tar", cwd=folder)
            # Without optimisation, which would take most of the time.
            run("cmake", "-S", folder, "-B", folder / "build", "-G", "Ninja",
                "-DCMAKE_BUILD_TYPE=None", "-DTDFTRACE_TOOLS=OFF", "-DTDFTRACE_TESTS=OFF")
            run("cmake", "--build", folder / "build", "--target", "tdftrace", "tdftrace_static",
                timeout=600)
            (folder / "done").touch()
    return folder / "build"
