"""Trains several architectures on the same text for the same number of characters, and sets them side by side."""

import warnings
from collections.abc import Mapping, Sequence
from dataclasses import asdict, replace
from pathlib import Path
from statistics import mean, stdev

from matplotlib import rc_context
from matplotlib.figure import Figure

from ner_model.description import BASELINES, Architecture, write_json
from ner_model.training.material import Material
from ner_model.training.runs import Record, Report, read_record
from ner_model.training.settings import Settings
from ner_model.training.train import train

CURVES_FILE = "curves.svg"
RECORDS_FILE = "comparison.json"


def compare(
    material: Material,
    out: Path,
    settings: Settings,
    architectures: Sequence[Architecture],
    runs: int,
    report: Report,
    device: str = "cpu",
) -> list[list[str]]:
    """The table, headers first. A run that `out` already holds is not repeated."""
    records: dict[str, list[Record]] = {name: [] for name in architectures}
    data = material.summary()
    for seed in range(1, runs + 1):
        for name in architectures:
            if seed > 1 and name in BASELINES:
                continue
            folder, these = out / f"{name}-{seed}", replace(settings, architecture=name, seed=seed)
            record = read_record(folder)
            if not record or (record["settings"], record["data"]) != (asdict(these), data):
                record = train(material, folder, these, _under(folder.name, report), device)
            records[name].append(record)
    write_json(out / RECORDS_FILE, records)
    plot(records, out / CURVES_FILE)
    return table(records)


def _under(name: str, report: Report) -> Report:
    return lambda step, done, total: report(f"{step} {name}", done, total)


def table(records: Mapping[str, Sequence[Record]]) -> list[list[str]]:
    """On the test text, or else on dev. With several runs, the mean and the standard deviation."""
    rows = [["结构", "精确率", "召回率", "F1", "未见名称召回率", "CPU 秒"]]
    for name, runs in records.items():
        scores = [run["test"] or run["dev"] for run in runs]
        shares = [(s["all"]["precision"], s["all"]["recall"], s["all"]["f1"], s["unseen_recall"]) for s in scores]
        seconds = mean(run["curve"][-1]["cpu_seconds"] for run in runs)
        rows.append([name, *map(_spread, zip(*shares, strict=True)), f"{seconds:.0f}"])
    return rows


def _spread(shares: Sequence[float]) -> str:
    return f"{100 * mean(shares):.1f}" + (f" ± {100 * stdev(shares):.1f}" if len(shares) > 1 else "")


def plot(records: Mapping[str, Sequence[Record]], path: Path) -> None:
    """The text stays text, so that the viewer's own fonts show the Chinese."""
    figure = Figure(figsize=(11, 4.5), layout="constrained")
    panels = figure.subplots(1, 2)
    for index, (name, runs) in enumerate(records.items()):
        points = list(zip(*(run["curve"] for run in runs), strict=False))
        read = [mean(point["characters"] for point in same) / 1e4 for same in points]
        f1 = [100 * mean(point["f1"] for point in same) for same in points]
        unseen = [100 * mean(point["unseen_recall"] for point in same) for same in points]
        for panel, curve in zip(panels, (f1, unseen), strict=True):
            if name in BASELINES:
                panel.axhline(curve[0], color=f"C{index}", linestyle="--", linewidth=1, label=name)
            else:
                panel.plot(read, curve, color=f"C{index}", marker=".", label=name)
    for panel, title in zip(panels, ("验证集 F1（%）", "未见名称的召回率（%）"), strict=True):
        panel.set(title=title, xlabel="已训练字数（万）")
        panel.grid(alpha=0.3)
    figure.legend(*panels[0].get_legend_handles_labels(), loc="outside right center")
    with rc_context({"svg.fonttype": "none"}), warnings.catch_warnings(action="ignore"):
        figure.savefig(path, metadata={"Date": None, "Creator": None})
