"""Finding the words of a text that name the writer, an ally, an enemy or a tool."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from enum import StrEnum
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

from pbem.rules.actions import ActionOption, Target, Tool, ToolKind
from pbem.rules.toolkit.reader.lexicon import VerbForm, get_lexicon, list_noun_forms, list_typos
from pbem.rules.toolkit.reader.tokens import Tokens, find_indexes, split_words
from pbem.rules.toolkit.weapons import list_weapon_types

_NUMBERED_WORD_PATTERN = re.compile(r"([a-z]*)(\d{1,6})")
_AGENT_NOUN_PATTERN = re.compile(r"([a-z]{3,})ers")


class Role(StrEnum):
    """The kind of entity that a word refers to. The values are also word classes in `verbs.toml`."""

    SELF = "self"
    ALLY = "ally"
    ENEMY = "enemy"
    TOOL = "tool"


class Mention(NamedTuple):
    role: Role
    names: tuple[str, ...]  # the candidate referents; empty for a nonexistent enemy number


@dataclass(frozen=True, eq=False)
class Cast:
    """An index of the characters, enemies and tools that a post may name."""

    mentions: dict[str, Mention]  # by word
    adjectives: dict[str, tuple[str, ...]]  # the enemies that each adjective, or part of a name, describes
    enemy_numbers: dict[str, int]  # 2 for `Raider 2`
    enemy_stems: dict[str, str]  # `raider` for `Raider 2`


@lru_cache(maxsize=64)
def build_cast(
    writer: str, allies: tuple[str, ...], enemies: tuple[Target, ...], tools: tuple[Tool, ...]
) -> Cast:
    """Return the `Cast` index. A word of a name takes precedence over an alias, synonym or misspelling."""
    lexicon = get_lexicon()
    enemy_numbers = {}
    enemy_stems = {}
    enemy_words = {}
    for enemy in enemies:
        enemy_words[enemy.name], number = _split_number(list_name_words(enemy.name))
        enemy_stems[enemy.name] = " ".join(word for word in enemy_words[enemy.name] if word.isalpha())
        if number is not None:
            enemy_numbers[enemy.name] = number
    alias_words = {enemy.name: list_name_words(" ".join(enemy.aliases)) for enemy in enemies}
    related_words = {name: _add_synonyms([*enemy_words[name], *alias_words[name]]) for name in enemy_words}
    enemy_index = _invert_words(related_words) | _invert_words(enemy_words)
    adjectives = {word: names for word, names in enemy_index.items() if word in lexicon.classes["adjective"]}
    sole_words = {words[0] for words in enemy_words.values() if len(words) == 1} | {"undead"}
    layers = [
        (Role.TOOL, _invert_words({tool.name: list_tool_words(tool) for tool in tools})),
        (
            Role.ENEMY,
            {
                word: names
                for word, names in enemy_index.items()
                if word in sole_words or word not in adjectives
            },
        ),
        (Role.ALLY, _invert_words({name: list_name_words(name) for name in allies}, is_inflected=False)),
        (Role.SELF, _invert_words({writer: list_name_words(writer)}, is_inflected=False)),
    ]
    mentions = {word: Mention(role, names) for role, index in layers for word, names in index.items()}
    spelt_words = {
        word
        for name in [*enemy_stems.values(), *allies, *(tool.name for tool in tools)]
        for word in list_name_words(name)
    }
    typos = {
        typo: mentions[word]
        for word in sorted(spelt_words & mentions.keys())
        for typo in list_typos(word)
        if typo not in lexicon.vocabulary
    }
    compound_parts = _invert_words(
        {name: _list_compound_parts(stem) for name, stem in enemy_stems.items()}, is_inflected=False
    )
    initials = _invert_words(
        {name: [f"{enemy_stems[name][:1]}{number}"] for name, number in enemy_numbers.items()},
        is_inflected=False,
    )  # `z2` for `Zombie 2`
    abbreviations = {
        word: Mention(Role.ENEMY, names) for word, names in initials.items() if word[0].isalpha()
    }
    return Cast(typos | abbreviations | mentions, compound_parts | adjectives, enemy_numbers, enemy_stems)


def find_mentions(tokens: Tokens, cast: Cast) -> dict[int, Mention]:
    """Return the mentions in `tokens` by token index, in order. All words of a name share one mention."""
    lexicon = get_lexicon()
    words = tokens.words
    mentions: dict[int, Mention] = {}
    for index in find_indexes(words, cast.mentions):
        mention = cast.mentions[words[index]]
        if mention.role is Role.ENEMY:
            _add_enemy_mention(mentions, words, index, mention, cast)
        elif (
            mention.role is Role.TOOL
            or words[index] not in lexicon.vocabulary
            or _is_bare_subject(words, index)
            or tokens.is_capitalised(index)
        ):
            mentions[index] = mention
    return mentions


@lru_cache(maxsize=4096)
def list_name_words(name: str) -> tuple[str, ...]:
    """Return the words that identify `name`. Words such as "the" are omitted unless there are no others."""
    words = split_words(name)
    return tuple([word for word in words if word not in get_lexicon().function_words] or words)


@lru_cache(maxsize=1024)
def list_tool_words(tool: Tool) -> frozenset[str]:
    """Return the nouns for `tool`: the head of its name, its aliases, and their synonyms."""
    lexicon = get_lexicon()
    name_words = list_name_words(re.split(r" (?:of|for|with) |\(", tool.name)[0])
    nouns = [word for word in name_words if word in lexicon.weapons or word == name_words[-1]]
    nouns += list_name_words(tool.name.partition(" of ")[2])[-1:]
    nouns += [part for noun in nouns for part in noun.split("_")[1:]]
    nouns += [ending for noun in nouns for ending in lexicon.classes["tool_ending"] if noun.endswith(ending)]
    nouns += [f"{noun}head" for noun in nouns]
    nouns += list_name_words(" ".join(tool.aliases))
    nouns += [
        noun
        for noun in list_weapon_types(tool.name)[:2]
        if noun in lexicon.weapons and lexicon.weapons[noun].synonyms
    ]
    synonyms = [lexicon.weapons[noun].synonyms for noun in nouns if noun in lexicon.weapons]
    return frozenset(form for noun in nouns for form in list_noun_forms(noun)).union(*synonyms)


def list_option_intents(option: ActionOption) -> tuple[str, ...]:
    """Return the intents that select `option`: its own, and those of the skills that it names."""
    return _add_skill_intents(tuple(option.intents), option.names + option.cues)


@lru_cache(maxsize=1024)
def _add_skill_intents(intents: tuple[str, ...], names: tuple[str, ...]) -> tuple[str, ...]:
    intents_by_skill = get_lexicon().intents_by_skill
    words = (word for name in names for word in list_name_words(name))
    return tuple(dict.fromkeys(chain(intents, *(intents_by_skill.get(word, ()) for word in words))))


def get_tool_kind(tool: Tool) -> ToolKind:
    """Return `tool.kind`, or else the kind of the last weapon noun in its name. Any other item is blunt."""
    return tool.kind or find_weapon_kind(tool.name) or ToolKind.BLUNT


@lru_cache(maxsize=1024)
def find_weapon_kind(name: str) -> ToolKind | None:
    """Return the kind of weapon that `name` is, or None if it is not a known weapon."""
    weapons = get_lexicon().weapons
    words = [*reversed(list_name_words(name)), *list_weapon_types(name)]
    return next((weapons[word].kind for word in words if word in weapons), None)


def parse_number(word: str) -> int | None:
    return int(word) if word.isdecimal() and len(word) < 7 else get_lexicon().numbers.get(word)


def _is_bare_subject(words: list[str], index: int) -> bool:
    """Return whether the word at `index` starts a clause and precedes a third-person verb: `tank shoots`."""
    starts_clause = not index or not words[index - 1][0].isalnum() or words[index - 1] in ("and", "then")
    verb = get_lexicon().verbs.get(words[index + 1]) if index + 1 < len(words) else None
    return starts_clause and verb is not None and verb.form is VerbForm.THIRD_PERSON


def _split_number(words: tuple[str, ...]) -> tuple[list[str], int | None]:
    """Return the words of an enemy's name and its number. `Z1` has the words `z1` and `z`."""
    match = _NUMBERED_WORD_PATTERN.fullmatch(words[-1]) if words else None
    if not match:
        return list(words), None
    return [*words, match[1]] if match[1] else list(words[:-1]), int(match[2])


