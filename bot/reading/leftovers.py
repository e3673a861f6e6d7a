"""Accounts for every word that is neither a name nor a cue.

Where it stands, and what the model makes of it, tell a turn of phrase from a condition.
"""

import re
from itertools import groupby

from actions.linking import Linker
from bot.reading.keywords import read_as_keywords, read_stated_keywords, refuse_unless_in_titles
from bot.reading.tokens import ASKING, COMPARING, NAMING, SILENT, UNREAD, Sentence, Token, holds, use
from bot.reading.values import USUAL_ROLES
from geology.dictionary import PROPER_NOUNS, part_of_speech
from ner_model.tagger import Parse

# jieba's tags for adverbs, conjunctions, particles, pronouns, prepositions, and words of time, place and quantity.
_FUNCTION_TAGS = tuple("dcuyeorpktfqms")
_OPEN_TYPES = ("site", "belt", "tectonic_unit", "stratum", "structure", "rock", "mineral", "person", "region")
_VERB_TAGS = ("v", "l", "i", "vd", "vg")
_INTRODUCING = ("提到", "提及", "提到过", "提到了", "涉及", "关于", "含有")
_DESCRIBED = ("rock", "mineral", "stratum", "structure")
_DATES = re.compile("世纪|年代|建国|解放|文革|改革开放|近[几些]?年")
_LIKELY = 0.5
# 90年代末, 富蕴县北部
_NARROWS = re.compile("[初末东南西北]|[早中晚后前]期|[上下]半")
_MAY_EXCLUDE = re.compile("[掉除剔弃免甭勿未非没无最]|不(?!过)|别(?!人)|以外")


def account_for_words(sentence: Sentence, parse: Parse, linker: Linker) -> list[str]:
    """Leaves no `word`, `measure`, `topic` or `unknown` token behind. Returns the content words that it passed over."""
    read_stated_keywords(sentence)
    for token in sentence.all("unknown"):
        refuse_unless_in_titles(sentence, token, linker)
    for token in sentence.all("topic"):
        # 研究报告 is a kind of report; 我在研究金矿 is a manner of speaking.
        names_a_kind = sentence.after(token).kind == "thing" and sentence.after(token).start == token.end
        token.kind = "word" if names_a_kind and linker.names.titles_containing(token.text) else "filler"
    _unread_what_the_model_calls_a_condition(sentence, parse)
    runs = [list(run) for unread, run in groupby(sentence.tokens, key=lambda t: t.kind in UNREAD) if unread]
    passed_over = []
    for run, is_condition in [(run, _is_condition(sentence, run, parse)) for run in runs]:
        if is_condition:
            read_as_keywords(sentence, run, linker)
        else:
            passed_over += [token.text for token in run if len(token.text) > 1 and not _is_function_word(token)]
            use(*run)
    return list(dict.fromkeys(passed_over))


def _unread_what_the_model_calls_a_condition(sentence: Sentence, parse: Parse) -> None:
    """正式出版的 and 作者是院士的 are conditions, though each of their words is known."""
    for sure, group in groupby(sentence.tokens, key=lambda t: parse.chance("other_condition", t.start, t.end) > 0.95):
        run = list(group)
        before, after = sentence.before(run[0]), sentence.after(run[-1])
        in_place = after.kind == "de" or (before.kind == "de" and after.kind in ("which", "many"))
        if (
            sure
            and in_place
            and len(run) > 1
            and run[-1].end - run[0].start > 3
            and not holds(run, *NAMING, "used", "stop")
        ):
            for token in run:
                token.kind = token.kind if token.kind in UNREAD else "word"
                token.arguments = ("condition",)


def _is_function_word(token: Token) -> bool:
    return part_of_speech(token.text).startswith(_FUNCTION_TAGS)


def _is_condition(sentence: Sentence, run: list[Token], parse: Parse) -> bool:
    text = "".join(token.text for token in run)
    before, after = sentence.before(run[0]), sentence.after(run[-1])
    if _extends_a_name(run, before, after) or any("condition" in token.arguments for token in run):
        return True
    if _is_listed_with_a_name(sentence, run) or _is_sought(sentence, run):
        return True
    if before.kind == "this" and before.end == run[0].start and _is_holding(sentence.before(before)):
        return not sentence.has("facet")  # 004325这份灾害调查 only describes it
    if _may_be_a_name(run, after, parse) and (_is_subject(run, after) or not _sets_the_scene(sentence, run)):
        return True
    if _sets_the_scene(sentence, run) and not (_MAY_EXCLUDE.search(text) and len(text) < 3):
        return False
    if holds(run, "measure") or _MAY_EXCLUDE.search(text) or _DATES.search(text):
        return True
    if before.kind == "de" and after.kind in ("which", "many") and len(text) > 1 and not sentence.has("facet"):
        return sentence.before(before).kind in ("thing", "value", "this") or not all(map(_is_function_word, run))
    is_verb = all(part_of_speech(token.text) in _VERB_TAGS or _is_function_word(token) for token in run)
    if {before.kind, after.kind} & set(COMPARING) or before.kind in ("not", "drop", "except", "lift", "most", "least"):
        return not (is_verb and after.kind in (*NAMING, "role"))
    chance = parse.chance("other_condition", run[0].start, run[-1].end)
    beside = max(parse.chance("other_condition", t.start, t.end) for t in (run[0], before, after) if t.start >= 0)
    if max(chance, beside) > _LIKELY or _is_counted(sentence, run) or _describes_an_agent(run, after):
        return True
    if all(map(_is_function_word, run)):
        follows_name = before.kind in NAMING and before.end == run[0].start
        return (follows_name and bool(_NARROWS.match(text))) or before.kind == "number"
    clause = sentence.clause(run[0])
    if after.kind == "de" and sentence.after(after).kind == "facet" and is_verb:
        return False  # 所载的矿物
    if is_verb:
        # An unknown verb of a person or unit may be a role that is not recorded: 张三校对的.
        if _is_agent(before) and not any(token.kind == "role" for token in clause):
            return after.kind in ("de", "which", "many")
        if before.text.endswith("谁") and before.end == run[0].start and not holds(clause, "role", "thing"):
            return True
        return chance > {"de": 0.1, "thing": 0.1, "stop": 0.5, "yesno": 0.1}.get(after.kind, 1.0)
    asked = before.kind in ("which", "many", "by", "each") and after.kind not in ("facet", "thing", *NAMING)
    asked = asked or (before.kind == "de" and after.kind in ("which", "many", "most", "least"))
    modifies = (
        after.kind in ("de", "thing") or after.text == "类" or (after.kind in NAMING and after.start == run[-1].end)
    )
    if (asked or modifies) and (len(text) > 1 or chance > 0.1):
        return chance > 0.01 or not asked or not sentence.has("facet")
    if chance > 0.9 and any(token.kind in (*NAMING, "thing", "this", "these", "narrow") for token in clause):
        return len(text) > 1
    if all(token.kind in (*UNREAD, *SILENT) for token in clause) and sentence.has(*ASKING):
        return False  # a remark of its own, beside a whole question
    return len(text) > 1 and not sentence.has("thing", "facet", "list", "counter", "lift", "replace", "narrow", "drop")


