import json
import shutil
from dataclasses import replace
from itertools import islice, pairwise, product

import numpy as np
import pytest

from geology.errors import InputError
from ner_model.loading import load_model
from ner_model.tagger import MENTION_MODEL, MESSAGE_MODEL, Tagger
from ner_model.training.examples import Example, Piece
from ner_model.training.material import Material
from ner_model.training.mixture import MENTIONS, MESSAGES, mixture
from ner_model.training.scoring import score
from ner_model.viterbi import Transitions, best_tags
from ner_model.windows import overlapping_windows


@pytest.fixture(scope="module")
def tagger():
    return Tagger()


@pytest.fixture(scope="module")
def unseen_examples():
    return list(islice(mixture(MENTIONS, None, seed=77), 600))


@pytest.mark.parametrize(("folder", "shares"), [(MENTION_MODEL, MENTIONS), (MESSAGE_MODEL, MESSAGES)])
def test_the_shipped_models_fit_the_grammars(folder, shares):
    examples = [[example] for example in islice(mixture(shares, None, seed=78), 600)]
    assert score(load_model(folder), examples, None)["all"]["f1"] > 0.96


def test_the_weights_for_the_gpu_are_those_of_the_exported_model(tagger, unseen_examples):
    pytest.importorskip("torch", reason="needs the train extra")
    from ner_model.networks.network import Network
    from ner_model.networks.torch_model import TorchModel

    network = Network.load(load_model(MENTION_MODEL).description, MENTION_MODEL / "weights.safetensors")
    texts = [example.text for example in unseen_examples[:200]]
    assert TorchModel(network.half()).tag(texts) == tagger.tag(texts)


def test_a_line_gets_the_same_tags_alone_and_in_a_batch(tagger, unseen_examples):
    texts = ["", *(example.text for example in unseen_examples), "。"]
    assert tagger.tag(texts) == [tagger.tag([text])[0] for text in texts]


def test_a_long_line_without_full_stops_gives_every_mention_once(tagger):
    text = "本次完成槽探、钻探,矿区出露青石岭组," * 60
    found = [text[start:end] for start, end, _ in tagger.tag([text])[0]]
    assert found == ["槽探", "钻探", "青石岭组"] * 60


@pytest.mark.parametrize("length", [1, 127, 128, 129, 192, 193, 1000])
def test_each_character_belongs_to_one_window(length):
    windows = list(overlapping_windows("字" * length, 128))
    owned = [window.offset + place for window in windows for place in window.owned if place < len(window.text)]
    assert owned == list(range(length))


def test_viterbi_finds_the_best_path():
    random = np.random.default_rng(0)
    start, end, transitions, scores = (random.normal(size=s).astype(np.float32) for s in (3, 3, (3, 3), (20, 5, 3)))

    def total(row, path):
        steps = sum(transitions[a, b] for a, b in pairwise(path))
        return start[path[0]] + row[range(5), path].sum() + steps + end[path[-1]]

    best = [list(max(product(range(3), repeat=5), key=lambda path: total(row, path))) for row in scores]
    assert best_tags(scores.transpose(1, 2, 0), np.full(20, 5), Transitions(start, end, transitions)).tolist() == best


@pytest.mark.parametrize(
    ("message", "intent"),
    [
        ("富蕴县有哪些金矿资料", "search"),
        ("明天会下雨吗", "off_topic"),
        ("您好", "greeting"),
        ("你能查什么", "help"),
        ("谢谢", "thanks"),
    ],
)
def test_intents(tagger, message, intent):
    assert tagger.parse(message).intent == intent


def test_the_parts_of_a_message(tagger):
    aside, request, condition = "我下周要给学生上课,", "想看看富蕴县", "品位超过3克/吨"
    parse = tagger.parse(aside + request + condition + "的金矿报告")
    first, second = len(aside), len(aside + request)
    assert parse.chance("aside", 0, first - 1) > 0.5
    assert parse.chance("request", first, second) > 0.5
    assert parse.chance("other_condition", second, second + len(condition)) > 0.5


def test_an_archive_s_model_leaves_the_rest_of_a_message_to_the_shipped_one(tagger, trained):
    own, message = Tagger(trained()), "富蕴县有哪些花岗岩里的金矿资料"
    assert own.parse(message) == tagger.parse(message)
    assert own.version != tagger.version


def test_a_model_whose_labels_have_no_types_is_refused(trained, tmp_path):
    folder = shutil.copytree(trained("dictionary"), tmp_path / "model")
    description = json.loads((folder / "model.json").read_bytes())
    (folder / "model.json").write_text(json.dumps(description | {"types": {}}))
    with pytest.raises(InputError, match="ROC、STR"):
        Tagger(folder)
    with pytest.raises(InputError, match="模型文件夹"):
        Tagger(tmp_path)


def test_an_archive_s_model_decides_its_own_types_and_costs_no_others(tiny, tmp_path):
    from ner_model.training.train import train

    taught = [[Example.join([Piece("金矿", "mineral"), Piece("和"), Piece("灰色砂岩", "rock")])]]
    material = Material(taught, taught, types={"mineral": "mineral", "rock": "rock"})
    train(material, tmp_path, replace(tiny, architecture="dictionary"), lambda *_: None)
    text = "黄羊泉金矿普查报告。岩性为灰色砂岩、花岗岩。"
    found = [f"{type}:{text[start:end]}" for start, end, type in Tagger(tmp_path).tag([text])[0]]
    assert found == ["site:黄羊泉", "commodity:金", "stage:普查", "rock:灰色砂岩", "rock:花岗岩"]
