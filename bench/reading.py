"""Seconds to load a table, and to score it from CSV to CSV, for nnc and for the fastest peer."""

import argparse
import gzip
import io
import itertools
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime
import polars
import pyarrow.csv
from onnx import TensorProto, helper, numpy_helper

from timing import fastest, nnc_json, nnc_seconds

ROWS = 1_000_000
# Ways to save one table of numbers, as arguments of polars' write_csv.
FORMS: dict[str, dict[str, Any]] = {
    "five-decimals": {"float_precision": 5},
    "all-digits": {},
    "exponents": {"float_precision": 6, "float_scientific": True},
    "quoted": {"float_precision": 5, "quote_style": "always"},
    "semicolons": {"float_precision": 5, "separator": ";", "decimal_comma": True, "line_terminator": "\r\n"},
}


def numbers(rng: np.random.Generator) -> polars.DataFrame:
    return polars.DataFrame(rng.standard_normal((ROWS, 21)) * 10 ** rng.uniform(-1, 3, 21))


def labels(rng: np.random.Generator) -> polars.DataFrame:
    def column(levels: int) -> polars.Series:
        words = [rng.bytes(rng.integers(1, 10)).hex().replace("e", "x") + "q" for _ in range(levels)]
        return polars.Series(words).gather(rng.integers(0, levels, ROWS))

    return polars.DataFrame({f"c{i}": column(int(levels)) for i, levels in enumerate(np.geomspace(2, 5000, 21))})


def made_files(folder: Path) -> Iterator[Path]:
    """Each is written when its turn comes."""
    rng = np.random.default_rng(0)
    table = numbers(rng)
    for name, form in FORMS.items():
        table.write_csv(folder / f"{name}.csv", **form)
        yield folder / f"{name}.csv"
    (folder / "gzip.csv.gz").write_bytes(gzip.compress((folder / "five-decimals.csv").read_bytes(), compresslevel=1))
    yield folder / "gzip.csv.gz"
    labels(rng).write_csv(folder / "categories.csv")
    yield folder / "categories.csv"


def matrix(path: Path, names: list[str], semicolons: bool = False) -> np.ndarray:
    schema = dict.fromkeys(names, polars.Float32)
    return polars.read_csv(path, schema=schema, separator=";" if semicolons else ",", decimal_comma=semicolons).to_numpy()


def peer_load(path: Path, facts: dict[str, Any]) -> float:
    """Unlike nnc, the peers are told the delimiter and the decimal mark, and polars the types too."""
    names, delimiter = [c["name"] for c in facts["columns"]], facts["layout"]["delimiter"]
    numeric, semicolons = all(c["kind"] == "number" for c in facts["columns"]), delimiter == ";"
    parse = pyarrow.csv.ParseOptions(delimiter=delimiter)
    convert = pyarrow.csv.ConvertOptions(decimal_point="," if semicolons else ".")
    return min(
        fastest(lambda: matrix(path, names, semicolons) if numeric else polars.read_csv(path, separator=delimiter)),
        fastest(lambda: pyarrow.csv.read_csv(path, parse_options=parse, convert_options=convert)),
    )


def onnx_session(sizes: list[int]) -> onnxruntime.InferenceSession:
    rng, nodes, weights = np.random.default_rng(0), [], []
    for i, (a, b) in enumerate(itertools.pairwise(sizes)):
        weights.append(numpy_helper.from_array(rng.standard_normal((a, b), dtype=np.float32) / np.float32(a**0.5), f"w{i}"))
        weights.append(numpy_helper.from_array(np.zeros(b, np.float32), f"b{i}"))
        nodes.append(helper.make_node("Gemm", [f"h{i}", f"w{i}", f"b{i}"], [f"z{i}"]))
        nodes.append(helper.make_node("Relu", [f"z{i}"], [f"h{i + 1}"]))
    ends = [[helper.make_tensor_value_info(name, TensorProto.FLOAT, [None, None])] for name in ("h0", f"z{len(sizes) - 2}")]
    graph = helper.make_graph(nodes[:-1], "network", *ends, weights)
    model = helper.make_model(graph, ir_version=9, opset_imports=[helper.make_opsetid("", 17)])
    return onnxruntime.InferenceSession(model.SerializeToString())


def peer_score(path: Path, names: list[str], hidden: list[int]) -> float:
    session, block = onnx_session([len(names) - 1, *hidden, 1]), 4096

    def score() -> None:
        x = matrix(path, names)[:, 1:]
        answers = np.concatenate([session.run(None, {"h0": x[i : i + block]})[0] for i in range(0, len(x), block)])
        polars.DataFrame(answers).write_csv(io.BytesIO())

    return fastest(score)


def nnc_score(path: Path, hidden: str, model: Path) -> float:
    nnc_json("train", "--data", path, "--target", 1, "--task", "regression", "--preset", "classic",
             "--hidden", hidden, "--activation", "relu", "--epochs", 0, "--model", model)  # fmt: skip
    return nnc_seconds("predict", "--data", path, "--model", model)


def show(job: str, path: Path, own: float, peer: float) -> None:
    print(f"{job:6}{path.name:24} {path.stat().st_size / 1e6:5.0f} {own:7.3f} {peer:7.3f} {peer / own:6.2f}x", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(prog="bench/run reading", description=__doc__)
    parser.add_argument("file", nargs="?", type=Path, help="comma-separated numbers under a header, the target first")
    parser.add_argument("--hidden", default="100,50,20", help="widths of the network that scores")
    args = parser.parse_args()
    print(f"{'':30} {'MB':>5} {'nnc':>7} {'peer':>7} {'ratio':>7}")
    with tempfile.TemporaryDirectory() as folder:
        for i, path in enumerate([args.file] if args.file else made_files(Path(folder))):
            facts = nnc_json("inspect", path)
            show("load", path, nnc_seconds("inspect", path, "--json"), peer_load(path, facts))
            if i == 0:
                peer = peer_score(path, [c["name"] for c in facts["columns"]], list(map(int, args.hidden.split(","))))
                show("score", path, nnc_score(path, args.hidden, Path(folder) / "model.bin"), peer)


if __name__ == "__main__":
    main()
