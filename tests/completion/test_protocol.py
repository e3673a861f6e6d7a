import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from geology.errors import InputError
from kg_builder.completion.classification import Labelled, best_threshold, classified_rightly
from kg_builder.completion.comparison import compare, read_records, summary
from kg_builder.completion.graph import Graph
from kg_builder.completion.models.roster import MODELS, Model
from kg_builder.completion.models.settings import Settings
from kg_builder.completion.ranking import filtered_ranks, rank_measures
from kg_builder.completion.splits import draw_split, read_split
from tests.completion.archives import archive_of, holdings


class Table:
    """Scores that are given, by head, relation and tail."""

    def __init__(self, table):
        self.table = table

    def scores(self, heads, relation, tails):
        backward, forward = divmod(relation, self.table.shape[1])
        return (self.table[:, forward].T if backward else self.table[:, forward])[np.ix_(heads, tails)]


@pytest.fixture(scope="module")
def split():
    return draw_split(archive_of(holdings()).graph())


@given(st.sets(st.tuples(*map(st.sampled_from, ("abcde", "rs", "abcde"))), min_size=1), st.integers(0, 99))
def test_ranks_are_those_of_counting_one_by_one(facts, seed):
    graph = Graph.of(facts)
    size = len(graph.entities)
    table = np.random.default_rng(seed).integers(3, size=(size, len(graph.relations), size)).astype(float)
    known = set(map(tuple, graph.triples.tolist()))
    expected = []
    for place in (2, 0):
        for triple in map(tuple, graph.triples.tolist()):
            rivals = {(*triple[:place], other, *triple[place + 1 :]) for other in range(size)} - known
            expected.append(1 + sum((np.sign(table[rival] - table[triple]) + 1) / 2 for rival in rivals))
    assert filtered_ranks(Table(table), graph, graph.triples).tolist() == expected


@pytest.mark.parametrize("score", [0.0, np.nan])
def test_a_model_that_knows_nothing_does_not_come_first(score):
    graph = Graph.of([("a", "r", "b"), ("c", "r", "d"), ("e", "r", "e")])
    ranks = filtered_ranks(Table(np.full((5, 1, 5), score)), graph, graph.triples)
    assert rank_measures(ranks) == pytest.approx({"mean_rank": 3, "mrr": 1 / 3, "hits_at_1": 0, "hits_at_10": 1})


@pytest.mark.parametrize(("pairs", "kind"), [("ax by", "1-1"), ("ax ay", "1-N"), ("ax bx", "N-1"), ("ax ay bx", "N-N")])
def test_cardinality(pairs, kind):
    assert Graph.of((head, "r", tail) for head, tail in pairs.split()).cardinality(0) == kind


@pytest.mark.parametrize(
    ("scores", "true", "cut"),
    [([1, 2, 4, 5], "0011", 3), ([1, 1, 1, 3], "0011", 2), ([1, 2], "11", -np.inf), ([1, 2], "00", np.inf)],
)
def test_the_threshold_is_the_most_accurate(scores, true, cut):
    assert best_threshold(np.array(scores, float), np.array([mark == "1" for mark in true])) == cut


def test_thresholds_come_from_validation_triples_by_relation():
    graph = Graph.of(("a", relation, "b") for relation in "rst")
    table = np.array([[[0, 2], [10, 12], [0, 0]], [[2, 0], [10, 12], [-5, 50]]], float)
    valid = Labelled.of(np.array([[0, 0, 1], [0, 1, 1]]), np.array([[0, 0, 0], [0, 1, 0]]))
    test = Labelled.of(np.array([[1, 0, 0], [1, 1, 0], [1, 2, 1]]), np.array([[1, 0, 1], [1, 2, 0]]))
    assert classified_rightly(Table(table), graph, valid, test).tolist() == [True, False, True, True, True]


