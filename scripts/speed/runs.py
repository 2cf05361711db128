"""Runs programs under measurement, and compares the pictures that they write."""
import math
import re
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Cost:
    seconds: float
    gigabytes: float  # the peak resident size
    processor_seconds: float = math.nan


def output_of(*command: object) -> str:
    return subprocess.run([str(word) for word in command], check=True, stdout=subprocess.PIPE, text=True).stdout


def measure(*command: object) -> tuple[Cost, str]:
    with tempfile.NamedTemporaryFile("r") as usage:
        start = time.perf_counter()
        output = output_of("time", "--format=%M %U %S", "--output", usage.name, *command)
        kilobytes, user, system = map(float, usage.read().split())
        return Cost(time.perf_counter() - start, kilobytes * 1024 / 1e9, user + system), output


def patina(*arguments: object, program: object = "patina") -> Cost:
    """The whole process, with its start-up and its files."""
    return measure(program, *arguments, "--quiet")[0]


def cycles(*arguments: object) -> Cost:
    """The time is that of the bake or render call alone."""
    script = Path(__file__).parent.parent / "peer" / "time_cycles.py"
    cost, output = measure("blender", "-b", "--python-exit-code", 1, "-P", script, "--", *arguments)
    return Cost(float(re.findall(r"^seconds: (.*)", output, re.MULTILINE)[0]), cost.gigabytes)


def in_turn(rounds: int, works: dict[str, Callable[[], Cost]]) -> dict[str, list[Cost]]:
    """Each work once a round, so that a slow minute falls on all alike."""
    costs: dict[str, list[Cost]] = {name: [] for name in works}
    for _ in range(rounds):
        for name, work in works.items():
            costs[name].append(work())
    return costs


def typical(costs: list[Cost]) -> Cost:
    return Cost(statistics.median(cost.seconds for cost in costs), max(cost.gigabytes for cost in costs))


def serial_share(on_two_threads: Cost) -> float:
    """The share of the work that was done while the other thread stood idle."""
    return 2 * on_two_threads.seconds / on_two_threads.processor_seconds - 1


def median_ratio(slower: list[Cost], faster: list[Cost]) -> float:
    return statistics.median(a.seconds / b.seconds for a, b in zip(slower, faster))


def mean_of(*operations: object) -> float:
    """The mean over all pixels and channels of the image that these oiiotool operations leave."""
    line = re.findall(r"Stats Avg: (.*) \(float\)", output_of("oiiotool", *operations, "--printstats"))[0]
    return statistics.mean(float(word) for word in line.split())


def rms_difference(first: str, second: str, channels: str, mask: list[object]) -> float:
    """Over the pixels where `mask`, a list of oiiotool operations that leaves as many channels, is 1."""
    scale = 1000  # oiiotool prints six decimals
    squares = mean_of(first, "--ch", channels, second, "--ch", channels, "--sub", "--mulc", scale, "--dup", "--mul",
                      *mask, "--mul")
    return math.sqrt(squares / mean_of(*mask)) / scale
