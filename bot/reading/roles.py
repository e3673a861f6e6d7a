"""Gives each person and unit, named or asked for, the role that the verbs give it."""

from actions import refusals
from bot.reading.tokens import Sentence, Token, use
from bot.reading.values import USUAL_ROLES, is_asked
from geology.ontology import DOER_ROLES, HOLDING_RELATIONS

SUBMITTING_ROLES = ("submitting_unit", "submitter")
_ACTING = ("是", "是不是", "不是", "并非", "当", "担任", "任", "作为", "出任", "做", "为", "以")
_UNIT_ROLES = {
    "author": DOER_ROLES,
    "leader": DOER_ROLES,
    "doer": DOER_ROLES,
    "submitter": SUBMITTING_ROLES,
    "approver": ("approver",),
}


def read_roles(sentence: Sentence) -> None:
    """A verb belongs to the agent before it, until 的 closes that agent's phrase; else to the next agent."""
    _read_nouns_as_roles(sentence)
    agents: list[Token] = []
    waiting: list[Token] = []
    spoken = False
    for token in list(sentence.tokens):
        if _is_agent(token):
            listed = (
                agents and not spoken and agents[-1].type == token.type and _only_joined(sentence, agents[-1], token)
            )
            agents, spoken = [*agents, token] if listed else [token], False
            if listed and not token.roles:
                token.roles = list(agents[0].roles)
            elif listed and not agents[0].roles:
                for agent in agents[:-1]:
                    agent.roles = list(token.roles)
            for verb in waiting:
                # 汇交过锰矿资料的单位; but in 1985年形成的张三的报告 the verb is not his.
                introduced = sentence.text.endswith(("叫", "名字是"), 0, token.start)
                if token.kind == "facet" or sentence.after(verb) is token or introduced:
                    _give(sentence, verb, token)
            waiting = []
        elif token.kind == "role" and not _belongs_to_neighbour(sentence, token):
            for agent in agents:
                _give(sentence, token, agent)
            spoken = spoken or bool(agents)
            waiting += [token] * (not agents)
        elif token.kind == "de" and spoken:
            agents = []
    named = [token for token in sentence.all("value") if _is_agent(token)]
    for verb in waiting:
        _check_stray(sentence, verb)
    if len(named) == 1:
        _read_roles_of_others(sentence, named[0])
    for token in filter(_is_agent, sentence.tokens):
        if sentence.has("together") and token.type == "person" and not token.roles:
            token.roles = [("author",)]


def _read_roles_of_others(sentence: Sentence, agent: Token) -> None:
    """六队完成却由其他单位汇交的: the role that goes to others is one that the agent does not have."""
    for other in sentence.all("other"):
        label, noun, is_somebody = sentence.before(other), sentence.after(other), other.text[-1] in "人家"
        if other.text == "还" or other.start < agent.start or not (agent.roles or agent.did):
            continue
        if (
            noun.kind == "facet"
            and noun.type == agent.type
            and noun.roles
            and sentence.text.endswith(("由", "是", "让"), 0, other.start)
        ):
            agent.negated_roles += noun.roles
            use(other, noun)
        elif label.kind == "facet" and label.type == agent.type and label.arguments[1] != "*" and is_somebody:
            agent.negated_roles.append(tuple(label.arguments[1].split("+")))  # 负责人另有其人
            use(other, label)
        elif noun.kind == "role" and is_somebody and len(agent.roles) + agent.did > 1:
            agent.negated_roles += agent.roles[-1:]
            del agent.roles[-1:]
            use(other)


def _is_agent(token: Token) -> bool:
    return token.kind in ("value", "facet") and token.type in USUAL_ROLES


def _only_joined(sentence: Sentence, first: Token, second: Token) -> bool:
    joining = ("and", "or", "filler", "used", "compare", "which", "counter", "together", "de")
    kinds = {token.kind for token in sentence.between(first, second)}
    return kinds.issubset(joining) and (first.kind == second.kind == "value" or "de" not in kinds)


