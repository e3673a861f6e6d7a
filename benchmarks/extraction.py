"""`diwen extract` against the full-size BERT-BiLSTM-CRF in eager fp32, in characters a second.

    python benchmarks/extraction.py CORPORA

`extract` is timed as a whole command, start-up and output included. The full-size model is timed already loaded, on
a sample, in batches of equal length. Its layers above the encoder are untrained, which does not change its speed.
"""

import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from pathlib import Path
from random import Random

import torch
import transformers

from geology.text import fold
from ner_model.labels import WINDOW
from ner_model.training.network import FULL_SIZE_ENCODER, full_size_network
from ner_model.windows import windows

_SAMPLE_CHARACTERS = 15_000
_BATCH_ROWS = 32
_RUNS = 3


def extract_speed(lines: list[str]) -> float:
    with tempfile.TemporaryDirectory() as folder:
        source = Path(folder, "lines.txt")
        source.write_text("\n".join(lines), encoding="utf-8")
        seconds = []
        for _ in range(_RUNS):
            start = time.perf_counter()
            command = [Path(sys.executable).with_name("diwen"), "extract", source]
            subprocess.run(command, stdout=subprocess.DEVNULL, check=True)
            seconds.append(time.perf_counter() - start)
    return sum(map(len, lines)) / sorted(seconds)[_RUNS // 2]


@torch.inference_mode()
def full_size_speed(lines: list[str]) -> float:
    network = full_size_network().eval()
    tokenizer = transformers.AutoTokenizer.from_pretrained(FULL_SIZE_ENCODER)
    by_length = defaultdict(list)
    for line in lines:
        for window in windows(fold(line), WINDOW):
            by_length[len(window.text)].append(window.text)
    batches = [texts[at : at + _BATCH_ROWS] for texts in by_length.values() for at in range(0, len(texts), _BATCH_ROWS)]
    Random(0).shuffle(batches)
    network(torch.ones(4, 30, dtype=torch.int64))
    characters, start = 0, time.perf_counter()
    while batches and characters < _SAMPLE_CHARACTERS:
        numbers = torch.tensor([tokenizer.convert_tokens_to_ids(list(text.lower())) for text in batches.pop()])
        network.crf.decode(network(numbers)[0])
        characters += numbers.numel()
    return characters / (time.perf_counter() - start)


def main(corpora: Path) -> None:
    transformers.logging.set_verbosity_error()  # type: ignore[no-untyped-call]
    titles = (corpora / "titles/tibet.txt").read_text(encoding="utf-8").splitlines()
    sentences = (corpora / "geo-ner/train.txt").read_text(encoding="utf-8").split("\n\n")
    prose = ["".join(row[:1] for row in sentence.splitlines()) for sentence in sentences]
    reports = [path.read_text(encoding="utf-8").strip() for path in sorted((corpora / "reports").glob("*.txt"))]
    print("| Input | Characters | `diwen extract` | Full size | Ratio |\n|---|---|---|---|---|")
    for name, given in {"titles": titles, "sentences": prose, "whole reports": reports}.items():
        lines = list(dict.fromkeys(given))
        ours, theirs = extract_speed(lines), full_size_speed(lines)
        print(
            f"| {len(lines):,} {name} | {sum(map(len, lines)):,} | {ours:,.0f} | {theirs:,.0f} | {ours / theirs:.0f}× |"
        )


if __name__ == "__main__":
    if len(sys.argv) != 2 or not Path(sys.argv[1], "titles").is_dir():
        sys.exit("Give the folder of public corpora: make bench CORPORA=DIR")
    main(Path(sys.argv[1]))
