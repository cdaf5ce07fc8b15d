"""Prints one peer's training rows per second. Usage: peer.py TABLE WORKLOAD PEER THREADS

Each peer has a process of its own, pinned to its cores before the library starts its threads.
"""

import itertools
import os
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from timing import BENCH, run, seconds
from workload import LEARNING_RATE, Workload, read_workloads

Epoch = Callable[[], None]


def torch_epoch(w: Workload, threads: int, bf16: bool) -> Epoch:
    import torch
    from torch import nn

    torch.set_num_threads(threads)
    torch.set_flush_denormal(True)
    activation = {"relu": nn.ReLU, "leaky_relu": nn.LeakyReLU, "sigmoid": nn.Sigmoid, "tanh": nn.Tanh}[w.activation]
    layers = [module for a, b in itertools.pairwise(w.sizes) for module in (nn.Linear(a, b), activation())]
    net = nn.Sequential(*layers[:-1])
    method = {"adam": torch.optim.Adam, "sgd": torch.optim.SGD}[w.optimizer]
    optimizer = method(net.parameters(), lr=LEARNING_RATE, fused=True)
    criterion = nn.MSELoss() if w.regression else nn.CrossEntropyLoss()
    x, y = map(torch.from_numpy, w.examples())

    def epoch() -> None:
        for rows in torch.randperm(w.rows).split(w.batch):
            optimizer.zero_grad()
            with torch.autocast("cpu", torch.bfloat16, enabled=bf16):
                outputs = net(x[rows])
            criterion(outputs.float(), y[rows]).backward()
            optimizer.step()

    return epoch


def jax_epoch(w: Workload, bf16: bool) -> Epoch:
    """The whole epoch is one compiled loop, so that Python's overhead does not count."""
    import jax
    import jax.numpy as jnp
    import optax

    Layers = list[tuple[jax.Array, jax.Array]]
    State = tuple[Layers, Any]  # and the optimizer's moments

    rng = np.random.default_rng(1)
    activation, dtype = getattr(jax.nn, w.activation), jnp.bfloat16 if bf16 else jnp.float32
    optimizer = getattr(optax, w.optimizer)(LEARNING_RATE)
    x, y = map(jnp.asarray, w.examples())

    def loss(layers: Layers, h: jax.Array, target: jax.Array) -> jax.Array:
        for i, (weight, bias) in enumerate(layers):
            h = jnp.dot(h.astype(dtype), weight.astype(dtype), preferred_element_type=jnp.float32) + bias
            h = activation(h) if i < len(layers) - 1 else h
        if w.regression:
            return ((h - target) ** 2).mean()
        return optax.softmax_cross_entropy_with_integer_labels(h, target).mean()

    @jax.jit
    def train(state: State, batches: np.ndarray, x: jax.Array, y: jax.Array) -> State:
        def step(state: State, rows: jax.Array) -> tuple[State, None]:
            layers, moments = state
            updates, moments = optimizer.update(jax.grad(loss)(layers, x[rows], y[rows]), moments)
            return (optax.apply_updates(layers, updates), moments), None

        return jax.lax.scan(step, state, batches)[0]

    layers = [
        (jnp.asarray(rng.standard_normal((a, b), dtype=np.float32) / a**0.5), jnp.zeros(b))
        for a, b in itertools.pairwise(w.sizes)
    ]
    state = (layers, optimizer.init(layers))

    def epoch() -> None:
        nonlocal state
        state = jax.block_until_ready(train(state, rng.permutation(w.rows).reshape(-1, w.batch), x, y))

    return epoch


def fann_rate(w: Workload) -> float:
    if w.batch != 1 or w.optimizer != "sgd":
        raise SystemExit("FANN trains row by row with plain SGD only")
    with tempfile.TemporaryDirectory() as folder:
        program = Path(folder) / "fann_rate"
        run("cc", "-O2", "-o", program, BENCH / "fann_rate.c", "-lfloatfann", "-lm")
        return float(run(program, w.rows, *w.sizes))


def best_rate(epoch: Epoch, rows: int) -> float:
    epoch()  # compiles and warms up
    times: list[float] = []
    while len(times) < 2 or (sum(times) < 2 and len(times) < 9):
        times.append(seconds(epoch))
    return rows / min(times)


def rate(w: Workload, peer: str, threads: int) -> float:
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:threads])
    match peer:
        case "fann":
            return fann_rate(w)
        case "torch" | "torch-bf16":
            return best_rate(torch_epoch(w, threads, peer.endswith("bf16")), w.rows)
        case "jax" | "jax-bf16":
            return best_rate(jax_epoch(w, peer.endswith("bf16")), w.rows)
    raise SystemExit(f"no peer is called {peer}")


if __name__ == "__main__":
    table, name, peer, threads = sys.argv[1:]
    print(rate(read_workloads(Path(table))[name], peer, int(threads)))