def _read_nouns_as_roles(sentence: Sentence) -> None:
    """In 张三是002508的作者吗 and 谁当过哪些项目的负责人, the noun is the role of an earlier agent."""
    for facet in sentence.all("facet"):
        if facet.type not in USUAL_ROLES or facet.arguments[1] == "*" or is_asked(sentence, facet):
            continue
        agents = [t for t in sentence.leftward(facet) if _is_agent(t) and t.type == facet.type]
        if not agents or sentence.after(facet).kind in ("which", "many") or "wh" in sentence.after(facet).arguments:
            continue
        acts = [token for token in sentence.between(agents[0], facet) if token.text in _ACTING]
        later_verbs = [t for t in sentence.between(acts[-1], facet) if t.kind == "role"] if acts else []
        if sentence.before(facet).kind == "role" and sentence.before(facet).arguments[0] in facet.arguments[1]:
            use(facet)  # 列名编著者
        elif acts and not later_verbs:
            roles = facet.arguments[1].split("+")
            use(facet)
            if acts[-1].kind not in ("yesno", "not"):
                use(acts[-1])
            verb = facet if sentence.before(facet).kind != "de" or acts[-1].kind != "used" else acts[-1]
            verb.kind, verb.arguments = "role", (roles[0],)


def _belongs_to_neighbour(sentence: Sentence, verb: Token) -> bool:
    """中央财政出资 and 1985年形成 say nothing of any agent."""
    before = sentence.before(verb)
    if before.kind != "value":
        return False
    return before.type == "funding" or (before.type == "year" and verb.text == "形成")


def _give(sentence: Sentence, verb: Token, agent: Token) -> None:
    (role,) = verb.arguments
    if agent.kind == "facet" and role == "funder":
        agent.arguments = ("funding", "funding", *agent.arguments[2:])
        return
    if agent.kind == "facet" and "wh" in agent.arguments and agent.text.endswith("谁") and _is_for_units(verb):
        agent.arguments = ("organisation", *agent.arguments[1:])
    if agent.type not in USUAL_ROLES:
        return
    if agent.type == "organisation":
        roles = _UNIT_ROLES.get(role, (role,) if role in HOLDING_RELATIONS else None)
    else:
        roles = USUAL_ROLES["person"] if role == "doer" else (role,) if role in HOLDING_RELATIONS else None
    if not roles or agent.type not in HOLDING_RELATIONS[roles[0]].targets:
        if sentence.after(verb).kind == "value" and role == "funder":
            return
        raise refusals.not_recorded(f"{'单位' if agent.type == 'organisation' else '个人'}{verb.text}")
    negation = sentence.before(verb)
    if negation.kind == "not" and sentence.after(verb, "thing").kind != "value" and agent.kind == "value":
        # 张三编写但没负责的
        if agent.roles or agent.did:
            agent.negated_roles.append(roles)
        else:
            agent.roles, agent.negated_by, negation.arguments = [roles], negation, ("not",)
        use(negation)
    elif role == "doer":
        agent.did = True
    elif sentence.before(verb).kind == "or" and agent.roles:
        agent.roles[-1] = tuple(dict.fromkeys(agent.roles[-1] + roles))
        use(sentence.before(verb))
    elif roles not in agent.roles:
        agent.roles.append(roles)


def _is_for_units(verb: Token) -> bool:
    """谁批准的 and 谁做的 ask for a unit."""
    return verb.arguments[0] == "approver" or verb.text in ("做", "干", "完成", "承担", "施工", "搞")


def _check_stray(sentence: Sentence, verb: Token) -> None:
    """A verb with no agent is harmless (形成的, 写的), unless it stands for a date or fact that is not recorded."""
    before = sentence.before(verb)
    if verb.arguments[0] in ("doer", "author", "leader", "funder") or verb.text == "提交":
        return
    if before.kind in ("value", "facet") and before.type == "year":
        raise refusals.clarify(
            f"目录只著录形成年份，没有{verb.text}的时间。是否按形成年份查？", [sentence.reworded(verb, "形成")]
        )
    if verb.arguments[0] != "submitter":
        raise refusals.not_recorded(verb.text)
