import shutil
from dataclasses import replace
from itertools import chain

import pytest

torch = pytest.importorskip("torch", reason="needs the train extra")

from geology.errors import InputError  # noqa: E402
from ner_model.labels import INTENTS  # noqa: E402
from ner_model.loading import load_model  # noqa: E402
from ner_model.networks.starting import full_size_network  # noqa: E402
from ner_model.networks.torch_model import TorchModel  # noqa: E402
from ner_model.tagger import Tagger  # noqa: E402
from ner_model.training.compare import compare  # noqa: E402
from ner_model.training.distil import distil  # noqa: E402
from ner_model.training.export import export  # noqa: E402
from ner_model.training.shipped import FOR_MESSAGES, train_shipped  # noqa: E402
from ner_model.training.train import train  # noqa: E402


def quiet(*_):
    pass


def interrupt(step, done, total):
    if done > 0.55 * total:
        raise KeyboardInterrupt


def test_an_interrupted_run_ends_with_the_same_weights(material, tiny, trained, tmp_path):
    with pytest.raises(KeyboardInterrupt):
        train(material, tmp_path, tiny, interrupt)
    shares = []
    train(material, tmp_path, tiny, lambda step, done, total: shares.append(done / total))
    assert 0.5 < shares[0] < 0.55
    assert (tmp_path / "weights.safetensors").read_bytes() == (trained() / "weights.safetensors").read_bytes()
    assert not (tmp_path / "checkpoint.pt").exists()


def test_an_unfinished_run_leaves_the_earlier_model_whole(material, tiny, trained, tmp_path):
    folder = shutil.copytree(trained(), tmp_path / "model")
    with pytest.raises(KeyboardInterrupt):
        train(material, folder, replace(tiny, width=16, epochs=1), interrupt)
    assert Tagger(folder).version == Tagger(trained()).version


@pytest.mark.parametrize("frozen", [0, 2])
def test_a_pretrained_encoder_is_fine_tuned_above_its_frozen_layers(material, tiny, tiny_bert, tmp_path, frozen):
    from safetensors.torch import load_file

    record = train(material, tmp_path, replace(tiny, bert=tiny_bert, full_size=True, frozen=frozen), quiet)
    assert record["test"]["all"]["f1"] > 0.9
    before, after = load_file(f"{tiny_bert}/model.safetensors"), load_file(tmp_path / "weights.safetensors")
    names = [f"encoder.layer.{layer}.output.dense.weight" for layer in range(3)]
    kept = [torch.equal(before[name].half(), after[f"encoder.bert.{name}"]) for name in names]
    assert kept == [layer < frozen for layer in range(3)]


def test_the_full_size_encoder_reads_as_it_does_with_its_own_tokenizer(trained, tiny_bert):
    from transformers import AutoModel, AutoTokenizer

    description = replace(load_model(trained()).description, dictionary={})
    model = TorchModel(full_size_network(description, 0.0, tiny_bert).eval())
    ours = model.network.encoder(*model.inputs(["见R岩", "矿区出露青石岭组"], [[], []]))[0, :3]
    theirs = AutoModel.from_pretrained(tiny_bert)(
        **AutoTokenizer.from_pretrained(tiny_bert)("见R岩", return_tensors="pt")
    )
    assert torch.allclose(ours, theirs.last_hidden_state[0, 1:-1], atol=1e-5)


def test_int8_keeps_the_tags_and_ignores_the_batch(trained, material, tmp_path):
    folder = shutil.copytree(trained(), tmp_path / "model")
    assert export(folder, int8=True).stat().st_size < (trained() / "network.onnx").stat().st_size / 2
    texts, model = [example.text for example in chain(*material.test)], load_model(folder)
    assert model.tag(texts) == [model.tag([text])[0] for text in texts] == load_model(trained()).tag(texts)
    with pytest.raises(InputError, match="只有 bert-"):
        export(trained("graphie-word"))


def test_a_student_learns_names_that_only_the_teacher_saw(material, tiny, trained, tmp_path):
    def has_basalt(example):
        return "玄武" in example.text

    without = [[example] for example in chain(*material.train) if not has_basalt(example)]
    lines = [example.text for example in chain(*material.train, *material.test) if has_basalt(example)]
    held = {example.text for example in chain(*material.dev, *material.test)}
    record = distil(trained(), lines, replace(material, train=without), tmp_path, replace(tiny, epochs=12), quiet)
    assert record["data"]["taught_characters"] == sum(map(len, set(lines) - held)) > 0
    assert load_model(tmp_path).tag(["本区未见玄武岩。"]) == [[(4, 7, "ROC")]]


def test_a_comparison_has_equal_budgets_and_is_not_repeated(material, tiny, tmp_path):
    totals = {}
    arguments = material, tmp_path, replace(tiny, epochs=1), ["bert-crf", "graphie-word", "majority"], 2
    table = compare(*arguments, lambda step, done, total: totals.update({step: total}))
    assert len(totals) == 4 and len(set(totals.values())) == 1
    assert [(row[0], "±" in row[3]) for row in table[1:]] == [
        ("bert-crf", True),
        ("graphie-word", True),
        ("majority", False),
    ]
    assert "graphie-word" in (tmp_path / "curves.svg").read_text(encoding="utf-8")
    assert compare(*arguments, interrupt) == table


def test_the_shipped_recipe_makes_a_model_that_reads_messages(tmp_path, monkeypatch):
    monkeypatch.setattr("ner_model.training.shipped._DEV_TEXTS", 50)
    settings = replace(FOR_MESSAGES.settings, bert=None, width=32, layers=1)
    record = train_shipped(replace(FOR_MESSAGES, settings=settings, characters=150_000), None, tmp_path, quiet)
    assert record["dev"]["all"]["f1"] > 0.1
    (intents,) = load_model(tmp_path).run(["intents"], ["富蕴县有哪些金矿资料"])
    assert INTENTS[intents.argmax()] == "search"