def _list_compound_parts(stem: str) -> list[str]:
    """Return the prefixes and suffixes of the long words of `stem`, such as "keeper" for `zookeeper`.

    The root of a plural agent noun is included: "ski" for `skiers`.
    """
    parts = [
        part
        for word in stem.split()
        for index in range(3, len(word) - 2)
        for part in (word[:index], word[index:])
    ]
    roots = [match[1] for match in map(_AGENT_NOUN_PATTERN.fullmatch, stem.split()) if match]
    return [*roots, *(part for part in parts if len(part) > 4)]


def _add_synonyms(words: list[str]) -> list[str]:
    synonyms = get_lexicon().synonyms
    endings = [
        word[index:] for word in words for index in range(3, len(word) - 2) if word[index:] in synonyms
    ]  # `schoolkids`
    return [synonym for word in words + endings for synonym in synonyms.get(word, [word])]


def _invert_words(
    words_by_name: Mapping[str, Iterable[str]], is_inflected: bool = True
) -> dict[str, tuple[str, ...]]:
    names_by_word: dict[str, dict[str, None]] = defaultdict(dict)
    for name, words in words_by_name.items():
        for word in words:
            for form in list_noun_forms(word) if is_inflected else [word]:
                names_by_word[form][name] = None
    return {word: tuple(names) for word, names in names_by_word.items()}


def _add_enemy_mention(
    mentions: dict[int, Mention], words: list[str], index: int, mention: Mention, cast: Cast
) -> None:
    """Add `mention`, narrowed by the preceding word of the same name and by a following number."""
    names = mention.names
    previous = mentions.get(index - 1)
    if previous and previous.role is Role.ENEMY:
        names = tuple(name for name in names if name in previous.names) or names
    if cast.enemy_numbers and not words[index][-1].isdigit():
        names = _narrow_by_number(words, index, names, cast)
    mentions[index] = mention if names is mention.names else Mention(Role.ENEMY, names)
    if previous and previous.role is Role.ENEMY:
        mentions[index - 1] = mentions[index]


def _narrow_by_number(words: list[str], index: int, names: tuple[str, ...], cast: Cast) -> tuple[str, ...]:
    """Return the `names` that have the number after the word at `index`, or all if it has no number."""
    number_words = [word for word in words[index + 1 : index + 3] if word not in ("number", "no")]
    number = parse_number(number_words[0]) if number_words else None
    if number is None or cast.enemy_numbers.keys().isdisjoint(names):
        return names
    if number_words[1:] in (["times"], ["more"], ["last"]) or number_words[0] in ("both", "couple"):
        return names
    numbered_names = tuple(name for name in names if cast.enemy_numbers.get(name) == number)
    return numbered_names or tuple(name for name in names if number == 1 and name.lower() == words[index])
