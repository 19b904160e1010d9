"""The menu of actions that is declared to the prose reader for a character."""

import re
from dataclasses import replace

from pbem.rules import ActionMenu, ActionOption, Post, Target, Tool, ToolKind, fold
from pbem.rules.expressions import has_dice_notation
from pbem.rules.names import find_matching_names
from pbem.rules.toolkit.reader.reading import find_attack_details, read_prose
from pbem.rules.toolkit.weapons import list_weapon_types
from pbem.rulesets.freeform.mechanics.attacks import list_attack_lines
from pbem.rulesets.freeform.mechanics.visibility import index_known_enemies
from pbem.rulesets.freeform.models import HP, FreeformWorld
from pbem.rulesets.freeform.orders import ATTACK_ORDER, format_new_attack, split_target_and_weapon
from pbem.rulesets.freeform.prose_attacks import find_attack_options, has_attack, partition_spell_clauses
from pbem.rulesets.freeform.rulebook import WORDS

_INLINE_ROLL_PATTERN = re.compile(r"\[\[([^\[\]]{1,200})")
_OWN_WEAPON_PATTERN = re.compile(
    r"\b(?:with|using|swings?) (?:my|his|her|their|an?|the) ([^\W\d_]{2,20}(?: [^\W\d_]{2,20}(?=[.,!]|$))?)",
    re.IGNORECASE,
)


def declare_actions(world: FreeformWorld, post: Post) -> ActionMenu | None:
    """Return a menu of attacks on known enemies, or None if `post` already orders or rolls an attack."""
    stat_block = world.characters[post.character]
    weapons = list(list_attack_lines(stat_block))
    if not weapons or stat_block.is_down:
        return None
    spell_clauses, other_clauses = partition_spell_clauses(post.text, weapons)
    menu = _build_menu(world, post, _remove_unnamed_spells(weapons, post.text) if spell_clauses else weapons)
    sources = _INLINE_ROLL_PATTERN.findall(post.text)
    if any(_is_own_attack_roll(source, weapons) for source in sources):
        return None
    if post.order(ATTACK_ORDER.name) or (spell_clauses and not has_attack(other_clauses, post, menu)):
        return ActionMenu((), menu.enemies, menu.allies, menu.is_fight)
    options_text = find_attack_options(world, post, menu)
    options = [replace(option, command=f"{option.command} {options_text}".strip()) for option in menu.options]
    return replace(menu, options=options)


def list_own_roll_remarks(world: FreeformWorld, post: Post) -> list[str]:
    """Return a remark if explicit dice in `post` prevent its prose from being read as an attack."""
    weapons = list(list_attack_lines(world.characters[post.character]))
    if post.order(ATTACK_ORDER.name) or not any(
        map(has_dice_notation, _INLINE_ROLL_PATTERN.findall(post.text))
    ):
        return []
    target, weapon = find_attack_details(post.text, post.character, _build_menu(world, post, weapons))
    if not (target and weapons):
        return []
    roll_text = f"[[{weapon or weapons[0]} at {target}]]"
    return [f"You wrote out dice, so any damage is left to the GM. {roll_text} applies it."]


def propose_missing_attack(world: FreeformWorld, post: Post) -> str:
    """Return an `/attack` with example dice if `post` attacks in prose but its sheet has no attack, or ""."""
    stat_block = world.characters[post.character]
    if not post.text or "[[" in post.text or post.order(ATTACK_ORDER.name) or post.vetoed:
        return ""
    has_target = any(enemy.find_figure(HP) and not enemy.is_down for enemy in world.enemies.values())
    if not has_target or stat_block.is_down or list_attack_lines(stat_block):
        return ""
    weapon_match = _OWN_WEAPON_PATTERN.search(post.text)
    weapon = weapon_match[1] if weapon_match else "Strike"
    interpretation = read_prose(post.text, post.character, _build_menu(world, post, [weapon]))
    orders = (*interpretation.orders, *interpretation.choices)
    if not orders or interpretation.is_doubtful:
        return ""
    return format_new_attack(world, split_target_and_weapon(orders[0].args)[0], weapon)


def list_missing_attack_remarks(world: FreeformWorld, post: Post) -> list[str]:
    command = propose_missing_attack(world, post)
    if not command:
        return []
    return [f'Your sheet has no attack, so nothing is rolled. Reply "{command}", with your own dice.']


def list_no_attack_remarks(world: FreeformWorld, post: Post) -> list[str]:
    """Return a remark if the prose of `post` has no roll or order, although it could attack a known enemy."""
    if not post.text or post.orders or post.passed or "[[" in post.text:
        return []
    stat_block = world.characters[post.character]
    if stat_block.is_down or not _build_menu(world, post, list(list_attack_lines(stat_block))).options:
        return []
    return ["You make no attack this round."]


def find_prose_target(world: FreeformWorld, post: Post, weapon: str) -> str:
    """Return the enemy that the prose of `post` clearly attacks, or an empty string."""
    label = find_attack_details(post.text, post.character, _build_menu(world, post, [weapon]))[0]
    return index_known_enemies(world, post.text).get(label, label)


def _build_menu(world: FreeformWorld, post: Post, weapons: list[str]) -> ActionMenu:
    names_by_label = index_known_enemies(world, post.text)
    targets = [Target(label) for label, name in names_by_label.items() if not world.enemies[name].is_down]
    attack = ActionOption(
        "/attack {target} with {tool}",
        ("attack",),
        label="Attack {target}",
        targets=targets,
        tools=list(map(_build_tool, weapons)),
    )
    allies = [name for name in world.characters if name != post.character]
    return ActionMenu([attack] if targets and weapons else [], targets, allies, is_fight=bool(targets))


def _remove_unnamed_spells(weapons: list[str], text: str) -> list[str]:
    """Return `weapons` without the spells that `text` does not name, which the reader might assume."""
    return [
        weapon
        for weapon in weapons
        if _build_tool(weapon).kind is not ToolKind.MAGIC or fold(weapon) in fold(text)
    ]


def _build_tool(weapon: str) -> Tool:
    words = set(map(fold, weapon.split()))
    if list_weapon_types(weapon):
        return Tool(weapon)
    if words & WORDS.unarmed_words:
        return Tool(weapon, ToolKind.UNARMED)
    return Tool(weapon, ToolKind.MAGIC) if words & WORDS.spell_words else Tool(weapon)


def _is_own_attack_roll(source: str, weapons: list[str]) -> bool:
    """Return whether `source`, from double brackets, is an attack line or dice that may be an attack."""
    name_match = re.match(r"[^\W\d][\w']*", source.strip())
    return has_dice_notation(source) or bool(name_match and find_matching_names(name_match[0], weapons))
