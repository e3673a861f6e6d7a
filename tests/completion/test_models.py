"""One set of tests for every model in the roster. Those that need the train extra are skipped without it."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from kg_builder.completion.graph import Graph
from kg_builder.completion.models.roster import MODELS
from kg_builder.completion.models.settings import Settings
from kg_builder.completion.splits import draw_split
from tests.completion.archives import archive_of, holdings

SMALL = Graph.of([("a", "r", "b"), ("b", "r", "c"), ("a", "s", "c"), ("a", "r", "c")])


@pytest.fixture(scope="module", params=MODELS)
def model(request):
    if not MODELS[request.param].installed:
        pytest.skip("needs the train extra")
    return MODELS[request.param]


def test_it_learns_facts_that_it_was_not_shown(model):
    split = draw_split(archive_of(holdings()).graph())
    belt = split.known.relations.index("belt")
    asked = np.concatenate([split.valid, split.test])
    heads, _, tails = asked[asked[:, 1] == belt].T
    belts = split.known.ends(belt)
    [scorer] = model.train(split.train, model.brief(0.6))
    scores = scorer.scores(heads, belt, belts)
    # The commonest belt is right half of the time.
    assert (belts[scores.argmax(1)] == tails).mean() > 0.7


def test_scores_depend_on_the_seed_and_not_on_the_batch(model):
    settings = replace(model.brief(), steps=3)
    everything = np.arange(3)
    first, again = (next(model.train(SMALL, settings)) for _ in range(2))
    for relation in range(4):
        table = first.scores(everything, relation, everything)
        assert np.isfinite(table).all()
        assert np.array_equal(table, again.scores(everything, relation, everything))
        assert first.scores(everything[2:], relation, everything[[2, 1]]) == pytest.approx(table[2:, :0:-1], abs=1e-4)


def test_a_relation_without_training_facts_can_still_be_scored(model):
    [scorer] = model.train(SMALL.having(SMALL.triples[SMALL.triples[:, 1] == 0]), model.brief(0.01))
    assert np.isfinite(scorer.scores(np.arange(3), 1, np.arange(3))).all()


def test_the_manual_names_it(model):
    assert f"`{model.name}`" in (Path(__file__).parents[2] / "docs/completion.md").read_text(encoding="utf-8")


def test_softmax_transe_gives_the_scores_of_pykeen():
    torch = pytest.importorskip("torch")
    if not MODELS["transe-softmax"].installed:
        pytest.skip("needs the train extra")
    from kg_builder.completion.models.translations import SoftmaxTransE

    network = SoftmaxTransE(SMALL, Settings()).eval()
    asked = torch.tensor([[0, 1], [2, 3]])
    assert torch.allclose(network(*asked.T), network.model.score_t(asked), atol=1e-5)


def test_tbpnn_has_the_layers_that_its_names_say():
    pytest.importorskip("torch")
    from kg_builder.completion.models.tbpnn import Branch

    matrices = {
        name: sum(weights.dim() == 2 for weights in Branch(model.brief()).parameters())
        for name, model in MODELS.items()
        if name.startswith("tbpnn")
    }
    assert matrices == {"tbpnn-1": 5, "tbpnn-2": 6, "tbpnn-3": 7, "tbpnn-no-interaction": 4}
