"""Splitting of a freestyle post into actions, by paragraph or by attack, and a summary of each action."""

import re
from dataclasses import dataclass
from functools import lru_cache
from itertools import groupby, pairwise

from pbem.rules.actions import ActionMenu, ActionOption
from pbem.rules.prose import remove_speech
from pbem.rules.toolkit.reader.attacks import HOSTILE_INTENTS
from pbem.rules.toolkit.reader.background import has_action_verb
from pbem.rules.toolkit.reader.clauses import Clause, Mood, Subject
from pbem.rules.toolkit.reader.deed import Deed
from pbem.rules.toolkit.reader.deeds import find_deeds
from pbem.rules.toolkit.reader.lexicon import ATTACK, get_lexicon
from pbem.rules.toolkit.reader.mentions import Role, parse_number
from pbem.rules.toolkit.reader.narrative import Narrative, parse_narrative
from pbem.rules.toolkit.reader.objects import ObjectKind, find_object
from pbem.rules.toolkit.reader.phrases import UNKNOWN
from pbem.rules.toolkit.reader.tokens import SPEECH_MARK
from pbem.rules.toolkit.reader.tools import ToolResolver

_MAX_SPEECH_TAG_LENGTH = 3  # words
_MAX_REPETITION_COUNT = 6
_TREATMENT_INTENTS = frozenset({"heal", "inject", "wake"})
_ACTION_INTENTS = frozenset({*HOSTILE_INTENTS, "inject", "give", "operate", "shield"})


@dataclass(frozen=True, slots=True)
class Blow:
    manner: str  # shoot, cut, strike, unarmed, throw, cast or any
    tool_names: tuple[str, ...] = ()  # the carried tools that the text names for this attack
    prop_name: str = ""  # the object from the scene that the attack uses

    @property
    def has_prop(self) -> bool:
        return bool(self.prop_name)


@dataclass(frozen=True, slots=True)
class ActionSummary:
    blows: tuple[Blow, ...]
    intents: frozenset[str]  # the intents of all the writer's deeds in the action
    is_hostile: bool  # the action has an attack, or has no deed that is known to be peaceful
    handled_tool_names: tuple[str, ...]  # the tools that the text says the writer holds
    stowed_tool_names: tuple[str, ...]
    refuses_to_shoot: bool


@lru_cache(maxsize=32)
def _parse_text(text: str, writer: str, menu: ActionMenu) -> tuple[Narrative, list[Deed]]:
    narrative = parse_narrative(text, writer, menu, skips_background=False)
    return narrative, find_deeds(narrative)


@lru_cache(maxsize=16)
def split_actions(text: str, writer: str, menu: ActionMenu) -> tuple[str, ...]:
    """Return the text of each action, including any preceding movement and following description.

    Speech is left out, and a repeated blow ("twice") repeats its text.
    The result is empty if `text` has no action. `menu` must be hashable.
    """
    narrative, deeds = _parse_text(text, writer, menu)
    clauses = narrative.clauses
    action_indexes = _list_action_clauses(narrative, deeds)
    if not action_indexes:
        return ()
    starts = [
        next(
            (index for index in range(action_indexes[0]) if not _is_speech_tag(narrative, clauses[index])),
            action_indexes[0],
        )
    ]
    starts += [_find_action_start(clauses, earlier, later) for earlier, later in pairwise(action_indexes)]
    token_indexes = [clauses[index].start - len(clauses[index].openers) for index in starts]
    offsets = [narrative.tokens.offsets[index] for index in [*token_indexes, len(narrative.words)]]
    segments = (
        narrative.tokens.narration[start:end].replace(SPEECH_MARK, " ") for start, end in pairwise(offsets)
    )
    return tuple(
        " ".join(segment.split()).strip(",; ")
        for segment, clause_index in zip(segments, action_indexes, strict=True)
        for _ in range(_count_repetitions(narrative, clause_index))
    )


def _count_repetitions(narrative: Narrative, clause_index: int) -> int:
    """Return how often the blow of a clause is dealt: `I hit it twice`, `I hit it. Again. And again.`"""
    clause, *later_clauses = narrative.clauses[clause_index : clause_index + _MAX_REPETITION_COUNT]
    repetition_count = _parse_multiplier(narrative.words[clause.start : clause.end]) or 1
    for later_clause in later_clauses:
        words = narrative.words[later_clause.start : later_clause.end]
        if words == ["again"]:
            repetition_count += 1
        elif len(words) <= 2 and (multiplier := _parse_multiplier(words)):
            repetition_count = multiplier
        else:
            break
    return min(repetition_count, _MAX_REPETITION_COUNT)


