import re

import numpy as np
import pytest

from kg_builder.completion.archive import entity
from kg_builder.completion.calibration import Calibration, Guesses
from kg_builder.completion.models.roster import MODELS, Model, chosen_models
from kg_builder.completion.models.settings import Settings
from kg_builder.completion.suggesting import suggest
from tests.completion.archives import PLACES, PROVINCE, archive_of, holdings

COUNTING = chosen_models(["evidence", "cooccurrence"])
KEYS = {"矿区": "site", "行政区": "region", "成矿带": "belt", "矿种": "commodity", "资料类别": "category"}


def offers_for(rows):
    return suggest(archive_of(rows), COUNTING).offers


def hide(rows, type, every=7):
    return {number: row.pop(type) for number, row in list(rows.items())[1::every] if type in row}


def firsts(offers, type):
    return {offer.holding: offer for offer in reversed(offers) if offer.type == type and not offer.doubted}


@pytest.mark.parametrize("type", ["belt", "region"])
def test_hidden_facts_come_back(type):
    rows = holdings()
    hidden = hide(rows, type)
    offers = offers_for(rows)
    assert {offer.holding: offer.value for offer in offers} == hidden
    assert all(0.9 < offer.score < 1 for offer in offers)


def test_a_complete_catalogue_gets_nothing_though_its_surveys_have_no_commodity():
    assert offers_for(holdings()) == []


def test_without_categories_titles_tell_the_surveys_apart():
    rows = holdings()
    for row in rows.values():
        row["title"] = "水文地质普查报告" if row.pop("category") == "区域调查" else "普查报告"
    hidden = hide(rows, "commodity")
    assert firsts(offers_for(rows), "commodity").keys() == hidden.keys()


def test_scores_come_true_as_often_as_they_say():
    rows = holdings(3000)
    hidden = hide(rows, "commodity")
    offers = offers_for(rows)
    assert [offer.score for offer in offers] == sorted((offer.score for offer in offers), reverse=True)
    first = list(firsts(offers, "commodity").values())
    for group, share in ((first, 0.7), (set(offers) - set(first), 0.3)):
        assert np.mean([offer.score for offer in group]) == pytest.approx(share, abs=0.06)
        assert np.mean([offer.value == hidden[offer.holding] for offer in group]) == pytest.approx(share, abs=0.06)


def test_scores_fall_when_the_blank_holdings_lack_the_best_clues_too():
    rows = holdings(1000)
    hidden = hide(rows, "region")
    for number in hidden:
        del rows[number]["site"]
    northern = [offer for offer in offers_for(rows) if rows[offer.holding]["belt"] == "阿尔泰成矿带"]
    assert {offer.value for offer in northern} == {"富蕴县", "青河县"}
    assert all(0.25 < offer.score < 0.75 for offer in northern)


def test_a_few_right_guesses_prove_no_certainty():
    guesses = Guesses(np.array([[50.0, 0], [0, 50], [50, 0]]), np.ones((3, 2), bool))
    _, chances = Calibration.fit(guesses, guesses.scores > 0).leaders(guesses)
    assert chances[:, 0] == pytest.approx(7 / 8)


def test_every_reason_counts_what_the_catalogue_holds():
    rows = holdings()
    for type, every in (("belt", 7), ("commodity", 6), ("site", 12)):
        hide(rows, type, every)
    offers = offers_for(rows)
    assert {offer.type for offer in offers} == {"belt", "commodity"}
    for offer in offers:
        peers = {
            number: row | {"地州": PLACES[row["region"]][0], "省区": PROVINCE}
            for number, row in rows.items()
            if offer.type in row or number == offer.holding
        }
        for name, value in re.findall(r"(\w+)同为“(.+?)”", offer.reason):
            peers = {number: row for number, row in peers.items() if row.get(KEYS.get(name, name)) == value}
        del peers[offer.holding]
        agreeing = [number for number, row in peers.items() if row[offer.type] == offer.value]
        told = f"另外{len(peers)}份案卷中，{len(agreeing)}份是“{offer.value}”（如{'、'.join(agreeing[:3])}）"
        assert told in offer.reason


