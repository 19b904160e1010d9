"""Finding the grammatical object of a deed."""

from dataclasses import dataclass
from enum import IntEnum, auto
from functools import cache
from itertools import takewhile

from pbem.rules.toolkit.reader.deed import Deed
from pbem.rules.toolkit.reader.lexicon import get_lexicon
from pbem.rules.toolkit.reader.mentions import Role
from pbem.rules.toolkit.reader.narrative import Narrative

_MAX_OBJECT_LENGTH = 30  # words
_MODIFIERS = frozenset({"the", "a", "an", "my", "his", "'s", ",", "and"})  # frequent, and never an object


class ObjectKind(IntEnum):
    """The kind of a verb's object. An earlier member takes precedence over a later member."""

    NAMED = auto()
    DESCRIBED = auto()  # a creature that is described but not named
    PRONOUN = auto()  # a pronoun, or a generic noun phrase such as "the thing" or "its head"
    ALLY = auto()
    SCENERY = auto()
    UNKNOWN = auto()
    ABSENT = auto()


@dataclass(slots=True)
class VerbObject:
    kind: ObjectKind
    index: int  # the token index of the head word
    end: int  # the end index of the words that may describe the object
    preposition: str = ""  # empty for a direct object

    @property
    def is_creature(self) -> bool:
        return self.kind in (ObjectKind.NAMED, ObjectKind.DESCRIBED, ObjectKind.PRONOUN)


def find_object(narrative: Narrative, deed: Deed, end: int = 0) -> VerbObject:
    """Return the most likely object of `deed`, searching up to the token `end` or the end of its clause."""
    lexicon = get_lexicon()
    classes = lexicon.classes
    words = narrative.words
    clause_end = end or narrative.clauses[deed.clause_index].end
    end = min(end or narrative.get_extended_end(deed.clause_index), deed.verb_index + _MAX_OBJECT_LENGTH)
    best = VerbObject(ObjectKind.ABSENT, deed.verb_index, end)
    is_enclosing = deed.intent == "grapple" or words[deed.verb_index] in ("wrap", "wraps", "wrapped")
    bypass_words = classes["bypass"] - {"around"} if is_enclosing else classes["bypass"]
    preposition = ""
    for index in range(deed.verb_index + 1, end):
        word = words[index]
        if word in classes["preposition"] or word == "not":
            preposition = preposition if word == "of" else word
            continue
        if index >= clause_end and not word[0].isalnum() and word != "'s":
            preposition = ""
        if preposition in bypass_words:
            is_owned = words[index + 1 : index + 2] == ["of"] or (word == "ear" and words[index - 1] != "my")
            if not (is_owned and word in classes["body"]):
                continue
            preposition = "at"  # `behind the ear of the boar`, `behind his ear`
        if word in _MODIFIERS and index not in narrative.mentions:
            continue
        kind = _classify_noun(narrative, index, preposition)
        if index >= clause_end and kind not in (ObjectKind.NAMED, ObjectKind.DESCRIBED):
            continue
        if kind < best.kind:
            if (
                kind is ObjectKind.NAMED
                and best.kind is ObjectKind.DESCRIBED
                and preposition != best.preposition
            ):
                continue  # `the man with the dog`
            best = VerbObject(kind, index, end, preposition)
    return best


def _classify_noun(narrative: Narrative, index: int, preposition: str) -> ObjectKind:
    """Return the `ObjectKind` of the word at `index`, which follows `preposition`."""
    lexicon = get_lexicon()
    classes = lexicon.classes
    word = narrative.words[index]
    if mention := narrative.mentions.get(index):
        if mention.role is Role.ENEMY:
            return ObjectKind.NAMED
        return (
            ObjectKind.ALLY
            if mention.role is Role.ALLY and preposition in ("", "at", "on")
            else ObjectKind.ABSENT
        )
    is_target_position = not preposition or preposition in classes["target_preposition"]
    if word == "foot" and preposition in ("in", "into", "through"):  # not the writer's, as in a kick
        return ObjectKind.PRONOUN
    if word in lexicon.weapons or word in classes["ammo"] or not is_target_position:
        return ObjectKind.ABSENT
    next_word = narrative.words[index + 1] if index + 1 < len(narrative.words) else "."
    is_head = (
        next_word in lexicon.function_words or next_word in classes["filler"] or next_word.endswith("ly")
    )
    if kind := _classify_creature(narrative, index, is_head, is_direct=not preposition):
        return kind
    if word in classes["scenery"] and is_head and word not in classes["abstraction"]:
        return ObjectKind.SCENERY
    if word in _get_non_target_words() or word.endswith(("ly", "ing")) or not word[0].isalpha():
        return ObjectKind.ABSENT
    is_noun = (is_head or next_word.isdecimal()) and narrative.words[index - 1] != "my"
    follows_tool = preposition == "to" and narrative.has_role(index - 3, Role.TOOL)  # `take the bat to the…`
    is_direction = preposition in ("to", "over", "off", "under") and not follows_tool
    return ObjectKind.UNKNOWN if is_noun and not is_direction else ObjectKind.ABSENT