def _parse_multiplier(words: list[str]) -> int | None:
    """Return the number that ends `words`, as in `twice`, `three times` or `x3`, or None."""
    if words[-1] == "times" and len(words) > 1:
        return parse_number(words[-2])
    if words[-1] == "twice":
        return None if words[-2:-1] in (["think"], ["thinking"]) else 2
    return parse_number(words[-1][1:]) if words[-1].startswith("x") else None


@lru_cache(maxsize=64)
def summarise_action(text: str, writer: str, menu: ActionMenu) -> ActionSummary:
    """Return a summary of the writer's deeds in `text`.

    Tools are taken from the first option of `menu`, which must be hashable.
    """
    narrative, all_deeds = _parse_text(text, writer, menu)
    deeds = [deed for deed in all_deeds if deed.mood < Mood.UNREAL]
    tool_resolver = ToolResolver(narrative, all_deeds)
    option = menu.options[0]
    blows = [_build_blow(tool_resolver, deed, option) for deed in deeds if _is_blow(narrative, deed)]
    intents = frozenset(deed.intent for deed in deeds)
    stow_clauses = [narrative.clauses[deed.clause_index] for deed in deeds if deed.intent == "stow"]
    own_clauses = [
        clause for clause in narrative.clauses if clause.subject not in (Subject.ALLY, Subject.OTHER)
    ]
    is_unexplained = bool(own_clauses or narrative.clauses) and (UNKNOWN in intents or not all_deeds)
    return ActionSummary(
        blows=tuple(blows),
        intents=intents,
        is_hostile=bool(blows) or is_unexplained,
        handled_tool_names=_list_tool_names(narrative, own_clauses),
        stowed_tool_names=_list_tool_names(narrative, stow_clauses),
        refuses_to_shoot=tool_resolver.is_shooting_refused,
    )


def find_intents(text: str, writer: str, menu: ActionMenu) -> set[str]:
    """Return the `intents` that `summarise_action` would, without resolving weapons."""
    _, deeds = _parse_text(text, writer, menu)
    return {deed.intent for deed in deeds if deed.mood < Mood.UNREAL}


def list_retreats_and_blows(text: str, writer: str, menu: ActionMenu) -> list[str]:
    """Return "flee" for each retreat in `text` and `ATTACK` for each blow, in order.

    Running at an enemy is a blow.
    """
    narrative, deeds = _parse_text(text, writer, menu)
    return [
        "flee" if deed.intent == "flee" and not _is_charge(narrative, deed) else ATTACK
        for deed in deeds
        if deed.mood < Mood.UNREAL
        and (deed.intent == "flee" or (deed.intent in HOSTILE_INTENTS and not deed.is_participle))
    ]


def _is_charge(narrative: Narrative, deed: Deed) -> bool:
    end = narrative.clauses[deed.clause_index].end
    return any(
        narrative.find_preposition(index) in ("at", "toward", "towards", "into")
        for index, _ in narrative.list_mentions(deed.verb_index, end, Role.ENEMY)
    )


def is_only_treatment(narrative: Narrative) -> bool:
    """Return whether the writer heals, injects or wakes someone, and nothing in the post suggests a blow."""
    word_count = len(narrative.words)
    if narrative.has_mention(0, word_count, Role.ENEMY) or not has_action_verb(
        narrative.words, narrative.mentions, _TREATMENT_INTENTS
    ):
        return False
    deeds = [deed for deed in find_deeds(narrative) if deed.mood < Mood.UNREAL]
    verb_indexes = {deed.verb_index for deed in deeds if deed.intent in _TREATMENT_INTENTS}
    has_blow = any(deed.verb_index not in verb_indexes and _is_blow(narrative, deed) for deed in deeds)
    return bool(verb_indexes) and not (has_blow or narrative.has_mention(0, word_count, Role.TOOL))


def extract_narration(text: str) -> str:
    """Return `text` on one line and without its speech, or "" if it is only speech and a short tag."""
    narration = remove_speech(text)
    word_count = len(re.findall(r"\w+", narration))
    is_speech_only = not word_count or (narration != text and word_count <= _MAX_SPEECH_TAG_LENGTH)
    return "" if is_speech_only else " ".join(narration.split())


def _is_blow(narrative: Narrative, deed: Deed) -> bool:
    """Return whether `deed` is an attack: it has a hostile intent, or applies force to a creature."""
    if deed.intent in (*HOSTILE_INTENTS, "discharge"):
        return True
    if deed.intent not in (UNKNOWN, "idle", "draw"):
        return False
    if "as" in narrative.clauses[deed.clause_index].openers:  # `as many as will fit under it`
        return False
    verb_object = find_object(narrative, deed)
    is_forceful = deed.intent == UNKNOWN or verb_object.preposition in ("into", "through", "across")
    return is_forceful and verb_object.is_creature


