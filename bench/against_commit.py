"""Shows an earlier commit's figures beside the working tree's, and judges each difference."""
import math

from figures import Figure, Series
from measuring import Bench

# With fewer, chance alone would often put one side ahead in every round.
FEWEST_ROUNDS = 5
# Where the linker puts the code can move a figure by this share, alike in every round.
LEAST_CHANGE = 0.02
# So can the way that a side's own trace fell into chunks, by this much memory.
LEAST_CHANGE_BY_UNIT = {"MiB": 1, "MB": 2**20 / 1e6}


def noise(old: Series, new: Series) -> float:
    """How large a change between the two could be chance, in their own unit.

    The sides of one round ran back to back, so their difference leaves out the machine's drift.
    The sign test gives a range that holds the true difference about 19 times in 20, and takes no
    harm from a few wild rounds. While that range includes zero, no change stands out.
    """
    differences = sorted(after - before for before, after in zip(old.rounds, new.rounds))
    count = len(differences)
    left_out = max(0, math.floor((count - 1 - 1.96 * math.sqrt(count)) / 2))
    low, high = differences[left_out], differences[-1 - left_out]
    # The whole width and not half of it, or some of a run's many rows would stand out by chance.
    return max(high - low, abs(new.value - old.value) if low <= 0 <= high else 0)


def verdict(old: Series, new: Series, unit: str, more_is_better: bool) -> str:
    if new.has_failed:
        return "both failed" if old.has_failed else "worse"
    if old.has_failed:
        return "better"
    change = new.value - old.value
    margin = max(noise(old, new), LEAST_CHANGE * abs(old.value), LEAST_CHANGE_BY_UNIT.get(unit, 0))
    if abs(change) <= margin:
        return "same"
    return "better" if (change > 0) == more_is_better else "worse"


def print_row(label: str, old: str, new: str, spread: str, unit: str, ratio: str,
              judged: str) -> None:
    print(f"{label:<52}{old:>10}{new:>10}{spread:>9} {unit:<11}{ratio:>6}  {judged}", flush=True)


class AgainstCommit(Bench):
    def round_count(self, asked: int) -> int:
        """Two sides take twice the time, so long series are halved."""
        return max(FEWEST_ROUNDS, asked // 2 + 1)

    def shortened(self, size: int, by: int) -> int:
        return size // by

    def heading(self, part: str) -> None:
        old, new = self.sides
        print_row(part, old.name, new.name, "noise", "", "ratio", "verdict")

    def show(self, label: str, figure: Figure, unit: str, *, most: float = 0,
             least: float = 0) -> None:
        old, new = figure.sides
        spread = "-" if old.has_failed or new.has_failed else f"{noise(old, new):.2f}"
        # A failure is NaN, and a difference of two times can be zero or less.
        ratio = f"{new.value / old.value:.2f}" if old.value > 0 and new.value > 0 else "-"
        more_is_better = bool(least) or unit.endswith("/s")
        print_row(f"  {label}", old.spelled(), new.spelled(), spread, unit, ratio,
                  verdict(old, new, unit, more_is_better))
