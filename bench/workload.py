"""A row of a table of workloads, and the examples that everyone trains on for it."""

import csv
from dataclasses import dataclass
from pathlib import Path

import numpy as np

LEARNING_RATE = 1e-3


@dataclass(frozen=True)
class Workload:
    name: str
    sizes: list[int]  # of the inputs, then of each layer
    batch: int
    optimizer: str
    activation: str
    rows: int
    peers: list[str]  # each as NAME:THREADS
    goal: float
    goal_float32: float

    @property
    def regression(self) -> bool:
        return self.sizes[-1] == 1

    def examples(self) -> tuple[np.ndarray, np.ndarray]:
        """Normal inputs and a noisy function of them, the same on every call."""
        rng, inputs = np.random.default_rng(0), self.sizes[0]
        x = rng.standard_normal((self.rows, inputs), dtype=np.float32)
        signal = np.tanh(x @ rng.standard_normal((inputs, self.sizes[-1]), dtype=np.float32) / inputs**0.5)
        signal += 0.3 * rng.standard_normal(signal.shape, dtype=np.float32)
        return x, signal.astype(np.float32) if self.regression else signal.argmax(1)


def read_workloads(path: Path) -> dict[str, Workload]:
    with path.open() as file:
        return {row["name"]: parse(row) for row in csv.DictReader(file, delimiter="\t")}


def parse(row: dict[str, str]) -> Workload:
    if int(row["rows"]) % int(row["batch"]) or row["optimizer"] not in ("sgd", "adam"):
        raise SystemExit(f"{row['name']}: the peers take sgd or adam, and rows in whole batches")
    return Workload(
        name=row["name"],
        sizes=[int(row["inputs"]), *map(int, row["layers"].split(","))],
        batch=int(row["batch"]),
        optimizer=row["optimizer"],
        activation=row["activation"],
        rows=int(row["rows"]),
        peers=row["peers"].split(),
        goal=float(row["goal"]),
        goal_float32=float(row["goal_float32"]),
    )
