import csv
import json
from pathlib import Path

import pytest
from typer.testing import CliRunner

from diwen.cli import app
from geology.errors import InputError
from kg_builder.alignment.matching.blocking import CANDIDATES, candidate_pairs
from kg_builder.alignment.matching.conflicts import conflict
from kg_builder.alignment.matching.graphs import LABEL, plain
from kg_builder.alignment.matching.matches import Matcher
from kg_builder.alignment.matching.reading import read_graph

SAMPLE = Path(__file__).parents[2] / "diwen/sample/catalogue.csv"
with SAMPLE.open(encoding="utf-8-sig") as file:
    ROWS = list(csv.DictReader(file))
CITIES = {"Lisbon": "Portugal", "Porto": "Portugal", "Oslo": "Norway", "Bergen": "Norway", "Nairobi": "Kenya"}


def write(path, text):
    path.write_text(text, encoding="utf-8")
    return path


def retyped(path, rows):
    """As another archive lists them."""
    with path.open("w", encoding="gb18030", newline="") as file:
        table = [["N" + row["档号"], row["题名"].removeprefix("新疆"), row["编著者"], row["形成年份"]] for row in rows]
        csv.writer(file).writerows([["馆藏号", "资料名称", "作者", "提交时间"], *table])
    return path


def align(*arguments):
    result = CliRunner().invoke(app, ["align", *map(str, arguments), "--json"], catch_exceptions=False)
    return {(row["left"], row["right"]) for row in map(json.loads, result.stdout.splitlines())}, result.stderr


def test_two_catalogues_are_matched_and_written_out(tmp_path):
    other, out = retyped(tmp_path / "b.csv", ROWS[20:]), tmp_path / "out.csv"
    pairs, _ = align(SAMPLE, other, "--method", "edit", "--out", out)
    assert pairs == {(row["档号"], "N" + row["档号"]) for row in ROWS[20:]}
    assert out.read_text(encoding="utf-8-sig").count("相同") == len(pairs)
    with pytest.raises(InputError, match="已经存在"):
        align(SAMPLE, other, "--out", other)


@pytest.mark.parametrize("transitivity", ["--transitivity", "--no-transitivity"])
@pytest.mark.parametrize(
    ("method", "encoder"), [("attre", "sum"), ("attre", "lstm"), ("attre", "ngram"), ("combined", "ngram")]
)
def test_attre_needs_no_seed_pairs(tmp_path, method, encoder, transitivity):
    pytest.importorskip("torch")
    first, second = retyped(tmp_path / "a.csv", ROWS[:40]), retyped(tmp_path / "b.csv", ROWS[:19:-1])
    pairs, _ = align(first, second, "--method", method, "--encoder", encoder, transitivity)
    assert pairs == {("N" + row["档号"],) * 2 for row in ROWS[20:40]}


def test_the_ngram_encoder_is_the_sum_of_mean_ngrams():
    torch = pytest.importorskip("torch")
    from kg_builder.alignment.matching.encoders import ENCODERS

    encoder = ENCODERS["ngram"](["ABC"], 4)
    a, b, c = encoder.characters
    assert torch.allclose(encoder(torch.tensor([0]))[0], (a + b + c) / 3 + (a + b + b + c) / 2 + (a + b + c), atol=1e-5)
    for name, sees_order in {"sum": False, "lstm": True, "ngram": True}.items():
        vectors = ENCODERS[name](["ABC", "BAC", "ABCDEFGHIJKL1", "ABCDEFGHIJKL2"], 4)(torch.arange(4))
        assert torch.allclose(vectors[0], vectors[1], atol=1e-5) != sees_order
        assert not torch.allclose(vectors[2], vectors[3], atol=1e-5)


def test_training_draws_together_entities_that_only_their_neighbours_describe(tmp_path):
    pytest.importorskip("torch")
    from kg_builder.alignment.matching.attre import Settings, embed

    lines = "".join(f"c{n}\tname\t{city}\np{n}\tbornIn\tc{n}\n" for n, city in enumerate(CITIES))
    graph = read_graph(write(tmp_path / "a.tsv", lines), {})
    people = [graph.entity(f"p{n}") for n in range(len(CITIES))]
    ours, theirs = embed(graph, graph, Settings(epochs=50), lambda *step: None)
    assert (ours[people] @ theirs[people].T).argmax(1).tolist() == list(range(len(CITIES)))
    assert (people[0], f"bornIn.{LABEL}", "LISBON") in graph.with_transitivity().attributes


