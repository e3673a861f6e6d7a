"""What every architecture must do."""

import json
import shutil
from itertools import chain, pairwise

import pytest

from geology.errors import InputError
from kg_builder.extraction import Extractor
from ner_model.description import ARCHITECTURES
from ner_model.loading import load_model
from ner_model.tagger import Tagger
from ner_model.training.runs import read_record
from ner_model.training.scoring import Seen, score

pytestmark = pytest.mark.parametrize("architecture", ARCHITECTURES)


@pytest.fixture
def model(trained, architecture):
    return load_model(trained(architecture))


def test_it_learns_and_its_record_is_true_of_the_saved_model(model, trained, architecture, material):
    record = read_record(trained(architecture))
    assert record["test"] == score(model, material.test, Seen.read(trained(architecture)))
    assert record["test"]["all"]["f1"] > (0.7 if architecture == "majority" else 0.9)
    assert (record["settings"]["architecture"], record["settings"]["seed"]) == (architecture, 1)
    assert model.description.labels == ["ROC", "STR"]


def test_a_line_gets_the_same_mentions_alone_and_in_a_batch(model, material):
    texts = ["", "。", "岩", "😀𠀀", *(example.text for example in chain(*material.test))]
    texts.append("".join(texts))
    assert model.tag(texts) == [model.tag([text])[0] for text in texts]
    assert model.tag([]) == []


def test_a_long_line_gives_every_mention_once(model):
    text = "矿区出露青石岭组,岩性为花岗岩," * 40
    (found,) = model.tag([text])
    assert all(before.end <= after.start for before, after in pairwise(found))
    assert [text[start:end] for start, end, label in found if label == "STR"] == ["青石岭组"] * 40


def test_it_gives_facts_beside_the_shipped_model(trained, architecture):
    text = "😀 富蕴县铜矿普查。矿区出露青石岭组，岩性为花岗岩。"
    (facts,) = Extractor(Tagger(trained(architecture))).facts([text])
    found = {(fact.type, text[fact.start : fact.end]) for fact in facts}
    assert found >= {("region", "富蕴县"), ("stratum", "青石岭组"), ("rock", "花岗岩")}


def test_a_damaged_model_is_a_clear_error(trained, architecture, tmp_path):
    folder = shutil.copytree(trained(architecture), tmp_path / "model")
    for path in folder.iterdir():
        if path.suffix != ".json":
            path.write_bytes(b"damaged")
    assert json.loads((folder / "model.json").read_bytes())["architecture"] == architecture
    with pytest.raises(InputError, match="已损坏"):
        load_model(folder)