def test_a_holding_placed_only_broadly_gets_a_county_inside_that_place():
    rows = holdings()
    county = rows["0001"]["region"]
    rows["0001"]["region"] = PROVINCE
    rows["0002"] = {"region": "阿勒泰地区", "category": "区域调查", "belt": "阿尔泰成矿带"}
    rows["0003"] = rows["0001"] | {"region": next(above for above, _ in PLACES.values() if above != PLACES[county][0])}
    offers = [offer for offer in offers_for(rows) if offer.type == "region"]
    assert firsts(offers, "region")["0001"].value == county
    assert {offer.value for offer in offers if offer.holding == "0002"} == {"富蕴县", "青河县"}
    assert all(offer.value != county for offer in offers if offer.holding == "0003")


def test_no_belt_is_offered_in_a_province_where_none_is_recorded():
    rows = holdings()
    rows["0001"]["region"] = "西藏自治区"
    del rows["0001"]["belt"], rows["0002"]["belt"]
    archive = archive_of(rows)
    archive.areas["region:西藏自治区"] = {"province": "region:西藏自治区"}
    assert [(offer.holding, offer.type) for offer in suggest(archive, COUNTING).offers] == [("0002", "belt")]


def test_a_holding_that_shares_no_fact_gets_nothing():
    assert offers_for(holdings() | {"9998": {}, "9999": {"site": "无名沟"}}) == []


@pytest.mark.parametrize(("type", "wrong"), [("belt", "西准噶尔成矿带"), ("region", "托里县")])
def test_a_slip_is_doubted_with_the_likelier_value(type, wrong):
    rows = holdings()
    number = next(number for number, row in rows.items() if row["region"] == "鄯善县")
    right, rows[number][type] = rows[number][type], wrong
    [offer] = offers_for(rows)
    assert (offer.holding, offer.type, offer.value, offer.doubted) == (number, type, wrong, True)
    assert offer.score > 0.5
    assert f"份是“{right}”" in offer.reason
    assert f"没有一份是“{wrong}”" in offer.reason


def test_a_value_seen_once_is_not_doubted_for_that():
    rows = holdings()
    rows["0001"]["commodity"] = "锂"
    assert offers_for(rows) == []


def test_the_model_is_chosen_by_held_out_facts():
    rows = holdings()
    hide(rows, "belt")
    blind = Model("blind", "evidence.train", (Settings(penalty=1e12),))
    trials = suggest(archive_of(rows), [blind, MODELS["cooccurrence"]]).trials
    assert [(trial.model.name, trial.first_right > 0.9) for trial in trials["belt"]] == [
        ("cooccurrence", True),
        ("blind", False),
    ]


def test_an_embedding_model_can_make_the_suggestions():
    pytest.importorskip("torch")
    rows = holdings()
    hidden = hide(rows, "belt")
    found = firsts(suggest(archive_of(rows), [MODELS["complex"]]).offers, "belt")
    assert np.mean([found[number].value == belt for number, belt in hidden.items()]) > 0.9


def test_the_order_of_the_facts_changes_nothing():
    rows = holdings()
    hide(rows, "commodity")
    assert offers_for(rows) == offers_for(dict(reversed(rows.items())))


def test_a_field_with_an_accepted_suggestion_is_not_blank():
    rows = holdings()
    del rows["0001"]["belt"], rows["0002"]["belt"]
    archive = archive_of(rows)
    archive.inferred.add((entity("holding", "0001"), "belt"))
    assert [offer.holding for offer in suggest(archive, COUNTING).offers] == ["0002"]


@pytest.mark.parametrize("count", [0, 1, 19])
def test_a_tiny_archive_gets_notices_and_no_suggestion(count):
    findings = suggest(archive_of(holdings(count) | {"9999": {"site": "白桦岭"}}), COUNTING)
    assert findings.offers == []
    assert f"著录了成矿带的案卷只有{count}份，不足20份" in findings.notices[0]


def test_a_field_that_is_hardly_ever_filled_is_not_guessed_for_the_rest():
    rows = holdings(1000)
    for row in list(rows.values())[30:]:
        del row["belt"]
    findings = suggest(archive_of(rows), COUNTING)
    assert findings.offers == []
    assert "只有30份，不足100份" in findings.notices[0]


@pytest.mark.parametrize("others", [{}, {"site": "白桦岭"}])
def test_an_archive_with_one_value_and_little_else(others):
    rows = {str(number): {"belt": "阿尔泰成矿带"} | others for number in range(25)} | {"99": others}
    assert [offer.value for offer in offers_for(rows)] == ["阿尔泰成矿带"] * len(others)