def _build_blow(tool_resolver: ToolResolver, deed: Deed, option: ActionOption) -> Blow:
    attack = Deed(
        ATTACK,
        deed.attack_manner,
        deed.strength,
        deed.clause_index,
        deed.verb_index,
        deed.mood,
    )
    tool_match = tool_resolver.resolve_weapon(attack, option)
    named_tools = tool_match.tools if tool_match.is_named and tool_match.is_certain else []
    carried_names = tuple(tool.name for tool in named_tools if tool in option.tools)
    prop_name = named_tools[0].name if named_tools and not carried_names else ""
    return Blow(tool_resolver.get_manner(attack), carried_names, prop_name)


def _list_tool_names(narrative: Narrative, clauses: list[Clause]) -> tuple[str, ...]:
    mentions = (
        mention
        for clause in clauses
        for _, mention in narrative.list_mentions(clause.start, clause.end, Role.TOOL)
    )
    return tuple(dict.fromkeys(name for mention in mentions for name in mention.names))


def _list_action_clauses(narrative: Narrative, deeds: list[Deed]) -> list[int]:
    """Return the index of the clause that contains each action's attack, in order."""
    clauses = narrative.clauses
    deeds_by_clause = {
        deed.clause_index: deed
        for deed in reversed(deeds)
        if deed.mood < Mood.UNREAL and (deed.intent in _ACTION_INTENTS or _is_blow(narrative, deed))
    }
    action_indexes: list[int] = []
    for _, paragraph in groupby(range(len(clauses)), lambda index: clauses[index].paragraph_number):
        previous_deed = None
        for index in paragraph:
            deed = deeds_by_clause.get(index)
            is_new_blow = deed and not (previous_deed and _continues_blow(narrative, previous_deed, deed))
            if is_new_blow or (previous_deed and not deed and _is_next_target(narrative, clauses[index])):
                action_indexes.append(index)
            previous_deed = deed or previous_deed
    return action_indexes


def _continues_blow(narrative: Narrative, previous_deed: Deed, deed: Deed) -> bool:
    """Return whether `deed` is a result or continuation of `previous_deed`: `I swing, splitting it`."""
    clause = narrative.clauses[deed.clause_index]
    if deed.is_participle or clause.subject is Subject.TOOL:
        return True
    is_same_sentence = narrative.clauses[previous_deed.clause_index].sentence_number == clause.sentence_number
    if not is_same_sentence or "then" in clause.openers or previous_deed.intent != ATTACK:
        return False
    has_object = (
        previous_deed.verb_index + 1 < narrative.clauses[previous_deed.clause_index].end
        and not clause.is_subject_implied
    )
    return (
        not has_object
        and find_object(narrative, previous_deed).kind is ObjectKind.ABSENT
        and deed.intent == ATTACK
    )


def _is_next_target(narrative: Narrative, clause: Clause) -> bool:
    """Return whether `clause` repeats the previous blow on a new target, as in `and another`."""
    words = narrative.words[clause.start : clause.start + 2]
    is_ranked = words[0] in ("a", "the") and (words[-1] in get_lexicon().ordinals or words[-1] == "next")
    return clause.subject is Subject.NONE and (words[0] == "another" or is_ranked or words == ["one", "more"])


def _find_action_start(clauses: list[Clause], earlier_index: int, later_index: int) -> int:
    """Return the index of the clause that starts the action whose attack is at `later_index`.

    It is the first clause after `earlier_index`, in that attack's paragraph, that starts the paragraph or a
    new movement by the writer. The default is `later_index`.
    """
    for index in range(earlier_index + 1, later_index):
        clause = clauses[index]
        is_same_paragraph = clause.paragraph_number == clauses[later_index].paragraph_number
        starts_paragraph = clause.paragraph_number != clauses[index - 1].paragraph_number
        is_new_movement = clause.subject is Subject.WRITER and (
            not clause.is_subject_implied or "then" in clause.openers
        )
        if is_same_paragraph and (starts_paragraph or is_new_movement):
            return index
    return later_index


def _is_speech_tag(narrative: Narrative, clause: Clause) -> bool:
    follows_speech = narrative.words[clause.start - 1] == SPEECH_MARK
    return follows_speech and clause.end - clause.start <= _MAX_SPEECH_TAG_LENGTH
