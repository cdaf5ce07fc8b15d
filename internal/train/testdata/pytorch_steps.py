"""Writes pytorch_steps.json: ten steps of each optimizer on a small network, as PyTorch takes them.

Usage: python pytorch_steps.py > pytorch_steps.json
"""

import copy
import json
from collections.abc import Iterable

import torch
from torch import nn

RATE, DECAY, BETA1, BETA2, STEPS = 0.02, 0.1, 0.9, 0.99, 10


def optimizer(name: str, parameters: Iterable[nn.Parameter]) -> torch.optim.Optimizer:
    if name == "adam":
        return torch.optim.Adam(parameters, RATE, (BETA1, BETA2))
    if name == "rmsprop":
        return torch.optim.RMSprop(parameters, RATE, alpha=BETA2)
    if name == "momentum":  # PyTorch's velocity is a sum of gradients, and nnc's their mean
        return torch.optim.SGD(parameters, RATE * (1 - BETA1), momentum=BETA1)
    return torch.optim.SGD(parameters, RATE)


def flat(tensors: Iterable[torch.Tensor]) -> list[float]:
    return [round(x, 6) for tensor in tensors for x in tensor.flatten().tolist()]


def trained(start: nn.Sequential, name: str, batch: int, x: torch.Tensor, y: torch.Tensor) -> list[float]:
    net = copy.deepcopy(start)
    steps = optimizer(name, net.parameters())
    for step in range(STEPS):
        rows = torch.arange(step * batch, (step + 1) * batch) % len(x)
        steps.zero_grad()
        nn.functional.cross_entropy(net(x[rows]), y[rows]).backward()
        with torch.no_grad():
            for layer in net[::2]:
                layer.weight *= 1 - RATE * DECAY
        steps.step()
    return flat(net.parameters())


def main() -> None:
    torch.manual_seed(0)
    torch.set_default_dtype(torch.float64)
    start = nn.Sequential(nn.Linear(3, 4), nn.Tanh(), nn.Linear(4, 2))
    x, y = torch.randn(5, 3), torch.eye(2)[[0, 1, 1, 0, 1]]
    runs = [
        {"optimizer": name, "batch": batch, "parameters": trained(start, name, batch, x, y)}
        for name in ("sgd", "momentum", "rmsprop", "adam")
        for batch in (1, 5)
    ]
    print(json.dumps({"inputs": flat([x]), "targets": flat([y]), "start": flat(start.parameters()), "runs": runs}))


main()
