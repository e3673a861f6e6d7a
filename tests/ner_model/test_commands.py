"""The tagger's commands, from pre-labelling to answering with the trained model."""

import json
import sys
from itertools import chain
from pathlib import Path

import pytest

from diwen import cli
from ner_model.training.labelled import as_columns, as_doccano

SMALL = ["--bert", "none", "--width", "32", "--epochs", "25"]


@pytest.fixture
def diwen(capsys, monkeypatch, tmp_path):
    """Runs a command, and gives its output, and its notes and error."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COLUMNS", "120")

    def run(*arguments, fails=False):
        monkeypatch.setattr(sys, "argv", ["diwen", *map(str, arguments)])
        with pytest.raises(SystemExit) as ending:
            cli.main()
        printed = capsys.readouterr()
        assert bool(ending.value.code) == fails, (ending.value.code, printed.err)
        return printed.out, printed.err + str(ending.value.code or "")

    return run


@pytest.fixture
def files(material, tiny, tmp_path):
    for name, documents, write in ("train.bio", material.train, as_columns), ("test.jsonl", material.test, as_doccano):
        text = "".join(write(example.text, example.mentions) + "\n" for example in chain(*documents))
        (tmp_path / name).write_text(text, encoding="gb18030", newline="\r\n")


def test_a_model_is_trained_scored_exported_and_used(diwen, files):
    arguments = ["train", "train.bio", "--test", "test.jsonl", "--out", "model", "--type", "ROC=岩石", *SMALL]
    printed, notes = diwen(*arguments)
    assert "精确率" in printed and "ROC" in printed and "除去与训练文本相同的" in printed
    assert "也在训练文本里" in notes and "STR 不对应图谱的类型" in notes
    assert "--overwrite" in diwen(*arguments, fails=True)[1]

    scores = json.loads(diwen("evaluate", "test.jsonl", "--model", "model", "--json")[0])
    assert scores == json.loads(Path("model/run.json").read_bytes())["test"]
    assert "network.onnx" in diwen("export-model", "model", "--int8")[0]

    rows = (
        "档号,题名,提要,密级\n1,新疆富蕴县金矿普查报告,矿区出露青石岭组，岩性为片麻岩。,公开\n2,哈密市铜矿报告,,公开\n"
    )
    Path("catalogue.csv").write_text(rows, encoding="utf-8")
    diwen("build", "catalogue.csv", "--model", "model")
    reply = json.loads(diwen("ask", "富蕴县有哪些提到片麻岩的金矿资料", "--model", "model", "--json")[0])
    assert [holding["id"] for holding in reply["holdings"]] == ["1"]


def test_a_bad_label_stops_training_unless_it_is_repaired(diwen, files):
    Path("bad.bio").write_text("见 O\n砂 I-岩石\n岩 I-岩石\n", encoding="utf-8")
    arguments = ["train", "bad.bio", "--dev", "bad.bio", "--out", "model", "--architecture", "dictionary"]
    message = diwen(*arguments, fails=True)[1]
    assert "bad.bio 第2行" in message and "--repair" in message and not Path("model").exists()
    diwen(*arguments, "--repair")
    assert json.loads(Path("model/model.json").read_bytes())["types"] == {"rock": "rock"}


@pytest.mark.parametrize("form", ["doccano", "bio"])
def test_prelabelled_text_is_read_back_as_the_model_wrote_it(diwen, form):
    Path("lines.txt").write_text("😀 新疆 富蘊縣黄羊泉铜矿普查报告\n\n本次完成槽探。\n", encoding="utf-8")
    printed = diwen("extract", "lines.txt", "--format", form)[0]
    assert "行政区" in printed
    Path("labelled").write_text(printed, encoding="utf-8")
    scores = json.loads(diwen("evaluate", "labelled", "--json")[0])
    assert (scores["all"]["f1"], scores["all"]["mentions"]) == (1, 6)


def test_compare_and_distil(diwen, files, trained):
    printed = diwen("compare-taggers", "train.bio", "--out", "all", "--only", "dictionary", "--only", "majority")[0]
    assert "majority" in printed and Path("all/curves.svg").exists()
    Path("plain.txt").write_text("区内出露砂岩。\n", encoding="utf-8")
    diwen("distil", "train.bio", "--teacher", trained(), "--text", "plain.txt", "--out", "student", *SMALL[:4])
    assert json.loads(Path("student/run.json").read_bytes())["data"]["taught_characters"] == 7
    assert json.loads(Path("student/model.json").read_bytes())["types"] == {"ROC": "rock", "STR": "stratum"}


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("train train.bio --out m --type ROK=rock", "没有标签 ROK"),
        ("train train.bio --out m --type ROC=石头", "等号后"),
        ("train train.bio --out m --frozen 3", "--full-size"),
        ("train train.bio --out train.bio", "无法写入"),
        ("train train.bio --out m --bert ./nowhere/at/all", "--bert none"),
        ("evaluate train.bio", "模型都不认识"),
        ("evaluate train.bio --model nowhere", "model.json"),
        ("compare-taggers train.bio --out m --only lstm", "可选"),
    ],
)
def test_bad_input_gets_its_cause(diwen, files, arguments, cause):
    assert cause in diwen(*arguments.split(), fails=True)[1]
