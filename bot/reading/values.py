"""Turns each name into a condition: settles what it means, and applies the label or comparison beside it."""

from actions import refusals
from actions.linking import Linker, Meaning
from bot.reading.tokens import Sentence, Token, use
from cypher_templates.conditions import MOST_NAMES, Between, Has, Numbered, Simple
from geology.commodities import ORE_MINERALS
from geology.ontology import DOER_ROLES, HOLDING_RELATIONS, TYPES
from geology.regions import gazetteer, official_name
from geology.work import SECRECY_ORDER, STAGE_ORDER

USUAL_ROLES = {"person": ("author", "leader"), "organisation": DOER_ROLES}
_ORDERS = {"stage": STAGE_ORDER, "secrecy": SECRECY_ORDER}
_BEFORE = ("above", "below", "at_least", "at_most")
_BETWEEN_LABEL_AND_VALUE = (*_BEFORE, "not", "yesno", "replace", "narrow", "role", "drop", "but", "also")
_KINDRED = ({"tectonic_unit", "structure", "belt"}, {"region", "site"})


def read_values(sentence: Sentence, linker: Linker) -> None:
    for token in sentence.all("name"):
        meanings = _likeliest(sentence, token, linker)
        if len(meanings) > 1 and {meaning.type for meaning in meanings} != {"tectonic_unit", "structure"}:
            options = [sentence.reworded(token, _unambiguous(meaning)) for meaning in meanings[:8]]
            raise refusals.clarify(f"“{token.text}”有不止一种理解，您要问的是：", options)
        token.kind, token.condition, token.meanings = "value", _conditions(meanings[0]), meanings
        if "corrected" in token.arguments:
            sentence.notes.append(f"已把“{token.text}”更正为“{token.arguments[1]}”。")
        elif token.text in gazetteer().widened_spellings:
            sentence.notes.append(f"“{token.text}”已撤销，按包含它的{meanings[0].names[0]}查找。")
    _join_addresses(sentence)
    _read_number_ranges(sentence, linker)
    for token in sentence.all("value"):
        if token.kind == "value":
            _apply_comparison(sentence, token)


def absorb_labels(sentence: Sentence) -> None:
    for token in sentence.all("value"):
        _absorb_labels(sentence, token)


def _conditions(meaning: Meaning) -> tuple[Simple, ...]:
    roles = USUAL_ROLES.get(meaning.type, (meaning.type,))
    groups = [(name,) for name in meaning.names] if meaning.together else [meaning.names]
    return tuple(Has(type=meaning.type, roles=roles, names=names) for names in groups)


def _likeliest(sentence: Sentence, token: Token, linker: Linker) -> list[Meaning]:
    """Each clue in turn narrows the meanings, unless it would leave none."""
    before, after = sentence.before(token, *_BETWEEN_LABEL_AND_VALUE), sentence.after(token)
    labels = {other.type for other in (before, after) if other.kind == "facet" and not is_asked(sentence, other)}
    outer = [name for m in before.meanings if m.type == "region" and before.end == token.start for name in m.names]
    done = sentence.before(token).kind == "role"
    is_seen = sentence.text.endswith(("含", "含有", "见", "见到", "发现", "出现", "提到"), 0, token.start)
    is_target = any(meaning.type == "stage" for meaning in after.meanings)
    meanings = token.meanings
    if outer and any(meaning.type == "region" for meaning in meanings):
        inner = [key for key in gazetteer().resolve(token.text, outer) if set(outer) & set(gazetteer().ancestors(key))]
        meanings = [Meaning("region", (key,)) for key in inner] or meanings
    for clue in (
        lambda meaning: meaning.type in labels,
        linker.is_held,
        lambda meaning: meaning.type == "region" and token.text not in linker.names.entities("organisation"),
        lambda meaning: meaning.type == "category" and not (done and after.kind == "and"),
        lambda meaning: meaning.type != "mineral" or is_seen or (token.text in ORE_MINERALS and not is_target),
        lambda meaning: meaning.type == "mineral",
        lambda meaning: meaning.type == token.tagged,
        lambda meaning: token.text in meaning.names,
        lambda meaning: meaning.type == "commodity",
    ):
        if len(meanings) > 1:
            meanings = list(filter(clue, meanings)) or meanings
    return meanings


def _unambiguous(meaning: Meaning) -> str:
    name = meaning.names[0]
    if meaning.type == "region":
        return "".join(map(official_name, [*gazetteer().ancestors(name)[:1], name]))
    return name if meaning.type in ("organisation", "person") else f"{TYPES[meaning.type].chinese}为{name}"


def _join_addresses(sentence: Sentence) -> None:
    """新疆阿勒泰地区富蕴县 is one place."""
    for token in sentence.all("value"):
        inner = sentence.after(token, "de")
        if token.type == "region" and inner.kind == "value" and inner.type == "region":
            (outer_name, *_), (inner_name, *_) = token.meanings[0].names, inner.meanings[0].names
            if outer_name in (inner_name, *gazetteer().ancestors(inner_name)):
                use(token, *sentence.between(token, inner))


def _read_number_ranges(sentence: Sentence, linker: Linker) -> None:
    """档号000101至000105."""
    for cue in sentence.all("to"):
        first, last = sentence.before(cue), sentence.after(cue, "id")
        if first.kind == last.kind == "value" and first.type == last.type == "holding":
            plain = first.text.isdecimal() and last.text.isdecimal()
            span = range(int(first.text), int(last.text) + 1) if plain else range(0)
            if not 0 < len(span) <= MOST_NAMES:
                raise refusals.unsupported(
                    f"不是{MOST_NAMES}个以内连续数字的档号范围", first.text + cue.text + last.text
                )
            found = [name for number in span for name in linker.names.holdings_numbered(str(number))]
            first.condition = (Numbered(names=tuple(found)),)
            use(*sentence.between(first, last), last)


