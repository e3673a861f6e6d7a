import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from geology.vocabulary import Mention
from ner_model.training.examples import Example
from ner_model.training.labelled import as_columns, as_doccano, read_labelled
from ner_model.training.scoring import Seen, score

TEXT = "见灰岩和煤"
CLEAN = [[Example(TEXT, (Mention(1, 3, "ROC"), Mention(4, 5, "ORE")))]]
ENTITIES = [
    {"id": 1, "label": "ROC", "start_offset": 1, "end_offset": 3},
    {"id": 2, "label": "ORE", "start_offset": 4, "end_offset": 5},
]


@pytest.mark.parametrize(
    "content",
    [
        "见 O\n灰 B-ROC\n岩 I-ROC\n和 O\n煤 B-ORE",
        "\r\n见\tO\r\n灰\tB-ROC\r\n岩\tE-ROC\r\n和\tO\r\n煤\tS-ORE\r\n\r\n \r\n",
        "见 v O\n灰岩 n B_ROC\n  O\n和 c o\n煤 n B_ORE \n",
        "-DOCSTART- O\n\n見　O\n灰　B-ROC\n岩　I-ROC\n和　O\n煤　B-ORE",
        json.dumps({"text": TEXT, "label": [[4, 5, "ORE"], [1, 3, "ROC"], [1, 3, "ROC"]]}),
        json.dumps({"id": 7, "data": "见 灰岩\n和煤", "labels": [[2, 4, "ROC"], [6, 7, "ORE"]]}),
        json.dumps({"text": TEXT, "entities": ENTITIES, "relations": []}) + "\n\n",
        as_columns("见 灰岩和煤", [Mention(2, 4, "ROC"), Mention(5, 6, "ORE")]),
        as_doccano(TEXT, CLEAN[0][0].mentions),
    ],
)
def test_every_form_gives_the_same_examples(content):
    labelled = read_labelled(content)
    assert (labelled.documents, labelled.faults) == (CLEAN, [])


@pytest.mark.parametrize(
    ("content", "line", "fault", "names"),
    [
        ("见 O\n灰 I-ROC\n岩 I-ROC", 2, "缺少 B-ROC", ["灰岩"]),
        ("灰 B-ROC\n岩 I-MIN", 2, "缺少 B-MIN", ["灰", "岩"]),
        ("煤 S-ORE\n\n灰 B-ROC\n岩 I-ROC\n中 O", 4, "缺少 E-ROC", ["灰岩"]),
        ("煤 B-ORE\n岩 ROC", 2, "“ROC”", ["煤"]),
        ("煤 B-ORE\n岩", 2, "“岩”", ["煤"]),
        ('{"text": "灰岩", "label": [[0, 2, "ROC"], [1, 9, "ROC"]]}', 1, "不在文本", ["灰岩"]),
        ('{"text": " 灰岩", "label": [[0, 2, "ROC"]]}', 1, "首尾是空白", ["灰"]),
        ('{"text": "灰岩", "label": [[1, 2, "MIN"], [0, 2, "ROC"]]}', 1, "重叠", ["灰岩"]),
        ('{"text": "煤", "label": [[0, 1, "ORE"]]}\n{"text": "灰岩"', 2, "JSON", ["煤"]),
        ('{"text": "煤", "label": [[0, 1, "ORE"]]}\n{"text": "灰岩", "label": ["好评价"]}', 2, "JSON", ["煤"]),
    ],
)
def test_a_fault_is_reported_by_line_and_repaired(content, line, fault, names):
    labelled = read_labelled(content)
    ((number, message),) = labelled.faults
    assert number == line and fault in message
    assert labelled.documents[-1][0].names() == names


def test_documents_are_marked_or_else_single_sentences():
    sentences = "煤 B-ORE\n\n岩 O\n\n"
    assert list(map(len, read_labelled(sentences).documents)) == [1, 1]
    assert list(map(len, read_labelled(f"-DOCSTART-\n\n{sentences}" * 2).documents)) == [2, 2]


@given(st.lists(st.sampled_from(["岩", " ", "\t", "\n", "O", "B-", "I-", "E-", "X", '{"', "😀", "\u200b"])))
def test_any_text_gives_sound_mentions_or_faults(parts):
    for document in read_labelled("".join(parts)).documents:
        for example in document:
            assert all(0 <= start < end <= len(example.text) for start, end, _ in example.mentions)


def test_scores_count_exact_spans_shared_texts_and_unseen_names(trained):
    from ner_model.loading import load_model

    seen = Seen()
    seen.note([known := Example("见砂岩", (Mention(1, 3, "ROC"),))])
    # The dictionary finds 砂岩 and 灰岩, and knows nothing of 粉砂岩.
    other = Example("粉砂岩和灰岩", (Mention(0, 3, "ROC"), Mention(4, 6, "ROC")))
    scores = score(load_model(trained("dictionary")), [[known, other]], seen)
    assert (
        scores["all"] == scores["labels"]["ROC"] == {"precision": 0.6667, "recall": 0.6667, "f1": 0.6667, "mentions": 3}
    )
    assert (scores["shared_texts"], scores["unshared"]["f1"]) == (1, 0.5)
    assert (scores["unseen_mentions"], scores["unseen_recall"]) == (2, 0.5)
