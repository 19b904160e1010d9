"""Sheets, enemies and the order of initiative, for one audience."""

from pbem.rules import Audience, Panel, Row, View
from pbem.rules.toolkit.panels import build_enemy_panel, can_see_private
from pbem.rules.toolkit.vocabulary import VOCABULARY
from pbem.rules.wording import counted
from pbem.rulesets.freeform.mechanics.attacks import list_attack_lines
from pbem.rulesets.freeform.mechanics.visibility import describe_health
from pbem.rulesets.freeform.models import AC, HP, FreeformWorld, SheetEntry, StatBlock
from pbem.rulesets.freeform.rulebook import WORDS, build_key_set, get_canonical_key

# The maximum entry count; above it, a round's mail shows only the entries that change in play.
MAX_SHORT_SHEET_LENGTH = 12

_BACKGROUND_KEYS = build_key_set(WORDS.background_keys)
_CHANGING_KEYS = build_key_set(
    WORDS.creatable_figures, WORDS.creatable_lists, VOCABULARY.fields.inventory, ["Sanity", "Luck", "MP"]
)


def build_sheet_panel(world: FreeformWorld, name: str, audience: Audience) -> Panel:
    stat_block = world.characters[name]
    is_long = len(stat_block.entries) > MAX_SHORT_SHEET_LENGTH
    weapons = list_attack_lines(stat_block)
    rows = []
    for entry in stat_block.entries.values():
        key = get_canonical_key(entry.label)
        is_static = not (entry.maximum or key in _CHANGING_KEYS or entry.label in weapons)
        if can_see_private(audience, name) or world.options.is_public(entry.label):
            rows.append(_build_row(entry, key in _BACKGROUND_KEYS or (is_long and is_static)))
    if stat_block.is_dead:
        # The party list shows the health rows, of which `Status` is one.
        rows = [row for row in rows if get_canonical_key(row.label) not in (HP, "status")]
        rows.append(Row("Status", "dead"))
    elif stat_block.conditions:
        rows.append(Row("Currently", ", ".join(_list_conditions(stat_block))))
    return Panel(name, rows)


def build_view(world: FreeformWorld, audience: Audience) -> View:
    names = [
        name
        for name, enemy in world.enemies.items()
        if (audience.gm or world.is_shown(name)) and not (enemy.was_down and enemy.is_down)
    ]
    names.sort(key=lambda name: world.enemies[name].is_down)
    panel = build_enemy_panel(
        audience,
        names,
        lambda name: _format_enemy_stats(world, name),
        lambda name: _format_appearance(world, name),
    )
    order_names = [
        name
        for name in world.initiative
        if (audience.gm or world.is_shown(name)) and not world.combatants[name].is_down
    ]
    order_panel = Panel("Initiative", [Row("Order", ", ".join(order_names))] if order_names else [])
    attack_rows = [
        Row(attack.attacker, f"{attack.weapon} at {attack.target}") for attack in world.enemy_attacks
    ]
    attack_panel = Panel("Enemy attacks this round", attack_rows if audience.gm else [])
    return View(panels=[panel for panel in (panel, order_panel, attack_panel) if panel.rows])


def format_enemy_entries(stat_block: StatBlock, is_complete: bool = False) -> str:
    """Return the entries of `stat_block` on one line.

    Unless `is_complete`, a long stat block is reduced to its attacks, HP and AC.
    """
    attack_lines = list_attack_lines(stat_block)
    is_complete = is_complete or len(stat_block.entries) <= MAX_SHORT_SHEET_LENGTH // 2
    texts = []
    for entry in stat_block.entries.values():
        if isinstance(entry.value, str) and (line := attack_lines.get(entry.label)):
            texts.append(f"{entry.label} {line.to_hit} for {line.damage}")
        elif is_complete or get_canonical_key(entry.label) in (HP, AC):
            texts.append(str(entry))
    return ", ".join(texts)


def _build_row(entry: SheetEntry, is_background: bool) -> Row:
    is_plain = entry.maximum or not (entry.note or entry.modifier is not None)
    return Row(entry.label, entry.value if is_plain else entry.format_value(), entry.maximum, is_background)


def _format_enemy_stats(world: FreeformWorld, name: str) -> str:
    stat_block = world.enemies[name]
    if world.is_shown(name) or stat_block.is_down or stat_block.conditions:
        remark = _format_appearance(world, name) + ("" if world.is_shown(name) else ", not shown")
    else:
        remark = "not shown"
    return f"{format_enemy_entries(stat_block)} ({remark})".strip()


def _format_appearance(world: FreeformWorld, name: str) -> str:
    stat_block = world.enemies[name]
    return ", ".join(
        [describe_health(stat_block), *([] if stat_block.is_down else _list_conditions(stat_block))]
    )


def _list_conditions(stat_block: StatBlock) -> list[str]:
    return [
        f"{condition} for {counted(round_count, 'round')}" if round_count else condition
        for condition, round_count in stat_block.conditions.items()
    ]