def _apply_comparison(sentence: Sentence, token: Token) -> None:
    (condition, *_), before = token.condition, sentence.before(token)
    if not isinstance(condition, Has) or condition.type not in ("scale", "year", *_ORDERS):
        return
    after = sentence.after(token)
    if after.kind == "facet" and after.type == condition.type:
        after = sentence.after(after)
    other = sentence.after(after) if after.kind in ("to", "and") else after
    bigger = sentence.after(token, "also", "other") if before.text == "比" else after
    if (
        other.kind == "value"
        and other.type == token.type == "scale"
        and (after.kind == "to" or _then(sentence, other, "之间"))
    ):
        low, high = sorted(int(t.condition[0].subject()[2:]) for t in (token, other))
        use(after, other)
        token.condition = (Between(type="scale", roles=("scale",), low=low, high=high),)
        return
    if after.kind == "to" and other.kind == "value" and other.type == token.type and token.type in _ORDERS:
        order = _ORDERS[token.type]
        ends = sorted(order.index(name) for end in (token, other) for name in end.meanings[0].names)
        use(after, other)
        token.condition = (condition.model_copy(update={"names": order[ends[0] : ends[-1] + 1]}),)
        return
    if before.text == "比" and condition.type == "scale":
        larger = "小" not in sentence.text[token.end : max(bigger.start, token.end + 3)]
        before.kind = "above" if larger else "below"
    cue = before if before.kind in _BEFORE else after if after.kind in ("upward", "downward") else None
    if cue:
        upward, included = cue.kind in ("above", "at_least", "upward"), cue.kind not in ("above", "below")
        token.condition = (_from(condition, upward, included, cue),)
        use(cue)


def _then(sentence: Sentence, token: Token, words: str) -> bool:
    return sentence.text.startswith(words, token.end)


def _from(condition: Has, upward: bool, included: bool, cue: Token) -> Simple:
    """All that lies above or below a value. A larger scale has a smaller denominator."""
    name, step = condition.names[0], 0 if included else 1
    if order := _ORDERS.get(condition.type):
        place = order.index(name) if name in order else -1
        names = order[place + step :] if upward else order[: place + 1 - step]
        if place < 0 or not names:
            raise refusals.not_understood(cue.text + name)
        return condition.model_copy(update={"names": names})
    number = int(name.removeprefix("1:"))
    bound = {"low": number + step} if upward == (condition.type == "year") else {"high": number - step}
    return Between.model_validate({"type": condition.type, "roles": condition.roles} | bound)


def is_asked(sentence: Sentence, facet: Token) -> bool:
    """Whether a facet is what the question asks for or groups by, and so no mere label."""
    stated = sentence.text.startswith(("为", "是"), facet.end) and "wh" not in facet.arguments
    if stated and any(condition.type == facet.type for condition in sentence.after(facet).condition):
        return False  # 有哪些比例尺为1:5万的资料
    asking = ("which", "many", "each", "by", "same", "lift", "other")
    return (
        bool({"wh", "each", "counted", "together"} & set(facet.arguments))
        or sentence.before(facet, "counter").kind in asking
    )


def _absorb_labels(sentence: Sentence, token: Token) -> None:
    """矿种为金, 勘探这两个阶段, 张三担任项目负责人: the facet only says what the value is."""
    before = sentence.before(token, *_BETWEEN_LABEL_AND_VALUE)
    if before.kind == "stop" and sentence.text[token.start - 1 : token.start] == ":":
        before = sentence.tokens[max(0, sentence.tokens.index(token) - 2)]
    after = sentence.after(
        token, "pointer", "then", "number", "counter", *(("role",) * (token.type not in USUAL_ROLES))
    )
    if token.type in ("funding", "secrecy", "category") and after.kind == "de":
        after = next((t for t in [sentence.after(after)] if t.kind == "facet" and t.type == token.type), after)
    # In 形成单位是三队、汇交单位是一队, each label leads.
    following = sentence.after(after, "not") if after.kind == "facet" else after
    stated = after.kind == "facet" and following.kind == "value" and sentence.text[after.end] in "是为不"
    for label in (before,) if stated and _is_label(after, following, True) else (before, after):
        if label.kind == "id" and token.type == "holding":
            use(label)
        elif label.kind == "facet" and not is_asked(sentence, label) and _is_label(label, token, label is before):
            if token.type in USUAL_ROLES and label.arguments[1] != "*":
                token.roles.append(tuple(label.arguments[1].split("+")))
            between = sentence.between(label, token) + sentence.between(token, label)
            use(label, *(t for t in between if t.kind in ("pointer", "then", "number", "counter", "stop")))


def _is_label(label: Token, value: Token, leads: bool) -> bool:
    roles = [role for role in label.arguments[1].split("+") if role in HOLDING_RELATIONS]
    if label.type == value.type or any(value.type in HOLDING_RELATIONS[role].targets for role in roles):
        # 富蕴县的县 is never said, but 哈密地区 is; and 六队单位, but not 六队的汇交单位.
        return "employer" not in label.arguments
    if label.text in ("地区", "区域", "工作区", "位置", "矿区", "矿", "工区", "测区"):
        return value.type in ("region", "site", "belt", "tectonic_unit", "sheet", "title") or (
            label.type == "site" and leads
        )
    return any({label.type, value.type} <= kindred for kindred in _KINDRED) and (leads or value.type != "region")
