"""The figures without which the attacks of a fight cannot be resolved."""

from collections.abc import Mapping

from pbem.rules.toolkit.enemies import format_enemy_names
from pbem.rulesets.freeform.mechanics.attacks import ROLL_UNDER_PATTERN, list_attack_lines
from pbem.rulesets.freeform.models import AC, HP, FreeformWorld, StatBlock


def describe_missing_figures(world: FreeformWorld) -> str:
    """Return sentences for the GM that name each standing target without HP or a required AC, or ""."""
    characters = {name: character for name, character in world.characters.items() if not character.is_down}
    enemies = {name: enemy for name, enemy in world.enemies.items() if (enemy.find_figure(HP) or 0) > 0}
    sentences = []
    if names := _list_missing_ac(world, characters, enemies) + _list_missing_ac(world, enemies, characters):
        sentences.append(
            _describe_missing_figure(names, "AC", "whether an attack hits", f"/ac {names[0]} 12")
        )
    if names := [name for name, character in characters.items() if character.find_figure(HP) is None]:
        sentences.append(_describe_missing_figure(names, "HP", "damage", f"/adjust {names[0]} HP 10"))
    return " ".join(sentences)


def _list_missing_ac(
    world: FreeformWorld, targets: Mapping[str, StatBlock], attackers: Mapping[str, StatBlock]
) -> list[str]:
    """Return the names of the `targets` without an AC, if an attack of `attackers` is rolled against it."""
    if not world.system.takes_dc or world.system.dc is not None:
        return []
    names = [name for name, target in targets.items() if target.find_figure(AC) is None]
    lines = (line for attacker in attackers.values() for line in list_attack_lines(attacker).values())
    return names if names and any(not ROLL_UNDER_PATTERN.fullmatch(line.to_hit) for line in lines) else []


def _describe_missing_figure(names: list[str], label: str, consequence: str, command: str) -> str:
    verb = "has" if len(names) == 1 else "have"
    problem = f"{format_enemy_names(names)} {verb} no {label}, so {consequence} is left to you."
    return f'{problem} Set it as in "{command}".'