def test_triples_and_turtle_with_other_predicates(tmp_path):
    rows = [f"e{n}\tlabel\t{city}\ne{n}\tlocatedIn\t{land}\n" for n, (city, land) in enumerate(CITIES.items())]
    first = write(tmp_path / "a.tsv", "subject\tpredicate\tobject\n" + "".join(rows))
    turtle = [
        f':Q{n} :name "{city.lower()}"@en ; :country "{land}" .\n' for n, (city, land) in enumerate(CITIES.items())
    ]
    second = write(tmp_path / "b.ttl", "@prefix : <http://example.org/> .\n" + "".join(turtle))
    assert Matcher(read_graph(first, {}), read_graph(second, {})).predicates == {LABEL: LABEL, "country": "locatedIn"}
    assert align(first, second, "--method", "edit")[0] == {(f"e{n}", f"http://example.org/Q{n}") for n in range(5)}
    with pytest.raises(InputError, match="locatedIn"):
        align(first, second, "--same", "in=country")


def test_files_with_nothing_in_common_give_no_match(tmp_path):
    cities = write(
        tmp_path / "b.csv",
        "id,name\n" + "".join(f"{row['档号']},{city}\n" for row, city in zip(ROWS, CITIES, strict=False)),
    )
    halves = retyped(tmp_path / "one.csv", ROWS[:30]), retyped(tmp_path / "other.csv", ROWS[30:])
    for files in (SAMPLE, cities), halves:
        pairs, message = align(*files)
        assert not pairs
        assert "没有找到相同的记录" in message


def test_twins_and_other_years_are_only_doubtful(tmp_path):
    first = write(tmp_path / "a.csv", "id,title,year\n1,Notes,1990\n2,Ore genesis,1990\n3,Basin analysis,1990\n")
    second = write(
        tmp_path / "b.csv", "id,title,year\n7,Notes,1990\n8,Notes,1990\n9,Ore Genesis,1991\n6,Basin Analysis.,1990\n"
    )
    assert align(first, second, "--method", "edit")[0] == {("3", "6")}


@pytest.mark.parametrize(
    ("other", "differs"),
    [
        ("富蕴县白桦岭金矿1/50000普查地质报告", False),
        ("新疆维吾尔自治区富蕴县白华岭金矿1:5万普查报告", False),
        ("新疆富蕴县白桦岭铜矿1:5万普查报告", True),
        ("新疆富蕴县白桦岭金铜矿1:5万普查报告", True),
        ("新疆富蕴县白桦岭金矿1:5万详查报告", True),
        ("新疆富蕴县白桦岭金矿1:20万普查报告", True),
        ("新疆富蕴县白桦岭东金矿1:5万普查报告", True),
        ("新疆富蕴县白桦岭金矿1:5万普查报告审查意见", True),
        ("甘肃富蕴县白桦岭金矿1:5万普查报告", True),
    ],
)
def test_one_telling_word_parts_two_titles(other, differs):
    assert bool(conflict(plain("新疆富蕴县白桦岭金矿1:5万普查报告"), plain(other))) == differs


def test_candidates_grow_with_the_records():
    records = [{LABEL: [f"REPORT ON AREA A{number % 50} B{number // 50}"]} for number in range(2000)]
    lefts, rights = candidate_pairs(records, records)
    assert len(lefts) <= CANDIDATES * len(records)
    assert (lefts == rights).sum() == len(records)


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("a.csv", "", "空文件"),
        ("a.csv", "档号,题名\n", "没有可以对齐的记录"),
        ("a.csv", "id,title\n", "没有可以对齐的记录"),
        ("a.csv", "id,title\n1,Notes\n", "太少"),
        ("a.csv", "id,title\n1,a\n1,b\n2,c\n", "重复"),
        ("a.csv", "id,title\n1,a,b\n", "第 2 行"),
        ("a.tsv", "a\tb\tc\nd\te\n", "第 2 行不是三列"),
        ("a.txt", "一段话。", "不是目录"),
        ("a.nt", "<a> <b", "不是有效的"),
    ],
)
def test_bad_input_gets_a_plain_message(tmp_path, name, text, cause):
    with pytest.raises(InputError, match=cause):
        align(write(tmp_path / name, text), SAMPLE)
