"""The GM's `/attack`, `/ac` and `/initiative`."""

import re
from contextlib import suppress
from itertools import cycle

from pbem.rules import Call, Refusal, When, Who, command, fold, whole_number
from pbem.rules.names import split_name
from pbem.rules.toolkit.enemies import format_enemy_names
from pbem.rules.toolkit.name_groups import split_name_groups
from pbem.rules.words import Words
from pbem.rulesets.freeform.commands.adjustments import set_attacks
from pbem.rulesets.freeform.mechanics.attacks import build_attack, list_attack_lines
from pbem.rulesets.freeform.mechanics.initiative import roll_initiative, set_initiative
from pbem.rulesets.freeform.models import AC, EnemyAttack, FreeformWorld, Visibility
from pbem.rulesets.freeform.orders import extract_attack_options, format_new_attack, match_weapon
from pbem.rulesets.freeform.sheets.attack_lines import split_named_attack

MAX_ENEMY_ATTACK_COUNT = 200  # per round

_AT = r" (?:at|on|against|vs\.?|attacks?|->) "
_WEAPON_PATTERN = re.compile(rf"(?:^| )with (.+?)(?={_AT}|$)", re.IGNORECASE)
_CANCEL_WORDS = ("off", "none", "cancel", "clear", "end")


def _is_attacker_missing(world: FreeformWorld, args: str) -> bool:
    with suppress(Refusal):
        return not split_name_groups(args, world.enemies, world.enemies)[0]
    return True


def _is_attack_deferred(world: FreeformWorld, args: str) -> bool:
    """Return whether `args` needs an enemy or an attack line that only the next round's world can have."""
    if _is_attacker_missing(world, args):
        return True
    attacker = world.enemies[split_name_groups(args, world.enemies, world.enemies)[0][0]]
    return not (list_attack_lines(attacker) or split_named_attack(_split_weapon(args)[1]))


@command(
    "/attack ENEMY at NAME [with WEAPON]",
    Who.GM,
    When.CIRCUMSTANCE,
    common=True,
    is_deferred=_is_attack_deferred,
    has_roll=lambda world: bool(world.enemy_attacks),
)
def handle_attack(call: Call[FreeformWorld]) -> None:
    """Have enemies attack in this round: "Goblin 1-2 at Sue, Goblin 3 at Raj"."""
    world = call.world
    _reject_character_attacker(world, Words(call.args).text)
    clauses = _split_clauses(Words(call.args).text, world)
    attacks: list[EnemyAttack] = []
    attacker_names: list[str] = []
    last_weapon_text = _split_weapon(clauses[-1])[1]
    for clause in clauses:
        attackers, text = split_name_groups(clause, world.enemies, world.enemies, "enemy")
        attacker_names += attackers
        if fold(text) not in _CANCEL_WORDS:
            has_attack = any(list_attack_lines(world.enemies[name]) for name in attackers)
            if split_named_attack(last_weapon_text) and not (has_attack or _split_weapon(text)[1]):
                text += f" with {last_weapon_text}"
            attacks += _parse_attacks(world, attackers, _add_attack_line(call, attackers, text))
    replaced_attacks = [attack for attack in world.enemy_attacks if attack.attacker in attacker_names]
    world.enemy_attacks = [
        attack for attack in world.enemy_attacks if attack not in replaced_attacks
    ] + attacks
    if len(world.enemy_attacks) > MAX_ENEMY_ATTACK_COUNT:
        raise Refusal(f"A round holds up to {MAX_ENEMY_ATTACK_COUNT} attacks by enemies.")
    if replaced_attacks:
        names_text = format_enemy_names(list(dict.fromkeys(attack.attacker for attack in replaced_attacks)))
        call.reply(
            f'The earlier attack of {names_text} is dropped. For two, write "x2" or list both in one command.'
        )
    if attacks and not call.posts:  # a revised draft shows the attacks themselves
        texts = (f"{attack.attacker} at {attack.target} with {attack.weapon}" for attack in attacks)
        call.reply(f"Rolled when the round closes: {'; '.join(texts)}.")


def _reject_character_attacker(world: FreeformWorld, args: str) -> None:
    """Raise a `Refusal` whose form is `/act` if the attacker that starts `args` is a character."""
    if not _is_attacker_missing(world, args):
        return
    try:
        name, text = split_name(args, world.characters)
    except Refusal:
        return
    text, weapon_text = _split_weapon(text)
    target_text = re.sub(f"(?i)^{_AT}", "", f" {text}").strip()
    command = f"/attack {target_text} with {weapon_text}" if weapon_text else f"/attack {target_text}"
    message = f"{name} is a character, whose attack needs /act."
    if not (list_attack_lines(world.characters[name]) or split_named_attack(weapon_text)):
        command = format_new_attack(world, target_text, weapon_text)
        message += " The sheet has no attack, so give the dice too."
    raise Refusal(message, f"/act {name} {command}")


def _split_weapon(text: str) -> tuple[str, str]:
    """Return `text` without its `with WEAPON` clause, and the text after `with`."""
    match = _WEAPON_PATTERN.search(text)
    return (f"{text[: match.start()]}{text[match.end() :]}".strip(), match[1]) if match else (text, "")


