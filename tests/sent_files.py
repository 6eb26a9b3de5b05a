"""Makes what people send: traces and javacores, in folders and in archives."""
import gzip
import io
import lzma
import random
import subprocess
import tarfile
import zipfile
from pathlib import Path

import trc_writer

DAT = trc_writer.DAT.encode()
JAVACORE = b"""0SECTION       TITLE subcomponent dump routine
NULL           ===============================
1TICHARSET     UTF-8
1TISIGINFO     Dump Event "user" (00004000) received
1TIDATETIME    Date: 2026/03/01 at 09:15:02:000
1TIFILENAME    Javacore filename:    /tmp/javacore.20260301.091502.812.0001.txt
0SECTION       ENVINFO subcomponent dump routine
1CIPROCESSID   Process ID: 812 (0x32C)
0SECTION       Javadump End section
NULL           ---------------------- END OF DUMP -------------------------------------
"""
HEAP_DUMP = b"\0\x12portable heap dump" + bytes(100)
CORE = b"\x7fELF\2\1\1" + bytes(9) + b"\4\0" + bytes(100)


def trace(seed, count=40):
    """Each seed gives another JVM, since their options differ."""
    layout = trc_writer.Layout(options=f"MAXIMAL=all,none=jvm{seed}")
    events = trc_writer.random_events(random.Random(seed), layout, count, 2)
    return trc_writer.write(layout, events)[0]


class Unseekable(io.BytesIO):
    """Makes zipfile put each size after the data, as macOS and Java do."""

    def seek(self, *_):
        raise OSError


def zipped(files, method=zipfile.ZIP_DEFLATED, out=io.BytesIO):
    buffer = out()
    with zipfile.ZipFile(buffer, "w", method) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def tarred(files):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w") as archive:
        for name, content in files.items():
            member = tarfile.TarInfo(name)
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))
    return buffer.getvalue()


def zstd(content):
    return subprocess.run(["zstd", "-qc"], input=content, capture_output=True, check=True).stdout


COMPRESSORS = {
    "gzip": lambda content: gzip.compress(content, 1),
    "xz": lambda content: lzma.compress(content, preset=0),
    "zstd": zstd,
}
ARCHIVERS = {
    "zip": zipped,
    "stored zip": lambda files: zipped(files, zipfile.ZIP_STORED),
    "streamed zip": lambda files: zipped(files, out=Unseekable),
    "tar": tarred,
}


def lay_out(folder, files):
    for name, content in files.items():
        path = Path(folder, name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
