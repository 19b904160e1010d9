"""Selection among a post's proposals, discarding those that are retracted or only preparatory."""

from dataclasses import replace

from pbem.rules.toolkit.reader.clauses import Mood
from pbem.rules.toolkit.reader.evidence import MIN_DECISIVE_SCORE, MIN_QUESTION_SCORE, Evidence
from pbem.rules.toolkit.reader.lexicon import ATTACK, Strength, get_lexicon
from pbem.rules.toolkit.reader.other_actions import NAMED
from pbem.rules.toolkit.reader.proposal import Proposal

_DOUBTFUL_VERB_SCORE = 1.0

# These intents are only preparatory if another action follows them.
_PREPARATORY_INTENTS = frozenset({"flee", "search"})
_ATTACK_PREPARATORY_INTENTS = _PREPARATORY_INTENTS | {"reload", "intimidate", "deploy", "grapple", "drive"}


def list_attacks(proposals: list[Proposal]) -> list[Proposal]:
    return [proposal for proposal in proposals if proposal.intent == ATTACK]


def rank_doubtful_proposals(
    proposals: list[Proposal], suggestions: list[Proposal], evidence: Evidence
) -> list[Proposal]:
    """Return the `proposals` and `suggestions` that qualify for a question, the likeliest first."""
    scores = {suggestion.intent: suggestion.score for suggestion in suggestions}
    passive_start = evidence.passive_start
    ranked_proposals = [
        replace(proposal, score=scores.get(proposal.intent, 0) + _DOUBTFUL_VERB_SCORE)
        for proposal in proposals
        if proposal.intent in scores
        or passive_start is None
        or not proposal.deed
        or proposal.deed.strength is Strength.CLEAR
        or proposal.deed.verb_index >= passive_start
    ]
    intents = {proposal.intent for proposal in ranked_proposals}
    ranked_proposals += [
        suggestion
        for suggestion in suggestions
        if suggestion.score >= MIN_QUESTION_SCORE and suggestion.intent not in intents
    ]
    return sorted(ranked_proposals, key=lambda proposal: -proposal.score)


def is_decisive(proposals: list[Proposal]) -> bool:
    """Return whether the first of the ranked `proposals` scores high enough to need no question."""
    best = proposals[0]
    rival_score = next((rival.score for rival in proposals if rival.option is not best.option), 0)
    is_actual = best.deed is not None and best.deed.mood is Mood.ACTUAL
    if best.intent == ATTACK and not (best.is_tool_named and best.score > MIN_DECISIVE_SCORE):
        return False
    return (
        is_actual
        and not best.is_preparatory
        and not best.option.needs_confirmation
        and best.score >= max(MIN_DECISIVE_SCORE, 2 * rival_score)
    )


def select_main_proposals(proposals: list[Proposal], is_freestyle: bool) -> list[Proposal]:
    """Return the `proposals` that are candidates for the round's action, omitting preparatory ones."""
    named_proposals = [proposal for proposal in proposals if proposal.intent == NAMED]
    if named_proposals and not list_attacks(proposals):
        return named_proposals
    proposals = [proposal for proposal in proposals if proposal.intent != NAMED or proposal.option.cues]
    incidental_intents = get_lexicon().incidental_intents
    proposals = [proposal for proposal in proposals if proposal.intent not in incidental_intents] or proposals
    intents = {proposal.intent for proposal in proposals}
    if "area" in intents:
        return [proposal for proposal in proposals if proposal.intent != ATTACK]
    if "move" in intents:
        return [proposal for proposal in proposals if proposal.intent not in ("flee", "approach")]
    last_intent = proposals[-1].intent if proposals else ""
    preparatory_intents = (_ATTACK_PREPARATORY_INTENTS if last_intent == ATTACK else _PREPARATORY_INTENTS) - {
        last_intent
    }
    return _merge_attacks(
        [proposal for proposal in proposals if proposal.intent not in preparatory_intents], is_freestyle
    )


def _merge_attacks(proposals: list[Proposal], is_freestyle: bool) -> list[Proposal]:
    """Combine the clauses that describe one attack, such as its aim and its blow."""
    attacks = list_attacks(proposals)
    aimed_attacks = [attack for attack in attacks if attack.is_target_certain]
    target_count = len({target for attack in aimed_attacks for target in attack.targets[:1]})
    if len(attacks) < 2 or (target_count > 1 and not is_freestyle):
        return proposals
    merged = (aimed_attacks or attacks[::-1])[0]
    specific_attacks = [
        attack for attack in attacks if attack.is_tool_certain and attack.deed and attack.deed.manner != "any"
    ]
    if armed_attacks := [attack for attack in attacks if attack.is_tool_named] or specific_attacks:
        tools = [tool for attack in armed_attacks for tool in attack.tools]
        merged.tools = list(dict.fromkeys([tool for tool in tools if not tool.is_reserve] or tools))
        merged.is_tool_certain = all(attack.is_tool_certain for attack in armed_attacks)
    return [proposal for proposal in proposals if proposal.intent != ATTACK or proposal is merged]
