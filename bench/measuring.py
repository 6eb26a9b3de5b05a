"""Takes measurements in rounds, on one side or on several in turn."""
import abc
import contextlib
import subprocess
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path

from figures import FAILED, Figure, Series
from sides import Side

Case = Callable[[Side], float]
Readings = Callable[[Side], Mapping[str, float]]
Step = Callable[[Side], object]

# A command failed, left no file, or printed the wrong thing.
FAILURES = (subprocess.CalledProcessError, OSError, ValueError)


def reason(error: Exception) -> str:
    if not isinstance(error, subprocess.CalledProcessError):
        return str(error)
    lines: list[str] = error.stderr.splitlines()
    return lines[-1] if lines else f"{Path(error.cmd[0]).name} ended with {error.returncode}"


class Bench(abc.ABC):
    """What a part measures and prints through. Each side works in a folder of its own."""
    has_lttng = False

    def __init__(self, *sides: Side) -> None:
        self.sides = sides
        self.unprepared: set[Side] = set()
        self.told: set[str] = set()

    def begin(self, part: str) -> None:
        self.unprepared.clear()
        self.told.clear()
        self.heading(part.capitalize())

    @contextlib.contextmanager
    def attempt(self, side: Side) -> Iterator[None]:
        """Works in the side's folder. A failure ends only the block, and is told once."""
        Path(side.name).mkdir(exist_ok=True)
        try:
            with contextlib.chdir(side.name):
                yield
        except FAILURES as error:
            note = f"  ({side.name} failed: {reason(error)})"
            if note not in self.told:
                self.told.add(note)
                print(note, flush=True)

    def prepare(self, step: Step) -> None:
        """Makes inputs. Where that fails, so does every case until the next step or part."""
        self.unprepared = set(self.sides)
        for side in self.sides:
            with self.attempt(side):
                step(side)
                self.unprepared.remove(side)

    def take_round(self, number: int, cases: tuple[Readings, ...],
                   inputs: Step | None) -> dict[Side, dict[str, float]]:
        if inputs:
            self.prepare(inputs)
        found: dict[Side, dict[str, float]] = {side: {} for side in self.sides}
        order = [side for side in self.sides if side not in self.unprepared]
        # Neither side always finds the caches as the other left them.
        if number % 2 == 1:
            order.reverse()
        for case in cases:
            for side in order:
                with self.attempt(side):
                    found[side].update(case(side))
        return found

    def readings(self, rounds: int, *cases: Readings,
                 inputs: Step | None = None) -> dict[str, Figure]:
        """One case can give several figures. A name that no case gave reads as failed.

        The inputs are made anew in each round. No two traces fall into chunks alike, and that
        belongs in the noise.
        """
        count = self.round_count(rounds)
        taken = [self.take_round(number, cases, inputs) for number in range(count)]

        def series(side: Side, name: str) -> Series:
            return Series.of([found[side].get(name, FAILED) for found in taken])

        failed = Series.of([FAILED] * len(taken))
        figures: dict[str, Figure] = defaultdict(lambda: Figure([failed] * len(self.sides)))
        for found in taken:
            for values in found.values():
                for name in values:
                    figures[name] = Figure([series(side, name) for side in self.sides])
        return figures

    def interleaved(self, rounds: int, cases: Mapping[str, Case],
                    inputs: Step | None = None) -> dict[str, Figure]:
        def named(name: str) -> Readings:
            return lambda side: {name: cases[name](side)}

        figures = self.readings(rounds, *map(named, cases), inputs=inputs)
        return {name: figures[name] for name in cases}

    def measure(self, rounds: int, case: Case) -> Figure:
        return self.interleaved(rounds, {"": case})[""]

    def round_count(self, asked: int) -> int:
        return asked

    def shortened(self, size: int, by: int) -> int:
        """The size of a long job, which a comparison divides to save time."""
        return size

    @abc.abstractmethod
    def heading(self, part: str) -> None:
        """The line above a part's rows."""

    @abc.abstractmethod
    def show(self, label: str, figure: Figure, unit: str, *, most: float = 0,
             least: float = 0) -> None:
        """A row of ours, with its target if it has one."""

    def show_other(self, label: str, figure: Figure, unit: str) -> None:
        """A row that no commit can change: a peer, or a program without tdftrace."""

    def missing_peer(self, peer: str) -> None:
        """Stands in for the rows of a peer that is not installed."""
