"""The regression table, and the examples in the docs, on whichever store is under test."""

from pathlib import Path
from typing import get_args

import pytest

from actions.replies import Reason
from actions.results import Results
from cypher_templates.query import Shape
from cypher_templates.statements import TEMPLATES
from diwen.regression import read_table, replies_to, run_table
from geology.ontology import HIERARCHIES, RELATIONS

ROOT = Path(__file__).parents[2]
CASES = read_table(Path(__file__).with_name("cases.txt"))


@pytest.fixture(scope="module")
def answered(assistant):
    """Each case with its reply, and every statement that answering them ran."""
    statements = []
    run = Results._run

    def recording(results, statement):
        statements.append(statement)
        return run(results, statement)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Results, "_run", recording)
        return list(replies_to(CASES, assistant.ask)), statements


def test_the_table(assistant):
    assert not (failures := list(run_table(CASES, assistant.ask))), "\n".join(failures)


def test_the_examples_in_the_docs(assistant):
    assert not (failures := list(run_table(read_table(ROOT / "docs/questions.md"), assistant.ask))), "\n".join(failures)


def test_every_template_has_a_case(answered):
    assert {statement.template for statement in answered[1]} == set(TEMPLATES)


def test_every_shape_and_reason_has_a_case(answered):
    replies = [reply for _, reply in answered[0]]
    assert {reply.context["query"]["shape"] for reply in replies if reply.context} == set(get_args(Shape))
    assert {reply.reason for reply in replies if reply.kind == "declined"} == set(get_args(Reason))


@pytest.mark.parametrize("relation", [key for key in RELATIONS if key not in HIERARCHIES.values()])
def test_every_relation_has_a_case_with_an_answer(answered, relation):
    found = [reply.cypher for _, reply in answered[0] if getattr(reply, "total", 0)]
    assert any(f"[:{RELATIONS[relation].chinese}]" in cypher for cypher in found)


def test_every_suggestion_has_an_answer(assistant, answered):
    dead_ends = []
    for case, reply in answered[0]:
        for suggestion in reply.suggestions if hasattr(reply, "understood") or reply.kind == "chat" else ():
            after = assistant.ask(suggestion, reply.context, staff=case.staff)
            if after.kind != "chat" and not (getattr(after, "total", 0) or getattr(after, "count", 0)):
                dead_ends.append(f"{case.question} → {suggestion} → {after.headline}")
    assert not dead_ends, "\n".join(dead_ends)


def test_every_option_settles_its_question(assistant, answered):
    options = [
        (case, reply, option) for case, reply in answered[0] if reply.kind == "clarify" for option in reply.options
    ]
    assert options
    for case, reply, option in options:
        assert assistant.ask(option, reply.context, staff=case.staff).kind not in ("clarify", "declined"), option