def _add_attack_line(call: Call[FreeformWorld], attackers: list[str], text: str) -> str:
    """Give `attackers` the line of `at Sue with Grasp d20+3, 1d6`, and return `text` without its dice.

    If `text` has no such line, raise `Refusal` unless each standing attacker has an attack.
    """
    enemies = call.world.enemies
    target_text, weapon_text = _split_weapon(text)
    if (attack := split_named_attack(weapon_text)) and set_attacks(call, attackers, weapon_text):
        return f"{target_text} with {attack[0]}"
    names = [name for name in attackers if not (enemies[name].is_down or list_attack_lines(enemies[name]))]
    if not names:
        return text
    line = f"{weapon_text or 'Strike'} {call.world.system.example_attack}"
    raise Refusal(
        f"{format_enemy_names(names)} {'has' if len(names) == 1 else 'have'} no attack. Add one to the "
        "command: its name, its roll to hit and its damage.",
        f"/attack {', '.join(attackers)} {target_text} with {line}",
    )


def _split_clauses(text: str, world: FreeformWorld) -> list[str]:
    """Split `Goblin 1 at Sue, Goblin 2 at Raj` at a separator before an enemy's name."""
    parts = re.split(f"({_AT})", text, flags=re.IGNORECASE)
    clauses = [parts[0]]
    for index in range(1, len(parts), 2):
        part = parts[index + 1]
        separators = re.finditer(r"[,;](?: and)? | and ", part) if index + 2 < len(parts) else ()
        separator = next(
            (match for match in separators if not _is_attacker_missing(world, part[match.end() :])), None
        )
        clauses[-1] += parts[index] + (part[: separator.start()] if separator else part)
        clauses += [part[separator.end() :]] if separator else []
    return clauses


def _parse_attacks(world: FreeformWorld, attackers: list[str], text: str) -> list[EnemyAttack]:
    """Parse `text`, such as `at Sue and Raj with Bow`, assigning targets to `attackers` round-robin."""
    text, modifiers, repeat_count = extract_attack_options(text)
    weapon_text, *target_texts = re.split(_AT, f" {text}", maxsplit=1, flags=re.IGNORECASE)
    targets, remaining_text = split_name_groups(
        "".join(target_texts) or text, world.combatants, world.characters, "target"
    )
    weapon_text = re.sub(
        r"(?i)^(?:with|using) ", "", f"{weapon_text if target_texts else ''} {remaining_text}".strip()
    )
    standing_attackers = [name for name in attackers if not world.enemies[name].is_down]
    if not standing_attackers:
        raise Refusal(f"{format_enemy_names(attackers)} cannot attack while down.")
    pairs = (
        list(zip(cycle(standing_attackers), targets))
        if len(targets) > len(standing_attackers)
        else list(zip(standing_attackers, cycle(targets)))
    )
    attacks = []
    for attacker, target in pairs:
        weapon = match_weapon(world, attacker, weapon_text)
        build_attack(world, world.enemies[attacker], weapon, modifiers)
        attacks += [
            EnemyAttack(attacker=attacker, target=target, weapon=weapon, modifiers=modifiers)
        ] * repeat_count
    return attacks


def _is_target_missing(world: FreeformWorld, args: str) -> bool:
    with suppress(Refusal):
        return not split_name_groups(args, world.combatants, world.characters)[0]
    return True


@command("/ac NAME|all 12", Who.GM, When.CIRCUMSTANCE, is_deferred=_is_target_missing)
def handle_ac(call: Call[FreeformWorld]) -> None:
    """Set an AC. In a reply to a draft, it also decides the attacks of that round."""
    world = call.world
    names, text = split_name_groups(call.args, world.combatants, world.characters)
    value = whole_number(text.rstrip("."), "An AC")
    for name in names:
        entry = world.combatants[name].find_entry(AC)
        world.combatants[name].set_entry(entry.label if entry else "AC", str(value))
        call.reply(f"{name}'s AC is {value}.")
        if name in world.characters:
            call.tell_player(name, f"Your AC is {value}.")


def _has_no_standing_enemy(world: FreeformWorld, args: str) -> bool:
    return all(enemy.is_down for enemy in world.enemies.values())


@command(
    "/initiative [NAME 15, …|off]", Who.GM, When.CIRCUMSTANCE, common=True, is_deferred=_has_no_standing_enemy
)
def handle_initiative(call: Call[FreeformWorld]) -> None:
    """Roll the order of the fight, for those who are not yet in it or else anew."""
    world = call.world
    text = Words(call.args).rest
    if fold(text) in _CANCEL_WORDS:
        world.initiative = {}
        call.reply("There is no order of initiative now.")
        return
    enemy_names = [
        name
        for name, enemy in world.enemies.items()
        if not enemy.is_down and enemy.visibility is not Visibility.HIDDEN
    ]
    names = [*world.characters, *enemy_names]
    if fold(text) in ("", "all", "everyone", "roll"):
        roll_initiative(call, [name for name in names if name not in world.initiative] or names)
        text = ""
    while text:
        group, text = split_name_groups(text, world.combatants, world.characters)
        if match := re.match(r"(-?\d+)[ ,;]*", text):
            text = text[match.end() :]
            for name in group:
                set_initiative(world, name, whole_number(match[1], "Initiative"))
        else:
            roll_initiative(call, group)
    order_text = ", ".join(
        name for name in world.initiative if world.is_shown(name) and not world.combatants[name].is_down
    )
    call.tell_table(f"The order is {order_text}.")
