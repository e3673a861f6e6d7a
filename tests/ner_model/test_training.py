import json

import pytest

pytest.importorskip("torch", reason="needs the train extra")

from ner_model.tagger import Tagger
from ner_model.training import train as training

TINY = training.Settings(steps=120, width=32, layers=1, pretrained=False)


def test_an_interrupted_run_carries_on_learns_and_exports(tmp_path, monkeypatch):
    monkeypatch.setattr(training, "_CHECKPOINT_EVERY", 50)
    losses = {}

    def interrupt(step, loss):
        losses[step] = loss
        if step == 60:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        training.train(None, tmp_path, TINY, interrupt)
    resumed = {}
    training.train(None, tmp_path, TINY, resumed.__setitem__)

    assert list(resumed) == list(range(51, 121))
    assert resumed[120] < losses[1] / 2
    assert Tagger(tmp_path).parse("富蕴县有哪些金矿资料").intent == "search"
    assert json.loads((tmp_path / "model.json").read_bytes())["held_out_scores"]["all"] > 0.1