def test_a_drawn_split_hides_its_triples_and_keeps_every_entity(split):
    assert len(split.train.triples) + len(split.valid) + len(split.test) == len(split.known.triples)
    assert not split.train.holds(np.concatenate([split.valid, split.test])).any()
    assert len(np.unique(split.train.triples[:, ::2])) == len(split.known.entities)
    for pair in split.labelled.values():
        for triples, true in pair:
            assert (split.known.holds(triples) == true).all()
            assert 0.5 <= true.mean() < 0.52
    assert all(tail in split.known.ends(relation) for _, relation, tail in split.labelled["hard"][1].triples)


@pytest.mark.parametrize("count", [0, 1, 10])
def test_a_tiny_graph_is_not_compared(count):
    with pytest.raises(InputError, match="图谱太小"):
        draw_split(archive_of(holdings(count)).graph())


def write_split(folder, split, line_end="\n", encoding="utf-8"):
    hard = [part.triples[~part.true] for part in split.labelled["hard"]]
    names, relations = split.known.entities, split.known.relations
    files = ("train", "valid", "test", "valid_negatives", "test_negatives")
    for file, triples in zip(files, [split.train.triples, split.valid, split.test, *hard], strict=True):
        text = "".join(f"{names[h]}\t{relations[r]}\t{names[t]}{line_end}" for h, r, t in triples)
        (folder / f"{file}.tsv").write_bytes(text.encode(encoding))


@pytest.mark.parametrize(("line_end", "encoding"), [("\r\n", "utf-8-sig"), ("\t\r\n\r\n", "gb18030"), ("\n", "utf-16")])
def test_files_read_the_same_however_they_were_saved(tmp_path, split, line_end, encoding):
    write_split(tmp_path, split)
    clean = read_split(tmp_path)
    write_split(tmp_path, split, line_end, encoding)
    assert read_split(tmp_path).fingerprint() == clean.fingerprint()
    assert clean.known.entities == split.known.entities


@pytest.mark.parametrize(
    ("file", "text", "cause"),
    [
        ("test", "a,r,b\n", "第 1 行不是三列"),
        ("test", "a\tr\tb\na\tr\t\n", "第 2 行缺少尾实体"),
        ("valid", "", "空文件"),
        ("test_negatives", "a\tr\tb\n", "负例里有“a”"),
        ("test", None, "同时出现在两个文件"),
    ],
)
def test_bad_files_are_named(tmp_path, split, file, text, cause):
    write_split(tmp_path, split)
    (tmp_path / f"{file}.tsv").write_bytes((tmp_path / "train.tsv").read_bytes() if text is None else text.encode())
    with pytest.raises(InputError, match=cause):
        read_split(tmp_path)


def compared(split, models, path, tune=False):
    return list(compare(split, models, path, runs=1, tune=tune, progress=lambda *_: None))


def test_a_comparison_goes_on_from_its_records(tmp_path, split):
    path = tmp_path / "runs.jsonl"
    first = compared(split, [MODELS["evidence"]], path)
    both = compared(split, [MODELS["evidence"], MODELS["cooccurrence"]], path)
    assert both[0] == first[0]
    assert [record["model"] for record in read_records(path)] == ["evidence", "cooccurrence"]
    measures = first[0][0]["test"]
    assert measures["all"]["triples"] == len(split.test) == measures["N-1"]["triples"]
    assert summary(first[0], "all")[3] == f"{measures['all']['mrr']:.3f}"
    compared(draw_split(archive_of(holdings(200)).graph()), [MODELS["evidence"]], path)
    assert len(read_records(path)) == 3


def test_validation_chooses_the_settings(tmp_path, split):
    blind, seeing = Settings(penalty=1e12), MODELS["evidence"].for_archives[0]
    [[run]] = compared(split, [Model("evidence", "evidence.train", (blind, seeing))], tmp_path / "runs", tune=True)
    assert run["settings"]["penalty"] == seeing.penalty
    assert len(read_records(tmp_path / "runs")) == 2


@pytest.mark.parametrize("text", ["档号,题名\n", "[1]\n"])
def test_another_file_is_not_taken_for_records(tmp_path, split, text):
    path = tmp_path / "目录.csv"
    path.write_text(text, encoding="utf-8")
    with pytest.raises(InputError, match="不是运行记录"):
        compared(split, [MODELS["evidence"]], path)
    assert path.read_text(encoding="utf-8") == text
