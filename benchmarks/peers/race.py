"""Times nearkin and its peers in turn, once each has shown that it gives the same answer."""

import ctypes
import gc
import re
import statistics
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from checks import DisagreementError

Run = Callable[[], Any]


@dataclass
class Peer:
    """One library's way to do a job, with everything but the job itself already done."""

    settings: Mapping[str, Run]
    """Each setting worth trying, by name. The fastest one races."""
    check: Callable[[Any, Any], str]
    """Takes our result and the peer's. Says what agrees, or raises DisagreementError."""


@dataclass
class Case:
    """One job on one data set."""

    name: str
    ours: Run
    peers: Mapping[str, Callable[[], Peer]]
    """By module name. Only the peers that were asked for are set up."""
    answers: int = 1
    """How many predictions or lists one run gives."""


@dataclass
class Timing:
    library: str
    setting: str = ""
    seconds: list[float] = field(default_factory=list)
    peak_megabytes: float = 0
    """How far one run raises the process's resident memory."""
    check: str = ""
    agrees: bool = True

    @property
    def median(self) -> float:
        return statistics.median(self.seconds)


def timed(run: Run) -> tuple[float, Any]:
    time.sleep(0.05)  # The last library's idle workers spin for a moment.
    start = time.perf_counter()
    result = run()
    return time.perf_counter() - start, result


def status_megabytes(name: str) -> float:
    status = Path("/proc/self/status").read_text()
    return int(re.findall(rf"{name}:\s*(\d+) kB", status)[0]) * 1024 / 1e6


def warm_up(library: str, setting: str, run: Run) -> tuple[Timing, Any]:
    """Runs once, for the result and the peak memory."""
    gc.collect()
    ctypes.CDLL(None).malloc_trim(0)  # Freed memory that is still resident would hide growth.
    Path("/proc/self/clear_refs").write_text("5")  # Resets the high-water mark.
    before = status_megabytes("VmRSS")
    seconds, result = timed(run)
    return Timing(library, setting, [seconds], status_megabytes("VmHWM") - before), result


def qualify(library: str, peer: Peer, our_result: Any, budget: float) -> Timing:
    """Finds the peer's fastest setting, and checks its answer."""
    trials = []
    for setting, run in peer.settings.items():
        trial, result = warm_up(library, setting, run)
        if len(peer.settings) > 1 and trial.median < budget / 4:
            trial.seconds = [min(trial.median, timed(run)[0])]  # The first may have been cold.
        trials.append((trial, result))
        trials = [min(trials, key=lambda entry: entry[0].median)]
    best, result = trials[0]
    try:
        best.check = peer.check(our_result, result)
    except DisagreementError as error:
        best.check, best.agrees = f"DISAGREES: {error}", False
    return best


def race(case: Case, libraries: list[str], rounds: int, budget: float) -> list[Timing]:
    """Gives our timing, then each peer's. A library sits out once it has used `budget` seconds."""
    ours, our_result = warm_up("nearkin", "", case.ours)
    lanes = [(ours, case.ours)]
    for library in libraries:
        peer = case.peers[library]()
        timing = qualify(library, peer, our_result, budget)
        lanes.append((timing, peer.settings[timing.setting]))
    del our_result

    # A warm-up counts only where it alone used up the budget.
    for timing, _ in lanes:
        if timing.median < budget:
            timing.seconds.clear()
    for _ in range(rounds):
        for timing, run in lanes:
            if sum(timing.seconds) < budget:
                timing.seconds.append(timed(run)[0])
    return [timing for timing, _ in lanes]
