"""Running nnc, and timing it and its peers."""

import json
import os
import subprocess
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

BENCH = Path(__file__).resolve().parent
NNC = os.environ.get("NNC", str(BENCH.parent / "nnc"))


def run(*command: object, keep_output: bool = True) -> str:
    """A command's output. If it fails, so does the comparison, with its last words."""
    stdout = subprocess.PIPE if keep_output else subprocess.DEVNULL
    done = subprocess.run(list(map(str, command)), stdout=stdout, stderr=subprocess.PIPE, text=True)
    if done.returncode:
        raise SystemExit(f"{' '.join(done.args)} failed: {done.stderr.strip()[-400:]}")
    return done.stdout or ""


def nnc_json(*args: object) -> Any:
    return json.loads(run(NNC, *args, "--json"))


def seconds(job: Callable[[], object]) -> float:
    start = time.perf_counter()
    job()
    return time.perf_counter() - start


def fastest(job: Callable[[], object], runs: int = 3) -> float:
    return min(seconds(job) for _ in range(runs))


def nnc_seconds(*args: object, runs: int = 3) -> float:
    """The best time of the whole process."""
    return fastest(lambda: run(NNC, *args, keep_output=False), runs)
