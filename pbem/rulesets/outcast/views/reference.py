"""Reference text for moves and playbooks, and the character creation form."""

import re
from collections.abc import Iterator

from pbem.rules.names import format_list
from pbem.rulesets.outcast.creation import format_move_name, format_stats, list_starting_moves, match_playbook
from pbem.rulesets.outcast.mechanics.choices import format_options
from pbem.rulesets.outcast.mechanics.supplies import format_supplies
from pbem.rulesets.outcast.models.constants import SUPPLIES
from pbem.rulesets.outcast.models.effects import BRACKET_PATTERN, Effect
from pbem.rulesets.outcast.models.playbooks import DEFAULT_PARTIAL_TEXT, Move, Playbook
from pbem.rulesets.outcast.models.world import OutcastWorld

# An effect that is not listed, or that has an amount, is printed as written. An empty description omits it.
_EFFECT_DESCRIPTIONS: dict[str, str] = {
    Effect.PRICE: "it has a price",
    Effect.GM_MOVE: "the GM moves",
    Effect.FIND: "the GM says what you find",
    Effect.STRIKE: "deal your weapon's Harm",
    Effect.STRIKE_BACK: "it costs you",
    Effect.TRUST: "they trust you more",
    Effect.RATTLE: "their next Cool roll has Disadvantage",
    Effect.ESCALATE: "they choose blame or violence",
    Effect.SHAME: "they pick someone to trust you less",
    Effect.HAUNT: "",
    Effect.AVENGE: "",
}


def describe_move(move: Move) -> str:
    heading = format_move_name(move)
    if move.name[-1] not in "?!.":
        heading += ":"
    parts = [heading, _describe_trigger(move), _describe_move_text(move.text)]
    if move.roll_stat and (move.success or move.partial != DEFAULT_PARTIAL_TEXT):
        texts_by_range = {"10+": move.success or "It works.", "7-9": move.partial, "6-": move.miss}
        parts += [f"{label}: {_describe_move_text(text)}" for label, text in texts_by_range.items()]
    if move.options:
        parts.append(f"Options: {format_options(move.options)}.")
    if move.gear:
        parts.append(f"Gear: {format_list(map(str, move.gear))}.")
    return " ".join(filter(None, parts))


def describe_playbook(world: OutcastWorld, playbook: Playbook) -> Iterator[str]:
    """Yield the lines that describe `playbook`. The line for each move starts with "- "."""
    if playbook.suggested_names:
        yield f"Names: {', '.join(playbook.suggested_names)}."
    if playbook.looks:
        yield f"Looks: {'; '.join(playbook.looks)}."
    for number, stat_set in enumerate(playbook.stat_sets, 1):
        yield f"Stats, set {number}: {format_stats(stat_set)}."
    if playbook.gear:
        yield f"Gear: {', '.join(map(str, playbook.gear))}."
    for alternatives in playbook.gear_choices:
        yield f"Gear, one of: {format_list(map(str, alternatives), 'or')}."
    if playbook.stash:
        yield f"Own stash: {format_supplies(playbook.create_stash())}."
    if playbook.contribution_count:
        yield f"Resources: {playbook.contribution_count} of {format_list(SUPPLIES, 'or')} for the group."
    count = playbook.starting_move_count
    count_text = f"{count}, at least one an XP move" if playbook.is_strict else f"up to {count}"
    moves = list_starting_moves(world, playbook)
    if moves and not any(move.is_in_playbook(playbook.name) for move in moves):
        count_text += f" of these, as the {playbook.name} has none of its own"
    yield f"Moves: take {count_text}."
    for move in moves:
        yield f"- {describe_move(move)}"


def build_form(world: OutcastWorld) -> tuple[str, str]:
    """Return the instructions and the blank sheet for an invitation."""
    default_playbook = match_playbook(world)
    other_names = [playbook.name for playbook in world.playbooks.values() if playbook is not default_playbook]
    instructions = [
        f"You play the {default_playbook.name}. "
        "Choose a name, a look, one set of stats, your moves and your gear.",
        "A roll is 2d6 plus a stat: Nice to win people over, Sick to fight, Cool to keep your nerve or run, "
        'Bright to scavenge or treat a wound. Give a set of stats by its number, as in "Stats: 2".',
        *describe_playbook(world, default_playbook),
        f'To be the {format_list(other_names, "or")} instead, add a "Playbook:" line. '
        '"/playbook NAME" shows each.',
    ]
    return "\n".join(instructions), "Name:\nLook:\nStats:\nMoves:\nGear:"


def _describe_trigger(move: Move) -> str:
    clauses = []
    if move.trigger:
        clauses.append(f"when {move.trigger.rstrip('.')}")
    if move.roll_stat:
        clauses.append(f"roll +{move.roll_stat}")
    if not clauses:
        return ""
    terminator = "." if move.roll_stat else ":"
    return _capitalize_initial(", ".join(clauses)) + terminator


def _describe_move_text(move_text: str) -> str:
    """Return `move_text` with each bracketed effect replaced by a sentence."""
    return " ".join(BRACKET_PATTERN.sub(_describe_effect, move_text).split())


def _describe_effect(match: re.Match[str]) -> str:
    description = _EFFECT_DESCRIPTIONS.get(match[1].lower(), match[1])
    return f"{_capitalize_initial(description)}." if description else ""


def _capitalize_initial(text: str) -> str:
    """Return `text` with its first letter in upper case and the other letters unchanged."""
    return text[0].upper() + text[1:]
