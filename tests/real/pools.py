"""Compresses a file in pools of each kind. Each process leaves a file named after its id."""
import multiprocessing
import os
import zlib
from pathlib import Path


def announce(everyone):
    Path(f"pid.{os.getpid()}").touch()
    everyone.wait()


def compressed_size(level):
    return len(zlib.compress(Path("input.txt").read_bytes()[:500_000], level))


if __name__ == "__main__":
    for method in ("fork", "spawn", "forkserver"):
        context = multiprocessing.get_context(method)
        everyone = context.Barrier(3)
        # Leaving the block ends the workers with SIGTERM.
        with context.Pool(2, announce, [everyone]) as pool:
            announce(everyone)
            print(method, pool.map(compressed_size, range(1, 5)), flush=True)
