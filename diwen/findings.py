"""Suggestions and comparisons of models, laid out for a terminal."""

import json
from collections.abc import Sequence

from diwen.terminal import say, show_table
from geology.ontology import TYPES
from kg_builder.completion.archive import Archive, entity
from kg_builder.completion.comparison import Record, summary
from kg_builder.completion.suggesting import Findings
from kg_builder.review.offers import Offer

_MEASURES = ("模型", "次数", "MeanRank", "MRR", "Hits@1", "Hits@10", "分类准确率（随机负例）", "分类准确率（困难负例）")


def as_line(offer: Offer) -> str:
    return json.dumps(offer._asdict(), ensure_ascii=False)


def show_findings(findings: Findings, archive: Archive, only_doubted: bool, limit: int) -> None:
    for type, (best, *others) in ({} if only_doubted else findings.trials).items():
        rivals = "、".join(f"{trial.model.name} {trial.first_right:.0%}" for trial in others)
        say(
            f"{TYPES[type].chinese}：用 {best.model.name} 模型。遮住{best.held_out}份案卷的这一项试推，"
            f"首选答对 {best.first_right:.0%}{f'（{rivals}）' if rivals else ''}。",
            "dim",
        )
    for doubted, name in [(False, "可能缺少的事实"), (True, "可疑的著录")][only_doubted:]:
        offers = [offer for offer in findings.offers if offer.doubted == doubted]
        cut = f"，下面是最有把握的{limit}条" * (len(offers) > limit)
        say(f"{name}共{len(offers)}条{cut}：" if offers else f"没有发现{name}。", "bold")
        show_table(
            ("档号", "题名", "项目", "现著录为" if doubted else "建议", "把握", "理由"),
            (
                (holding, archive.titles[entity("holding", holding)], TYPES[type].chinese, value, f"{score:.1%}", why)
                for holding, type, value, score, why, _ in offers[:limit]
            ),
        )
    if findings.offers:
        say("这些都只是建议，不会出现在回答里。请用 diwen review 采纳或驳回。")


def show_comparison(results: Sequence[Sequence[Record]]) -> None:
    for kind, measures in results[0][0]["test"].items():
        say(f"{'全部' if kind == 'all' else kind + ' '}关系，{measures['triples']}条测试三元组：", "bold")
        show_table(_MEASURES, (summary(runs, kind) for runs in results))
    best = max(results, key=lambda runs: runs[0]["valid"]["mrr"])
    say(f"验证集上 MRR 最高的是 {best[0]['model']}。")
