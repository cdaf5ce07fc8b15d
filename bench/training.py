"""Training rows per second of nnc and of the fastest peer, for each workload."""

import argparse
import math
import os
import sys
import tempfile
from pathlib import Path

import polars

from timing import BENCH, nnc_json, nnc_seconds, run
from workload import LEARNING_RATE, Workload, read_workloads

LONG_ENOUGH = 2.0  # seconds of training in a timed run
CORES = 2  # the most that the tables give a peer, and so all that nnc gets


def train_command(w: Workload, folder: Path) -> list[object]:
    x, y = w.examples()
    polars.DataFrame(x).with_columns(y=y.ravel()).write_csv(folder / "rows.csv", float_precision=4)
    return [
        "train", "--data", folder / "rows.csv", "--target", "y", "--model", folder / "model.bin", "--preset", "classic",
        "--task", "regression" if w.regression else "classification", "--test-fraction", 0,
        "--hidden", ",".join(map(str, w.sizes[1:-1])), "--activation", w.activation, "--optimizer", w.optimizer,
        "--batch-size", w.batch, "--learning-rate", LEARNING_RATE, "--quiet",
    ]  # fmt: skip


def confirm_work(w: Workload, train: list[object], precision: str) -> None:
    """A fast epoch counts only if it takes every row and ends where the plain Go kernels do."""
    fast = nnc_json(*train, "--epochs", 1, "--precision", precision)
    plain = nnc_json(*train, "--epochs", 1, "--precision", "float32", "--kernel", "generic")
    losses = [result["metrics"]["train"]["rmse" if w.regression else "log_loss"] for result in (fast, plain)]
    whole = fast["epochs"] == 1 and fast["rows"]["train"] == w.rows
    if not (whole and precision in ("auto", fast["precision"]) and math.isclose(*losses, rel_tol=0.03)):
        raise SystemExit(f"{w.name}: not the work asked for: losses {losses}, {fast['rows']}, {fast['precision']}")


def nnc_rate(w: Workload, precision: str) -> float:
    """A long run less a one-epoch run, so that loading and saving cancel out."""
    with tempfile.TemporaryDirectory() as folder:
        train = train_command(w, Path(folder))
        confirm_work(w, train, precision)

        def seconds(epochs: int, runs: int) -> float:
            return nnc_seconds(*train, "--epochs", epochs, "--precision", precision, runs=runs)

        short = seconds(1, runs=3)
        for extra in (2**power for power in range(1, 16)):
            if seconds(1 + extra, runs=1) - short >= LONG_ENOUGH:
                return extra * w.rows / (seconds(1 + extra, runs=3) - short)
    raise SystemExit(f"{w.name}: more epochs take no more time")


def peer_rate(table: Path, w: Workload, peer: str) -> float:
    return float(run(sys.executable, "-B", BENCH / "peer.py", table, w.name, *peer.split(":")))


def main() -> None:
    parser = argparse.ArgumentParser(prog="bench/run", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="WORKLOAD", help="default: all those of the table")
    parser.add_argument("--table", type=Path, default=BENCH / "workloads.tsv")
    parser.add_argument("--float32", action="store_true", help="nnc and the peers all in float32")
    args = parser.parse_args()
    workloads = read_workloads(args.table)
    if unknown := [name for name in args.names if name not in workloads]:
        parser.error(f"{args.table} has no workload {unknown[0]}; it has {', '.join(workloads)}")
    float32 = args.float32 or "avx512_bf16" not in Path("/proc/cpuinfo").read_text()
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:CORES])

    print(f"{'workload':14} {'nnc':>11}  {'fastest peer':13} {'':11} {'ratio':>7} {'goal':>6}")
    for w in (workloads[name] for name in args.names or workloads):
        best, peer = max((peer_rate(args.table, w, p), p) for p in w.peers if not (float32 and "bf16" in p))
        rate, goal = nnc_rate(w, "float32" if args.float32 else "auto"), w.goal_float32 if float32 else w.goal
        print(f"{w.name:14} {rate:11,.0f}  {peer:13} {best:11,.0f} {rate / best:6.2f}x {goal:5g}x", flush=True)


if __name__ == "__main__":
    main()
