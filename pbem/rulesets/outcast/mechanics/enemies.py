"""Placed enemies: a house rule for GMs who want to track a fight in numbers. The game has no enemy stats."""

from pbem.rules.ruleset import RuleContext
from pbem.rulesets.outcast.mechanics.rolls import end_situation
from pbem.rulesets.outcast.models.parsing import extract_keywords
from pbem.rulesets.outcast.models.world import Enemy, OutcastWorld
from pbem.rulesets.outcast.rulebook import load_rulebook


def format_enemy(enemy: Enemy) -> str:
    return f"health {enemy.health}, harm {enemy.harm}, armor {enemy.armor}"


def is_zombie_name(enemy_name: str) -> bool:
    return not extract_keywords(enemy_name).isdisjoint(load_rulebook().zombie_words)


def damage_enemy(context: RuleContext[OutcastWorld], enemy_name: str, harm: int, attacker_name: str) -> None:
    """Subtract `harm`, less armor, from the enemy's health. Only the GM is told the remaining health."""
    enemy = context.world.enemies[enemy_name]
    absorbed_harm = min(harm, enemy.armor)
    enemy.health = max(0, enemy.health - (harm - absorbed_harm))
    armor_note = f", after armor stops {absorbed_harm}" if absorbed_harm else ""
    context.tell_gm(f"{enemy_name}: health {enemy.health}{armor_note}.", attacker_name)
    if not enemy.health:
        context.tell_table(f"{enemy_name}: down.", attacker_name)


def end_fight(context: RuleContext[OutcastWorld]) -> None:
    """Announce the end of the fight, and end the situation for every survivor."""
    context.tell_table("The fight is over.")
    for survivor in context.world.survivors.values():
        end_situation(context, survivor)