def _classify_creature(narrative: Narrative, index: int, is_head: bool, is_direct: bool) -> ObjectKind | None:
    """Return the `ObjectKind` of the word at `index`, or None if it does not refer to a creature."""
    lexicon = get_lexicon()
    classes = lexicon.classes
    word = narrative.words[index]
    previous_word = narrative.words[index - 1]
    if word in ("one", "ones", "another"):
        is_bare = (
            word == "another" or previous_word in lexicon.verbs or previous_word in classes["preposition"]
        )
        if previous_word == "the" and "".join(narrative.words[index + 1 : index + 2]).endswith("ing"):
            return ObjectKind.DESCRIBED  # `the ones wading ashore`
        return (
            (ObjectKind.PRONOUN if is_bare else ObjectKind.DESCRIBED)
            if is_head and narrative.words[index + 1 : index + 2] != ["of"]
            else ObjectKind.ABSENT
        )
    if narrative.words[index + 1 : index + 2] == ["of"] and word in classes["person"]:
        return ObjectKind.PRONOUN  # `the mass of birds`
    if word in classes["person"] or (
        word in classes["foe"]
        and (
            is_participle_modified(narrative, index)
            or list_qualifier(narrative, VerbObject(ObjectKind.PRONOUN, index, index))
        )
    ):
        return ObjectKind.DESCRIBED
    if word in ("it", "him", "them", "its") or (is_head and (word == "her" or word in classes["foe"])):
        return ObjectKind.PRONOUN
    is_rank = word in lexicon.ordinals or word in classes["rank"]
    is_duration = narrative.words[index - 2 : index] in (["for", "a"], ["in", "a"])  # `for a second`
    if is_rank and is_head and previous_word in ("the", "a") and not is_duration:
        return ObjectKind.DESCRIBED
    if narrative.words[index + 1 : index + 2] == ["'s"] and word not in lexicon.function_words:
        return ObjectKind.DESCRIBED
    if word not in classes["body"] and (is_direct or word not in classes["attire"]):
        return None
    is_own = "my" in narrative.words[index - 2 : index] or (
        previous_word in ("his", "her") and is_direct and not narrative.is_first_person
    )
    is_ally_part = previous_word == "'s" and not narrative.has_role(index - 2, Role.ENEMY)
    return ObjectKind.ABSENT if is_own or is_ally_part else ObjectKind.PRONOUN


@cache
def _get_non_target_words() -> frozenset[str]:
    """Return the words that can follow an attack's verb without being its target: `swing with full force`."""
    lexicon = get_lexicon()
    class_names = (
        "abstraction",
        "filler",
        "adjective",
        "limb",
        "blow",
        "melee",
        "gun_part",
        "nearest",
        "farthest",
        "body",
    )
    return lexicon.function_words.union(*(lexicon.classes[name] for name in class_names))


def is_participle_modified(narrative: Narrative, index: int) -> bool:
    """Return whether the word at `index` ends a phrase such as `the flying thing`."""
    article, modifier = ["", "", *narrative.words[max(index - 2, 0) : index]][-2:]
    is_participle = modifier.endswith("ing") and modifier not in get_lexicon().classes["adjective"]
    return article == "the" and is_participle and narrative.words[index] == "thing"


def list_modifiers(narrative: Narrative, deed: Deed, verb_object: VerbObject) -> list[str]:
    """Return the words before the head of `verb_object` in its noun phrase."""
    words = narrative.words
    prepositions = get_lexicon().classes["preposition"]
    start = verb_object.index
    while start - 1 > deed.verb_index and words[start - 1] not in prepositions and words[start - 1] != "the":
        start -= 1
    return [
        words[index] for index in range(start, verb_object.index) if not narrative.has_role(index, Role.TOOL)
    ]


def list_qualifier(narrative: Narrative, verb_object: VerbObject) -> list[str]:
    """Return the phrase after `verb_object` that identifies the target: `in the red coat`.

    A phrase that gives the manner or location of a hit, such as `in the head`, is not a qualifier.
    """
    classes = get_lexicon().classes
    start = verb_object.index + 1
    if narrative.words[start : start + 2] == [",", "the"]:  # an apposition
        start += 1
        return list(takewhile(str.isalnum, narrative.words[start : start + 6]))
    phrase = list(
        takewhile(lambda word: word not in (".", ",", "and", "my"), narrative.words[start : start + 8])
    )
    if not phrase:
        return []
    if phrase[0] in ("that", "who", "nearest", "closest") or phrase[0].endswith("ing"):
        return phrase
    if phrase[0] not in classes["qualifier_preposition"]:
        return []
    for index, word in enumerate(phrase[1:], start + 1):
        if (
            word not in classes["determiner"]
            and word not in classes["adjective"]
            and word not in classes["preposition"]
        ):
            is_manner = (
                narrative.has_role(index, Role.TOOL) or word in classes["ammo"] or word in classes["gun"]
            )
            is_place = (
                word in _get_non_target_words()
                and word not in classes["melee"]
                and word not in classes["distinguishing"]
            )
            return [] if is_manner or is_place else phrase
    return []