def _may_be_a_name(run: list[Token], after: Token, parse: Parse) -> bool:
    """The tagger saw one here, or it is no everyday word, or it is the subject of 写 or 负责."""
    tags = [part_of_speech(token.text) for token in run]
    tagged = any(start < run[-1].end and run[0].start < end and end - start > 1 for start, end, _ in parse.mentions)
    strange = (
        sum(
            len(token.text) == 1 and not tag.startswith(("v", *_FUNCTION_TAGS))
            for token, tag in zip(run, tags, strict=True)
        )
        > 1
    )
    subject = _is_subject(run, after) and any(tag.startswith("n") for tag in tags)
    return run[-1].end - run[0].start > 1 and (
        strange or subject or (tagged and any(tag in PROPER_NOUNS or tag == "n" for tag in tags))
    )


def _is_sought(sentence: Sentence, run: list[Token]) -> bool:
    """提到泥石流, 哪些围岩蚀变."""
    if all(map(_is_function_word, run)) or run[-1].end - run[0].start < 2:
        return False
    before = sentence.before(run[0])
    extends = before.kind == "facet" and before.end == run[0].start and before.type in _DESCRIBED
    return sentence.text.endswith(_INTRODUCING, 0, run[0].start) or (extends and sentence.after(run[-1]).kind == "stop")


def _is_counted(sentence: Sentence, run: list[Token]) -> bool:
    """多少个附件, 多少天."""
    before, after = sentence.before(run[0]), sentence.after(run[-1])
    follows = before.end == run[0].start and sentence.before(run[0], "counter").text in ("多少", "有多少", "几")
    return follows and "holdings" not in before.arguments and after.kind not in ("facet", "thing", "de", *NAMING)


def _describes_an_agent(run: list[Token], after: Token) -> bool:
    """女同志, 民营单位."""
    tag = part_of_speech(run[-1].text)
    return after.kind == "facet" and after.start == run[-1].end and after.type in USUAL_ROLES and tag[:1] in ("a", "b")


def _is_listed_with_a_name(sentence: Sentence, run: list[Token]) -> bool:
    """In 铜、锵、金, what is not known cannot just be left out."""
    names = sentence.all("name")
    follows = any(sentence.text[name.end : run[0].start] == "、" for name in names)
    leads = any(sentence.text[run[-1].end : name.start] == "、" for name in names)
    return (leads and (follows or sentence.before(run[0]).kind != "de")) or (follows and len(run[0].text) == 1)


def _is_subject(run: list[Token], after: Token) -> bool:
    return after.kind == "role" and after.start == run[-1].end and after.arguments != ("doer",)


def _extends_a_name(run: list[Token], before: Token, after: Token) -> bool:
    """北金山 and 金山沟 are not 金山."""
    joined = [before] * (before.end == run[0].start and before.text[-1:] not in "县市州区") + [after] * (
        after.start == run[-1].end and not _is_agent(after)
    )
    open_ended = any(meaning.type in _OPEN_TYPES for name in joined for meaning in name.meanings)
    return open_ended and len(run[0].text) == 1 and not part_of_speech(run[0].text).startswith(tuple("vdcuyeoprq"))


def _sets_the_scene(sentence: Sentence, run: list[Token]) -> bool:
    """导师让我查…, 对方声称003265…, 我爷爷刘永军…: before any name, and before the request or a name of its own."""
    if any(token.kind in NAMING for token in sentence.leftward(run[0])):
        return False
    for token in sentence.rightward(run[-1]):
        if token.kind in ("request", "id") or _is_agent(token) or _is_holding(token):
            return True
        noun = sentence.after(token)
        if token.kind in (*NAMING, *COMPARING) or (token.kind == "de" and not (_is_agent(noun) or noun.kind == "id")):
            break
    return False


def _is_holding(token: Token) -> bool:
    return token.kind == "value" and token.type == "holding"


def _is_agent(token: Token) -> bool:
    return any(meaning.type in ("person", "organisation") for meaning in token.meanings)
