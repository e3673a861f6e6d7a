"""What `diwen suggest` finds: facts that holdings lack, and recorded ones that look wrong."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np

from kg_builder.completion.archive import Archive, name_of
from kg_builder.completion.doubts import doubts
from kg_builder.completion.fields import CHINESE, SUGGESTED, Field
from kg_builder.completion.graph import Graph
from kg_builder.completion.models.roster import MODELS, Model
from kg_builder.completion.reasons import Reasons
from kg_builder.completion.trials import Trial, run_trials, trained
from kg_builder.review.offers import Offer
from kg_builder.summary import Progress

LEAST_FILLED = 20
LEAST_FILLED_SHARE = 0.1
ENOUGH_FILLED = 200
LEAST_SCORE = 0.1
LEAST_ALTERNATIVE = 0.2
LEAST_DOUBT = 0.5
MOST_EMBEDDED_FACTS = 200_000
_HOLDINGS_AT_ONCE = 2000


@dataclass
class Findings:
    offers: list[Offer] = field(default_factory=list)
    """Missing facts, then doubted ones; each best first."""
    trials: dict[str, list[Trial]] = field(default_factory=dict)
    """By type, for the fields that had blanks; the first is the model that was used."""
    notices: list[str] = field(default_factory=list)


def suggest(archive: Archive, models: Sequence[Model], progress: Progress = lambda *_: None) -> Findings:
    findings = Findings()
    graph = archive.holdings_graph()
    fields = list(_fields(archive, graph, findings.notices))
    if len(graph.triples) > MOST_EMBEDDED_FACTS and any(model.needs for model in models):
        models = [model for model in models if not model.needs] or [MODELS["evidence"]]
        findings.notices.append(f"图谱超过{MOST_EMBEDDED_FACTS}条事实，嵌入模型来不及训练，只用了计数模型。")

    gapped = [field for field in fields if max(field.blanks.values(), default=0) >= LEAST_SCORE]
    findings.trials = run_trials(gapped, models, progress) if gapped else {}
    for done, each in enumerate(fields):
        progress("推断和核查", done, len(fields))
        reasons = Reasons(each)
        if each.type in findings.trials:
            findings.offers += _missing(each, findings.trials[each.type][0], reasons)
        findings.offers += _doubted(each, reasons)
    progress("推断和核查", 1, 1)
    findings.offers.sort(key=lambda offer: (offer.doubted, -offer.score, offer.holding))
    return findings


def _fields(archive: Archive, graph: Graph, notices: list[str]) -> Iterator[Field]:
    """Those filled often enough to learn from. A few among thousands are no fair sample of the rest."""
    needed = max(LEAST_FILLED, min(ENOUGH_FILLED, int(LEAST_FILLED_SHARE * len(archive.titles))))
    for type in SUGGESTED:
        filled = len(graph.ends(graph.relations.index(type) + len(graph.relations))) if type in graph.relations else 0
        if filled >= needed:
            yield Field(archive, graph, type)
        else:
            notices.append(f"著录了{CHINESE[type]}的案卷只有{filled}份，不足{needed}份，无法据以推断，这一项没有建议。")


def _missing(field: Field, trial: Trial, reasons: Reasons) -> Iterator[Offer]:
    scorer = trained(trial.model, field.graph)
    blanks = np.array([holding for holding, applies in field.blanks.items() if applies >= LEAST_SCORE])
    for start in range(0, len(blanks), _HOLDINGS_AT_ONCE):
        holdings = blanks[start : start + _HOLDINGS_AT_ONCE]
        best, chances = trial.calibration.leaders(field.guesses(scorer, field.graph, holdings))
        for holding, values, found in zip(holdings.tolist(), best.tolist(), chances, strict=True):
            for value, score in zip(values, found * field.blanks[holding], strict=True):
                least = LEAST_SCORE if value == values[0] else LEAST_ALTERNATIVE
                if score >= least and (reason := reasons.for_missing(holding, value)):
                    yield _offer(field, holding, value, score, reason, doubted=False)


def _doubted(field: Field, reasons: Reasons) -> Iterator[Offer]:
    for holding, recorded, likelier, chance in doubts(field):
        if chance >= LEAST_DOUBT and (reason := reasons.for_doubted(holding, recorded, likelier)):
            yield _offer(field, holding, recorded, chance, reason, doubted=True)


def _offer(field: Field, holding: int, value: int, score: float, reason: str, *, doubted: bool) -> Offer:
    names = field.graph.entities
    shown = min(0.999, round(float(score), 3))
    return Offer(name_of(names[holding]), field.type, name_of(names[field.values[value]]), shown, reason, doubted)
