"""Shows one side's figures beside their targets and the peers."""
import shutil

from figures import Figure
from measuring import Bench
from sides import Side


class AgainstTargets(Bench):
    def __init__(self, side: Side) -> None:
        super().__init__(side)
        has_daemon = shutil.which("lttng-sessiond") is not None
        self.has_lttng = has_daemon and side.program("bench_load_lttng").exists()

    def heading(self, part: str) -> None:
        print(part, flush=True)

    def show(self, label: str, figure: Figure, unit: str, *, most: float = 0,
             least: float = 0) -> None:
        [series] = figure.sides
        if most or least:
            target = f"at most {most:g}" if most else f"at least {least:g}"
            is_met = series.value <= most if most else series.value >= least
            unit = f"{unit:<6}{target:<14}{'met' if is_met else 'MISSED'}"
        print(f"  {label:<58}{series.spelled():>10} {unit}", flush=True)

    def show_other(self, label: str, figure: Figure, unit: str) -> None:
        self.show(label, figure, unit)

    def missing_peer(self, peer: str) -> None:
        print(f"  {peer} is missing, so there is no comparison with it")
