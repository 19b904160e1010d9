"""Matching of the words after a verb against the phrases of `verbs.toml`."""

from functools import cache

from pbem.rules.toolkit.reader.lexicon import (
    ATTACK,
    MAX_GAP_LENGTH,
    Phrase,
    PhraseElement,
    Strength,
    get_lexicon,
    merge_classes,
)
from pbem.rules.toolkit.reader.mentions import Mention, Role

UNKNOWN = "unknown"  # the intent of a verb that is not in the lexicon

_UNKNOWN_PHRASE = Phrase(UNKNOWN, "", Strength.WEAK, ())
_WEAPON_PHRASE = Phrase(ATTACK, "any", Strength.TARGETED, ())  # a weapon's name as a verb: `shovel the cop`
_NAME_ROLES = frozenset({"ally", "enemy", "self"})  # roles that only a `Mention` can have
MAX_PHRASE_LENGTH = 16  # words


def match_phrases(words: list[str], mentions: dict[int, Mention], verb_index: int, end: int) -> list[Phrase]:
    """Return the longest phrases that start at `verb_index`. An idiom excludes all other matches."""
    lexicon = get_lexicon()
    word = words[verb_index]
    verb = lexicon.verbs.get(word)
    is_weapon = word in lexicon.weapons and verb_index in mentions and mentions[verb_index].role is Role.TOOL
    default_phrases = [_WEAPON_PHRASE if is_weapon else _UNKNOWN_PHRASE]
    if verb is None:
        return [] if word in lexicon.vocabulary and not is_weapon else default_phrases
    clause_words = set(words[verb_index + 1 : min(end, verb_index + MAX_PHRASE_LENGTH)])
    has_mention = not mentions.keys().isdisjoint(range(verb_index + 1, end))
    matches: list[Phrase] = []
    for phrase, first_words, last_words in _list_candidates(verb.lemma, has_mention):
        if first_words and (clause_words.isdisjoint(first_words) or clause_words.isdisjoint(last_words)):
            continue
        elements = phrase.elements
        if matches and len(elements) < len(matches[0].elements):
            break
        if not elements or _match_elements(words, mentions, elements, verb_index + 1, end):
            if phrase.intent == "idle" and elements:
                return [phrase]
            matches.append(phrase)
    return matches or default_phrases


@cache
def _list_candidates(lemma: str, has_mention: bool) -> list[tuple[Phrase, frozenset[str], frozenset[str]]]:
    """Return each phrase of `lemma`, with the words of its first and last element that only a word can match.

    The two sets are empty if there is no such element. `has_mention` is whether the clause has a name.
    """
    candidates = []
    for phrase in get_lexicon().phrases.get(lemma, ()):
        word_sets = [
            element.words
            for element in phrase.elements
            if not element.roles or (not has_mention and element.roles <= _NAME_ROLES)
        ]
        if all(word_sets):
            word_sets = word_sets or [frozenset()]
            candidates.append((phrase, word_sets[0], word_sets[-1]))
    return candidates


def _match_elements(
    words: list[str], mentions: dict[int, Mention], elements: tuple[PhraseElement, ...], start: int, end: int
) -> bool:
    element = elements[0]
    for index in range(start, min(end, start + MAX_GAP_LENGTH + 1)):
        word = words[index]
        is_match = word in element.words or (
            element.roles and _has_any_role(words, mentions, index, element.roles)
        )
        if is_match and (
            len(elements) == 1
            or _match_elements(words, mentions, elements[1:], _skip_name(words, mentions, index, end), end)
        ):
            return True
        if word == "with" or not (element.follows_gap or _is_skipped(words, index)):
            return False
    return "end" in element.roles and start >= end


def _is_skipped(words: list[str], index: int) -> bool:
    """Return whether the word at `index` is a determiner, an adjective or a participle after "the"."""
    word = words[index]
    return word in merge_classes("determiner", "adjective", "nearest") or (
        words[index - 1] == "the" and word.endswith(("ing", "ed"))
    )


def _skip_name(words: list[str], mentions: dict[int, Mention], index: int, end: int) -> int:
    """Return the index after the word at `index`, or after the whole name that it starts."""
    mention = mentions.get(index)
    index += 1
    while mention and index < end and (mentions.get(index) == mention or words[index].isdecimal()):
        index += 1
    return index


def _has_any_role(words: list[str], mentions: dict[int, Mention], index: int, roles: frozenset[str]) -> bool:
    lexicon = get_lexicon()
    classes = lexicon.classes
    word = words[index]
    mention = mentions.get(index)
    if mention:
        return mention.role in roles or (mention.role is Role.ENEMY and "target" in roles)
    if "target" in roles and (
        word in classes["object_pronoun"]
        or word in classes["person"]
        or word in classes["foe"]
        or word in ("another", "nearest", "closest", "next")
        or word in lexicon.ordinals
    ):
        return True
    if (
        "end" in roles
        and (word in classes["filler"] or word.endswith("ly"))
        and word not in ("away", "back", "out")
    ):
        return True
    if "gerund" in roles:
        return word.endswith("ing") and not classes["determiner"].isdisjoint(words[index + 1 : index + 2])
    is_unknown = word not in lexicon.vocabulary or word in classes["attire"]
    if "target" in roles and is_unknown and words[index - 1] in ("the", "that"):
        return word.isalpha()
    return "tool" in roles and (word in lexicon.weapons or word == "weapon")
