"""Selections that a post states in its own words, which the shared prose reader reports at most in part."""

import re
from collections.abc import Iterator

from pbem.rules import ToolKind, fold
from pbem.rules.toolkit.reader.mentions import find_weapon_kind
from pbem.rules.words import remove_article
from pbem.rulesets.outcast.mechanics.choices import Selections
from pbem.rulesets.outcast.models.parsing import extract_keywords, list_statements
from pbem.rulesets.outcast.models.playbooks import Option
from pbem.rulesets.outcast.models.survivor import Choice, Survivor

_CLAUSE_SEPARATOR_PATTERN = re.compile(r"(?i)[.,;:!&\n]|\b(?:and|then)\b")
_WANT = r"i(?:['’](?:ll|d)| will| would)? (?:want|take|have|like|choose|pick|go (?:for|with))"
_LEAD_IN_PATTERN = re.compile(
    rf"(?i)^(?:(?:ok|okay|right|so|oh)\W+)?(?:{_WANT}(?: them to)?|make them|options?|numbers?)\b"
    r"|\bplease\W*$"
)
_ITEM = r"((?:an?|the|some) [\w' -]{1,40}?)"
_ITEM_END = r"(?: please)?(?=[.,;!\n]| and | then |$)"
_FIND_PATTERN = re.compile(
    rf"(?i)\b(?:(?:for|as) (?:my|the) find,? {_WANT}|my find(?: is|:)) {_ITEM}{_ITEM_END}"
    rf"|\b{_WANT} {_ITEM} (?:for|as) my find\b"
)
_DETAIL_SEPARATOR_PATTERN = re.compile(r"[,:;()]| ?[–—] ?| - ")
_ITEM_NAME_PATTERN = re.compile(
    r"(?i)(?!(?:i|s?he|we|they|it|and|but|then|not)\b)[^\W\d][\w'-]*(?: [\w'-]+){0,3}"
)


def list_stated_selections(survivor: Survivor, text: str) -> list[tuple[Choice, Selections]]:
    """Return the newest pending choice of each type for which `text` states a selection."""
    choices_by_type = {
        choice.grants_gear: choice for choice in survivor.choices if not choice.distrusted_name
    }
    results = [
        (choice, _parse_gear(choice, text) if grants_gear else _parse_options(choice, text))
        for grants_gear, choice in choices_by_type.items()
    ]
    return [(choice, selections) for choice, selections in results if selections]


def _parse_options(choice: Choice, text: str) -> Selections:
    """Return the unselected options of `choice` that `text` quotes or lists."""
    options = dict.fromkeys([*_iterate_quoted_options(choice, text), *_iterate_listed_options(choice, text)])
    unselected_options = [option for option in options if option.text not in choice.selected_texts]
    return {option: option.text for option in unselected_options[: choice.remaining_count]}


def _iterate_quoted_options(choice: Choice, text: str) -> Iterator[Option]:
    """Yield the options of `choice` that are each a whole clause of `text`, and no question."""
    options = {fold(option.text): option for option in choice.options}
    clauses = (fold(clause) for clause in _CLAUSE_SEPARATOR_PATTERN.split(text) if "?" not in clause)
    return (options[clause] for clause in clauses if clause in options)


def _iterate_listed_options(choice: Choice, text: str) -> Iterator[Option]:
    """Yield the options of each sentence that has nothing else: `back up and drop their stuff`, `1 and 4`."""
    for sentence in list_statements(text):
        listing = _LEAD_IN_PATTERN.sub("", sentence)
        clauses = list(filter(fold, _CLAUSE_SEPARATOR_PATTERN.split(listing)))
        options = list(filter(None, (_match_clause(choice, clause) for clause in clauses)))
        is_single_word = len(extract_keywords(sentence)) < 2  # `Stop!`, or the label of a numbered action
        if len(options) == len(clauses) and not is_single_word:
            yield from options


def _match_clause(choice: Choice, clause: str) -> Option | None:
    """Return the only option of `choice` whose number is `clause`, or whose text has all its keywords."""
    keywords = extract_keywords(clause)
    options = [
        option
        for number, option in enumerate(choice.options, 1)
        if keywords == {str(number)} or keywords <= extract_keywords(option.text)
    ]
    return options[0] if keywords and len(options) == 1 else None


def _parse_gear(choice: Choice, text: str) -> Selections:
    selections = _parse_find(choice, text) or _parse_described_option(choice, text)
    return {option: value for option, value in selections.items() if option.text not in choice.selected_texts}


def _parse_described_option(choice: Choice, text: str) -> Selections:
    """Return the option that starts a sentence such as `a tool - bolt cutters`, with its name and variant."""
    for sentence in list_statements(text):
        head, *details = map(str.strip, _DETAIL_SEPARATOR_PATTERN.split(_LEAD_IN_PATTERN.sub("", sentence)))
        option = _match_clause(choice, head)
        if option is None or (head.isdecimal() and head == sentence):  # the label of a numbered action
            continue
        variant_keywords = extract_keywords(
            " ".join(tag for gear in option.gear_variants for tag in gear.tags)
        )
        variants = [detail for detail in details if extract_keywords(detail) & {"harm", *variant_keywords}]
        names = [remove_article(detail) for detail in details if detail and detail not in variants]
        name = names[0] if names and _ITEM_NAME_PATTERN.fullmatch(names[0]) else ""
        ratings = re.findall(r"(?i)\d ?harm|\b(?!harm)[a-z]+", " ".join(variants))
        ratings = [rating for rating in ratings if rating[0].isdigit() or fold(rating) in variant_keywords]
        description = f"{option.text} ({' '.join(ratings)})" if ratings else option.text
        return {option: f"{description}: {name}" if name else description}
    return {}


def _parse_find(choice: Choice, text: str) -> Selections:
    """Return the option of `choice` for the item in `for my find I want a flare gun`, with its name."""
    match = _FIND_PATTERN.search(text)
    if match is None:
        return {}
    item_name = remove_article(match[1] or match[2])
    weapon_kind = find_weapon_kind(item_name) or find_weapon_kind(item_name.rpartition(" ")[2])
    weapon_range = "ranged" if weapon_kind in (ToolKind.GUN, ToolKind.THROWN) else "melee"
    keywords = extract_keywords(item_name) & {"tool", "melee", "ranged"} or {
        weapon_range if weapon_kind else "item"
    }
    options = [option for option in choice.options if keywords & extract_keywords(option.text)]
    return {option: f"{option.text}: {item_name}" for option in options[:1]}
