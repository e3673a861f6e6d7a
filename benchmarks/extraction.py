"""`diwen extract` against the full-size BERT-BiLSTM-CRF and Baidu's LAC, in characters a second, on all cores.

    python benchmarks/extraction.py CORPORA [PYTHON_WITH_LAC]

`extract` is timed as a whole command, start-up and output included. The others are timed already loaded: the full-size
model on a sample of its length-sorted batches, with untrained layers above the encoder, which does not change its
speed; and LAC in one process a core.
"""

import os
import subprocess
import sys
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from random import Random
from statistics import median
from tempfile import TemporaryDirectory

import onnxruntime

from geology.text import fold
from ner_model.alphabet import Alphabet
from ner_model.description import NETWORK_FILE, Description
from ner_model.labels import MENTION_TYPES, WINDOW
from ner_model.models import in_batches
from ner_model.networks.starting import full_size_network
from ner_model.networks.torch_model import TorchModel
from ner_model.training.settings import FULL_SIZE_ENCODER
from ner_model.training.train import save
from ner_model.windows import windows

_SAMPLE_CHARACTERS = 12_000
_BATCH_CHARACTERS = 1024
_RUNS = 5
_LAC = """
import sys, time, paddle.base
# LAC 2.1 asks for a module that Paddle 2.6 has renamed.
paddle.fluid = sys.modules["paddle.fluid"] = paddle.base
sys.modules["paddle.fluid.core"] = paddle.base.core
from LAC import LAC
lac, texts = LAC(mode="lac"), sys.stdin.buffer.read().decode().split("\\n")
lac.run(texts[:8])
start = time.perf_counter()
for at in range(0, len(texts), 64):
    lac.run(texts[at : at + 64])
print(time.perf_counter() - start)
"""


def extract_speed(lines: list[str], scratch: Path) -> float:
    source = scratch / "lines.txt"
    source.write_text("\n".join(lines), encoding="utf-8")
    # An installed program has its bytecode. The first run writes it, and is not counted.
    environment = os.environ | {"PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": str(scratch / "bytecode")}
    command: list[str | Path] = [Path(sys.executable).with_name("diwen"), "extract", source, "--device", "cpu"]
    seconds = []
    for _ in range(_RUNS + 1):
        start = time.perf_counter()
        subprocess.run(command, stdout=subprocess.DEVNULL, env=environment, check=True)
        seconds.append(time.perf_counter() - start)
    return sum(map(len, lines)) / median(seconds[1:])


def sentences(lines: list[str]) -> list[str]:
    return [window.text for line in lines for window in windows(fold(line), WINDOW)]


def sampled_speed(read: Callable[[list[str]], object], lines: list[str]) -> float:
    batches = list(in_batches(((len(text), text) for text in sentences(lines)), _BATCH_CHARACTERS))
    Random(0).shuffle(batches)
    read(batches.pop())
    characters, start = 0, time.perf_counter()
    while characters < _SAMPLE_CHARACTERS:
        read(batch := batches.pop())
        characters += sum(map(len, batch))
    return characters / (time.perf_counter() - start)


def int8_reader(model: TorchModel, scratch: Path) -> Callable[[list[str]], object]:
    """The network alone and in batches, which is the most that int8 can give."""
    save(model.network, scratch, int8=True)
    session, alphabet = onnxruntime.InferenceSession(scratch / NETWORK_FILE), Alphabet(model.description.alphabet)
    return lambda texts: session.run(None, {"characters": alphabet.encode(texts)})


def lac_speed(python: str, lines: list[str]) -> float:
    texts, cores = sorted(sentences(lines)[::2], key=len), os.cpu_count() or 1

    def seconds(core: int) -> float:
        given = "\n".join(texts[core::cores]).encode()
        return float(subprocess.run([python, "-c", _LAC], input=given, capture_output=True, check=True).stdout)

    with ThreadPoolExecutor(cores) as pool:
        return sum(map(len, texts)) / max(pool.map(seconds, range(cores)))


def main(corpora: Path, lac: str | None = None) -> None:
    titles = (corpora / "titles/tibet.txt").read_text(encoding="utf-8").splitlines()
    reports = [path.read_text(encoding="utf-8").strip() for path in sorted((corpora / "reports").glob("*.txt"))]
    inputs = {"titles": list(dict.fromkeys(titles)), "whole reports": reports}
    description = Description("bert-bilstm-crf", list(MENTION_TYPES), {})
    full_size = TorchModel(full_size_network(description, 0.0, FULL_SIZE_ENCODER).eval())
    with TemporaryDirectory() as folder:
        taggers: dict[str, Callable[[list[str]], float]] = {
            "`diwen extract`": partial(extract_speed, scratch=Path(folder)),
            "Full size, eager fp32": partial(sampled_speed, full_size.read),
            "Full size, int8 ONNX": partial(sampled_speed, int8_reader(full_size, Path(folder))),
        }
        if lac:
            taggers["LAC"] = partial(lac_speed, lac)
        speeds = {name: [speed(lines) for lines in inputs.values()] for name, speed in taggers.items()}
    headers = [f"{len(lines):,} {name}, {sum(map(len, lines)):,} characters" for name, lines in inputs.items()]
    print("| Tagger | " + " | ".join(f"{header} | `extract` is" for header in headers) + " |\n|" + "---|" * 5)
    for name, theirs in speeds.items():
        cells = (
            f"{speed:,.0f} | {ours / speed:.1f}×" for ours, speed in zip(speeds["`diwen extract`"], theirs, strict=True)
        )
        print(f"| {name} | {' | '.join(cells)} |")


if __name__ == "__main__":
    if len(sys.argv) not in (2, 3) or not Path(sys.argv[1], "titles").is_dir():
        sys.exit("Give the folder of public corpora: make bench CORPORA=DIR")
    main(Path(sys.argv[1]), *sys.argv[2:])
