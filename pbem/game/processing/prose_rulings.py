"""Converting a ruling in prose to the equivalent command."""

import re
from collections.abc import Collection

from pbem.game.parsing.answers.vocabulary import has_match
from pbem.game.parsing.prose import split_words
from pbem.game.session.session import GameSession
from pbem.rules import GM, When
from pbem.rules.ruleset import StatValues

_NON_STAT_KEYS = frozenset({"level", "name", "age", "auto", "rolls"})
_CLAUSE_DELIMITER = re.compile(r"[,;]| and ")
_ARTICLES = frozenset({"a", "an", "the", "of"})
_CHANGE_TO_ENEMY = re.compile(r"\b(?:make|set|raise|lower|bump) (?:it|them)\b")
_NUMERIC_RULING_USAGE = re.compile(r"/\w+ NAME \d")


def find_enemies(session: GameSession) -> dict[str, StatValues]:
    """Return the stats of each current enemy, and of each one that the waiting draft adds."""
    ruleset = session.ruleset
    draft = session.round.draft
    draft_enemies = ruleset.enemies(ruleset.load(draft.world)) if draft else {}
    return {**draft_enemies, **ruleset.enemies(session.world.current)}


def list_stat_names(session: GameSession) -> frozenset[str]:
    """Return the folded words that name a stat of a character, an enemy or a result."""
    world = session.world.current
    results = session.round.draft.results if session.round.draft else {}
    stat_tables = [
        *session.ruleset.characters(world).values(),
        *find_enemies(session).values(),
        *results.values(),
    ]
    return (
        frozenset(word for stats in stat_tables for key in stats for word in split_words(key)[:1])
        - _NON_STAT_KEYS
    )


def find_ruling_command(session: GameSession, text: str) -> str:
    """Return `propose_ruling_command` for `text` if it has a number, a name and a stat, or else ""."""
    words = split_words(text)
    has_stat = not list_stat_names(session).isdisjoint(words)
    command = propose_ruling_command(session, text) if has_stat and any(map(str.isdecimal, words)) else ""
    return "" if " NAME " in command else command


def propose_ruling_command(session: GameSession, text: str) -> str:
    """Return the likeliest command for `text`, such as `/adjust Sue hp +2`. The GM must still send it."""
    words = split_words(text)
    enemies = find_enemies(session)
    all_stats = {**session.ruleset.characters(session.world.current), **enemies}
    positions = {
        name: words.index(word)
        for name in all_stats
        for word in reversed(split_words(name))
        if word in words and word.isalpha() and word not in _ARTICLES
    }
    enemy_names = list(enemies)
    means_sole_enemy = len(enemy_names) == 1 and bool(_CHANGE_TO_ENEMY.search(" ".join(words)))
    name = _select_subject(positions, words) or (enemy_names[0] if means_sole_enemy else "NAME")
    numbers = [word for word in words[positions.get(name, 0) :] if word.isdigit()] or re.findall(r"\d+", text)
    field = next((key for key in all_stats.get(name, ()) if key in words and key not in _NON_STAT_KEYS), "")
    field = field or next(filter(list_stat_names(session).__contains__, words), "")
    rulings = [
        command
        for command in session.ruleset.commands
        if command.when is When.RULING and _NUMERIC_RULING_USAGE.match(command.usage)
    ]
    named_ruling = next((command for command in rulings if command.name in words), None)
    if ruling := named_ruling or (
        None if field or name == "NAME" else next((command for command in rulings if command.common), None)
    ):
        value_count = None if re.search(r"\d \d", ruling.usage) and not re.search(r"\d\W+the\b", text) else 1
        return f"/{ruling.name} {name} {' '.join(numbers[:value_count])}"
    number_clause = next((part for part in _CLAUSE_DELIMITER.split(text) if numbers[0] in part), text)
    sign = _select_sign(" ".join(split_words(number_clause)), field)
    changes = _list_changes(text, all_stats.get(name, ())) if positions.keys() <= {name} else []
    if len(changes) < 2:
        changes = [f"{field or find_health_label(session, name)} {sign}{numbers[0]}"]
    return f"/adjust {name} {', '.join(changes)}"


def _list_changes(text: str, fields: Collection[str]) -> list[str]:
    """Return a field and its value for each clause of `text` that has one of `fields` and a number."""
    changes = []
    for words in map(split_words, _CLAUSE_DELIMITER.split(text)):
        field = next((word for word in words if word in fields and word not in _NON_STAT_KEYS), "")
        if field and (number := next(filter(str.isdigit, words), "")):
            changes.append(f"{field} {_select_sign(' '.join(words), field)}{number}")
    return changes


def _select_subject(positions: dict[str, int], words: list[str]) -> str:
    """Return the last name in `positions` before the first number in `words`, or else the first name."""
    number_index = next((index for index, word in enumerate(words) if word.isdigit()), 0)
    earlier_names = [name for name, position in positions.items() if position < number_index]
    first_name = min(positions, key=positions.__getitem__, default="")
    return max(earlier_names, key=positions.__getitem__, default=first_name)


def find_change_command(session: GameSession, name: str, verb: str, amount: str, unit_text: str) -> str:
    """Return the command for a phrase such as "Sue loses 2 HP", or "" if `unit_text` names no stat."""
    unit_words = split_words(unit_text)
    if "damage" not in unit_words:
        stat_name = next(filter(list_stat_names(session).__contains__, unit_words), "")
        return find_ruling_command(session, f"{name} {verb} {amount} {stat_name}")
    label = find_health_label(session, name)
    sign = _select_sign(verb if has_match("recovery", verb) else "damage", label.lower())
    return f"/adjust {name} {label} {sign}{amount}"


def find_health_label(session: GameSession, name: str) -> str:
    """Return the label of the first gauge, or else of the first number, on the sheet of `name`."""
    rows = (
        session.ruleset.sheet(session.world.current, name, GM).rows if name in session.group_players else ()
    )
    numeric_rows = sorted((row for row in rows if isinstance(row.value, int)), key=lambda row: not row.out_of)
    return numeric_rows[0].label if numeric_rows else "FIELD"


def _select_sign(normalized_text: str, field: str) -> str:
    if has_match("assignment", normalized_text):
        return ""
    if has_match("damage_stat", field):
        return "-" if has_match("healing", normalized_text) else "+"
    if has_match("restoration", normalized_text):
        return "+"
    if has_match("decrease", normalized_text):
        return "-"
    return "+" if has_match("increase", normalized_text) else ""
