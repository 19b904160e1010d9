"""The reader's word lists, loaded from the TOML files of this package and inflected."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from enum import IntEnum, StrEnum
from functools import cache
from itertools import product
from typing import Any, NamedTuple

from pydantic import BaseModel, RootModel

from pbem.rules.actions import ToolKind
from pbem.rules.data import read_data

ATTACK = "attack"
MAX_GAP_LENGTH = 5  # the number of words that `~` skips

_DOUBLED_ENDING_PATTERN = re.compile(r"(?:^|[^aeiou])[aeiou][bdglmnprt]$")
_PLURAL_ENDINGS = {"ies": "y", "ves": "f", "ches": "ch", "shes": "sh", "sses": "ss", "xes": "x"}
_MISSPELT_VERBS = (
    "shoot",
    "shoots",
    "attack",
    "attacks",
    "swing",
    "swings",
    "reload",
    "punch",
    "throw",
    "smash",
    "smashes",
    "slash",
    "slashes",
    "stabs",
    "strike",
    "strikes",
    "punches",
    "reloads",
    "throws",
    "search",
    "bandage",
)


class Strength(IntEnum):
    """The confidence that a phrase denotes an action."""

    WEAK = 1
    TARGETED = 2
    CLEAR = 3


class VerbForm(StrEnum):
    BASE = "base"
    THIRD_PERSON = "third person"
    PAST = "past"
    GERUND = "gerund"


class Verb(NamedTuple):
    lemma: str
    form: VerbForm


class PhraseElement(NamedTuple):
    words: frozenset[str]
    roles: frozenset[str]  # the `@` classes that depend on the post, such as `enemy`
    follows_gap: bool


class Phrase(NamedTuple):
    """A verb phrase of `verbs.toml`, without its verb."""

    intent: str
    manner: str
    strength: Strength
    elements: tuple[PhraseElement, ...]


class WeaponNoun(NamedTuple):
    kind: ToolKind
    synonyms: frozenset[str]  # empty for a word such as "gun", which fits any weapon of its kind


class Compound(NamedTuple):
    """A sequence of `words` that the tokeniser replaces with one `token`."""

    words: list[str]
    token: str


class _GrammarFile(BaseModel):
    compounds: str
    paraphrases: dict[str, str]
    function_classes: str
    spellings: dict[str, str]
    numbers: dict[str, int]
    ordinals: dict[str, int]
    classes: dict[str, str]
    irregular_verbs: dict[str, str]


class _NounFile(BaseModel):
    synonyms: list[str]
    hypernyms: dict[str, str]
    classes: dict[str, str]
    weapons: dict[ToolKind, list[str]]
    generic_weapons: dict[ToolKind, str]


class _VerbGroup(BaseModel):
    clear: str = ""
    targeted: str = ""
    weak: str = ""
    skills: str = ""
    nouns: str = ""
    topics: str = ""
    is_incidental: bool = False
    has_any_subject: bool = False


@dataclass(frozen=True)
class Lexicon:
    classes: dict[str, frozenset[str]]
    spellings: dict[str, str]
    compounds: dict[str, dict[str, list[Compound]]]  # by first word, then by second; the longest first
    numbers: dict[str, int]
    ordinals: dict[str, int]
    verbs: dict[str, Verb]  # by inflected form
    phrases: dict[str, list[Phrase]]  # by lemma, the most specific first
    governors: dict[str, frozenset[str]]  # lemmas, by their effect on the verb that they govern
    discharge_verbs: frozenset[str]
    weapons: dict[str, WeaponNoun]
    weapon_nouns: frozenset[str]  # the keys of `weapons`
    synonyms: dict[str, frozenset[str]]
    intents: frozenset[str]
    intents_by_skill: dict[str, list[str]]
    cue_nouns: dict[str, frozenset[str]]  # by intent
    topics: dict[str, frozenset[str]]  # by intent
    keywords: dict[str, frozenset[str]]  # by intent, the words that have no other meaning in the lexicon
    incidental_intents: frozenset[str]
    impersonal_verbs: frozenset[str]  # the verb forms that produce a deed regardless of their subject
    impersonal_intents: frozenset[str]
    function_words: frozenset[str]
    vocabulary: frozenset[str]


@cache
def get_lexicon() -> Lexicon:
    grammar = read_data(_GrammarFile, __name__, "grammar.toml")
    nouns = read_data(_NounFile, __name__, "nouns.toml")
    groups = dict(_flatten_groups(read_data(RootModel[dict[str, Any]], __name__, "verbs.toml").root))
    governors = {
        name: groups.pop(("governor", name)) for intent, name in list(groups) if intent == "governor"
    }
    discharge_verbs = frozenset(_list_head_verbs(groups.pop(("discharge", ""))))
    weapons = _index_weapons(nouns)
    synonyms = _index_synonyms(nouns)
    classes = _build_classes(grammar, nouns, weapons, synonyms)
    phrases = _index_phrases(groups, classes)
    governor_lemmas = {name: frozenset(_list_head_verbs(group)) for name, group in governors.items()}
    verbs = _inflect_verbs(discharge_verbs.union(phrases, *governor_lemmas.values()), grammar.irregular_verbs)
    vocabulary = frozenset(verbs).union(synonyms, *classes.values(), grammar.numbers, grammar.ordinals)
    impersonal_groups = {intent: group for (intent, _), group in groups.items() if group.has_any_subject}
    impersonal_lemmas = {lemma for group in impersonal_groups.values() for lemma in _list_head_verbs(group)}
    misspellings = {
        typo: verb for verb in _MISSPELT_VERBS for typo in list_typos(verb) if typo not in vocabulary
    }
    return Lexicon(
        classes=classes,
        spellings=misspellings | _list_clipped_gerunds(verbs, vocabulary) | grammar.spellings,
        compounds=_index_compounds(grammar, verbs),
        numbers=grammar.numbers,
        ordinals=grammar.ordinals,
        verbs=verbs,
        phrases=phrases,
        governors=governor_lemmas,
        discharge_verbs=discharge_verbs,
        weapons=weapons,
        weapon_nouns=frozenset(weapons),
        synonyms=synonyms,
        intents=frozenset(intent for intent, _ in groups),
        intents_by_skill=_index_skills(groups),
        cue_nouns={
            intent: _inflect_nouns(group.nouns) for (intent, _), group in groups.items() if group.nouns
        },
        topics={
            intent: _inflect_topics(group.topics, verbs)
            for (intent, _), group in groups.items()
            if group.topics
        },
        keywords=_index_keywords(groups, phrases, verbs),
        incidental_intents=frozenset(intent for (intent, _), group in groups.items() if group.is_incidental),
        impersonal_verbs=frozenset(word for word, verb in verbs.items() if verb.lemma in impersonal_lemmas),
        impersonal_intents=frozenset(impersonal_groups),
        function_words=frozenset().union(*(classes[name] for name in grammar.function_classes.split())),
        vocabulary=vocabulary,
    )


@cache
def merge_classes(*class_names: str) -> frozenset[str]:
    """Return the words that are in any of the classes `class_names`."""
    return frozenset().union(*(get_lexicon().classes[name] for name in class_names))


def list_noun_forms(noun: str) -> list[str]:
    """Return `noun`, its plural and, if it looks like a plural, its singular."""
    forms = [noun, _add_s(noun)]
    if noun.endswith(("ch", "sh", "y")):
        forms.append(f"{noun}s")  # a possessive without its apostrophe
    if noun.endswith("man"):
        forms.append(noun[:-3] + "men")
    elif noun.endswith("men"):
        forms.append(noun[:-3] + "man")
    elif len(noun) > 3 and noun.endswith("s") and not noun.endswith("ss"):
        forms.append(noun[:-1])
        forms += [
            noun.removesuffix(plural) + singular
            for plural, singular in _PLURAL_ENDINGS.items()
            if noun.endswith(plural)
        ]
    return forms


def list_typos(word: str) -> Iterator[str]:
    """Yield the likely misspellings of `word`, all with its first letter. Yield none for a short word."""
    if len(word) < 5:
        return
    for index in range(1, len(word)):
        head = word[:index]
        tail = word[index + 1 :]
        yield head + tail[:1] + word[index] + tail[1:]
        yield head + word[index] * 2 + tail
        if len(word) > 5 or word[index] == word[index - 1]:
            yield head + tail
        if len(word) > 5:
            yield head + tail[:1] + tail


def _list_clipped_gerunds(verbs: dict[str, Verb], vocabulary: frozenset[str]) -> dict[str, str]:
    """Return a mapping from each gerund without its final "g" (`choppin`) to the gerund."""
    return {
        word[:-1]: word
        for word in verbs
        if word.endswith("ing") and len(word) > 6 and word[:-1] not in vocabulary
    }


def _add_s(word: str) -> str:
    if word.endswith(("s", "x", "z", "ch", "sh")) or word in ("go", "do"):
        return word + "es"
    if word.endswith("y") and word[-2:-1] not in "aeiou":
        return word[:-1] + "ies"
    return word + "s"


def _inflect_nouns(text: str) -> frozenset[str]:
    return frozenset(form for noun in text.split() for form in (noun, _add_s(noun)))


def _inflect_topics(text: str, verbs: dict[str, Verb]) -> frozenset[str]:
    words = _inflect_nouns(text)
    regular_forms = _inflect_verbs(text.split(), {})
    return words.union(regular_forms, (word for word, verb in verbs.items() if verb.lemma in words))


def _index_keywords(
    groups: dict[tuple[str, str], _VerbGroup], phrases: dict[str, list[Phrase]], verbs: dict[str, Verb]
) -> dict[str, frozenset[str]]:
    keywords: dict[str, set[str]] = defaultdict(set)
    for word, verb in verbs.items():
        for phrase in phrases.get(verb.lemma, [])[-1:]:
            is_unambiguous = all(other.intent == phrase.intent for other in phrases[verb.lemma])
            if is_unambiguous and phrase.strength is Strength.CLEAR and not phrase.elements:
                keywords[phrase.intent].add(word)
    for (intent, _), group in groups.items():
        keywords[intent].update(_inflect_nouns(group.nouns))
    return {intent: frozenset(words) for intent, words in keywords.items()}


def _inflect_verbs(lemmas: Iterable[str], irregular_verbs: dict[str, str]) -> dict[str, Verb]:
    """Return every form of `lemmas`. Both spellings of a doubled consonant are included."""
    lemmas = sorted(lemmas)
    verbs = {}
    for lemma in lemmas:
        stems = [lemma.removesuffix("e"), lemma]
        if _DOUBLED_ENDING_PATTERN.search(lemma):
            stems.append(lemma + lemma[-1])
        for stem in stems:
            verbs[stem + "ed"] = Verb(lemma, VerbForm.PAST)
            verbs[re.sub("ie$", "y", stem) + "ing"] = Verb(lemma, VerbForm.GERUND)
        verbs[re.sub("y$", "i", lemma) + "ed"] = Verb(lemma, VerbForm.PAST)
        verbs[_add_s(lemma)] = Verb(lemma, VerbForm.THIRD_PERSON)
    verbs |= {lemma: Verb(lemma, VerbForm.BASE) for lemma in lemmas}
    for lemma, past_forms in irregular_verbs.items():
        verbs |= dict.fromkeys(past_forms.split(), Verb(lemma, VerbForm.PAST))
    return verbs


def _flatten_groups(tables: dict[str, Any]) -> Iterator[tuple[tuple[str, str], _VerbGroup]]:
    """Yield each group of phrases with its intent and its manner, which is empty unless it is a subtable."""
    for intent, table in tables.items():
        has_manners = bool(table) and all(isinstance(value, dict) for value in table.values())
        for manner, group in table.items() if has_manners else [("", table)]:
            yield (intent, manner), _VerbGroup.model_validate(group)


def _split_phrases(text: str) -> list[list[str]]:
    return [phrase.split() for phrase in text.split(",") if phrase.strip()]


def _list_head_verbs(group: _VerbGroup) -> list[str]:
    return [lemma for words in _split_phrases(f"{group.clear},{group.weak}") for lemma in words[0].split("|")]


def _index_synonyms(nouns: _NounFile) -> dict[str, frozenset[str]]:
    """Return, for each creature noun, every noun by which a post may refer to such a creature."""
    synonyms: dict[str, frozenset[str]] = {}
    for words in map(_inflect_nouns, nouns.synonyms):
        synonyms |= {word: words.union(synonyms.get(word, ())) for word in words}
    for general_text, specific_text in nouns.hypernyms.items():
        general_words = _inflect_nouns(general_text)
        for word in specific_text.split():
            words = general_words.union(synonyms.get(word) or _inflect_nouns(word))
            synonyms |= dict.fromkeys(_inflect_nouns(word), words)
    return synonyms


def _index_weapons(nouns: _NounFile) -> dict[str, WeaponNoun]:
    weapons: dict[str, WeaponNoun] = {}
    for kind, text in nouns.generic_weapons.items():
        weapons |= dict.fromkeys(_inflect_nouns(text), WeaponNoun(kind, frozenset()))
    for kind, entries in nouns.weapons.items():
        for synonyms in map(_inflect_nouns, entries):
            weapons |= dict.fromkeys(synonyms, WeaponNoun(kind, synonyms))
    return weapons


def _build_classes(
    grammar: _GrammarFile, nouns: _NounFile, weapons: dict[str, WeaponNoun], creature_nouns: Iterable[str]
) -> dict[str, frozenset[str]]:
    classes = {name: frozenset(text.split()) for name, text in grammar.classes.items()}
    classes |= {name: _inflect_nouns(text) for name, text in nouns.classes.items()}
    for kind in nouns.weapons:
        classes[kind] = frozenset(word for word, weapon in weapons.items() if weapon.kind is kind)
    classes["melee"] = classes[ToolKind.BLADE] | classes[ToolKind.BLUNT] | classes["blade_part"] | {"weapon"}
    classes["person"] |= (
        frozenset(creature_nouns) - classes["adjective"] - classes["scenery"] - classes["abstraction"]
    )
    return classes


def _index_phrases(
    groups: dict[tuple[str, str], _VerbGroup], classes: dict[str, frozenset[str]]
) -> dict[str, list[Phrase]]:
    phrases = defaultdict(list)
    for (intent, manner), group in groups.items():
        for strength in reversed(Strength):
            for head, *words in _split_phrases(getattr(group, strength.name.lower())):
                phrase = Phrase(intent, manner, strength, tuple(_parse_elements(words, classes)))
                for lemma in head.split("|"):
                    phrases[lemma].append(phrase)
    for candidates in phrases.values():
        candidates.sort(
            key=lambda phrase: (-len(phrase.elements), phrase.intent != "idle" or not phrase.elements)
        )
    return dict(phrases)


def _parse_elements(words: list[str], classes: dict[str, frozenset[str]]) -> Iterator[PhraseElement]:
    for previous_word, word in zip(["", *words], words, strict=False):
        if word == "~":
            continue
        alternatives = word.split("|")
        class_names = {name[1:] for name in alternatives if name.startswith("@")}
        literals = _inflect_nouns(" ".join(name for name in alternatives if not name.startswith("@")))
        class_words = [classes[name] for name in class_names if name in classes]
        all_words = (
            class_words[0] if len(alternatives) == len(class_words) == 1 else literals.union(*class_words)
        )
        yield PhraseElement(all_words, frozenset(class_names - classes.keys()), previous_word == "~")


def expand_expressions(text: str) -> Iterator[tuple[str, ...]]:
    """Yield the words of each comma-separated expression in `text`, once for each choice among `a|b`."""
    for pattern in text.split(","):
        yield from product(*(element.split("|") for element in pattern.split()))


def _index_compounds(grammar: _GrammarFile, verbs: dict[str, Verb]) -> dict[str, dict[str, list[Compound]]]:
    tokens = grammar.compounds.split()
    verb_forms = [word for word, verb in verbs.items() if "_" in word and verb.lemma in tokens]
    compounds = [Compound(token.split("_", 1), token) for token in [*tokens, *verb_forms]]
    compounds += [
        Compound(list(words), token)
        for token, text in grammar.paraphrases.items()
        for words in expand_expressions(text)
    ]
    index: dict[str, dict[str, list[Compound]]] = defaultdict(dict)
    for compound in sorted(compounds, key=lambda compound: -len(compound.words)):
        first_word, second_word, *_ = compound.words
        index[first_word].setdefault(second_word, []).append(compound)
    return dict(index)


def _index_skills(groups: dict[tuple[str, str], _VerbGroup]) -> dict[str, list[str]]:
    intents_by_skill = defaultdict(list)
    for (intent, _), group in groups.items():
        for skill in group.skills.split():
            intents_by_skill[skill].append(intent)
    return dict(intents_by_skill)
