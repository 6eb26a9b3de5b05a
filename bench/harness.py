"""Running commands, and taking their time and memory."""
import os
import subprocess
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
MIB = 1 << 20
Word = str | int | Path


def run(*command: Word, **variables: str) -> str:
    return subprocess.run([str(word) for word in command], env={**os.environ, **variables},
                          check=True, capture_output=True, errors="replace").stdout


def seconds(*command: Word, **variables: str) -> float:
    start = time.perf_counter()
    subprocess.run([str(word) for word in command], env={**os.environ, **variables}, check=True,
                   stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, errors="replace")
    return time.perf_counter() - start


def time_and_memory(*command: Word, **variables: str) -> dict[str, float]:
    """Its seconds, and its peak of resident bytes."""
    elapsed = seconds("/usr/bin/time", "-f", "%M", "-o", "peak", *command, **variables)
    return {"seconds": elapsed, "peak": int(Path("peak").read_text()) * 1024}


def labelled(label: str, readings: dict[str, float]) -> dict[str, float]:
    return {f"{label} {name}": value for name, value in readings.items()}


def size(path: str) -> int:
    everything = [Path(path), *Path(path).rglob("*")]
    return sum(file.stat().st_size for file in everything if file.is_file())
