"""Damage, healing, inflicting critical injuries, and death."""

from pbem.rules import Offer, Sum, Tone
from pbem.rulesets.xrrpg.models import Character, Enemy, Injury, XeonContext
from pbem.rulesets.xrrpg.rulebook import RULEBOOK, SECONDS_PER_HOUR

MIN_CRITICAL_MARGIN = 15
MAX_NON_CRITICAL_DAMAGE = 20
DEFAULT_INJURY = "Bleeding Out"
BODY_PARTS = ("head", "spine", "left arm", "right arm", "left leg", "right leg")


def damage_enemy(context: XeonContext, enemy: Enemy, damage: int, attacker_name: str = "") -> None:
    was_active = enemy.hp > 0
    enemy.hp = max(0, enemy.hp - damage)
    context.tell_gm(f"{enemy.name} has {enemy.hp} of {enemy.max_hp} HP left.", attacker_name)
    if was_active and not enemy.hp:
        context.tell_table(f"{enemy.name} falls.", attacker_name)
        enemy.clear_states()
        context.world.release_grapples(enemy.name)


def damage_character(context: XeonContext, character: Character, damage: int, margin: int = 0) -> None:
    """Apply `damage` and its consequences. `margin` is the attack total minus the Defense DC."""
    character.hp = max(0, character.hp - damage)
    character.remove_effects("asleep")
    is_critical = margin >= MIN_CRITICAL_MARGIN or damage > MAX_NON_CRITICAL_DAMAGE
    if is_critical and not character.injury:
        _apply_critical_hit(context, character)
    if not character.hp and not character.is_down:
        knock_out_character(context, character)


def knock_out_character(context: XeonContext, character: Character) -> None:
    if _is_player_absent(context, character):
        clear_acute_injury(character)
    character.is_down = True
    context.world.release_grapples(character.name)
    status = f"dying of {character.injury.name}" if character.injury and character.is_dying else "unconscious"
    context.tell_table(f"{character.name} goes down, {status}.", character.name)


def inflict_injury(context: XeonContext, character: Character, injury_name: str) -> None:
    name = character.name
    if _is_player_absent(context, character):
        context.tell_gm(f"{name}'s player is missing, so there is no {injury_name}.", name)
        return
    next_check_at = context.world.clock_seconds + RULEBOOK.injuries[injury_name].interval_seconds
    character.injury = Injury(name=injury_name, next_check_at=next_check_at)
    context.tell_table(f"{name} has a critical injury: {injury_name}.", name)
    if injury_name == "Maimed":
        _roll_maiming(context, name, character.injury)


def set_injury(context: XeonContext, character: Character, injury_name: str) -> None:
    """Change the critical injury of `character` to `injury_name`, or cure it if that is empty."""
    current_name = character.injury.name if character.injury else ""
    if injury_name == current_name:
        return
    if injury_name:
        inflict_injury(context, character, injury_name)
    else:
        character.injury = None
        context.tell_table(f"{character.name} is cured of {current_name}.", character.name)


def heal_character(context: XeonContext, character: Character, amount: int) -> None:
    """Restore `amount` HP to `character`. If this revives them, they wake with half their stamina."""
    character.hp = min(character.max_hp, character.hp + amount)
    if character.hp == character.max_hp:
        clear_acute_injury(character)
    if character.is_down and character.hp:
        character.is_down = False
        character.stamina //= 2
        context.world.normalize_stamina(character)
        context.tell_table(f"{character.name} comes round.", character.name)


def clear_acute_injury(character: Character) -> None:
    """Remove an injury that is checked every turn. A slow injury remains, because it requires a cure."""
    if character.injury and not character.injury.is_slow:
        character.injury = None


def kill_character(context: XeonContext, character: Character, cause: str) -> None:
    """Kill `character`, or only knock them out if their player is absent."""
    character.is_dead = not _is_player_absent(context, character)
    incapacitate_character(context, character)
    outcome = "dies of" if character.is_dead else "is unconscious, but survives"
    context.tell_table(f"{character.name} {outcome} {cause}.", character.name)


def incapacitate_character(context: XeonContext, character: Character) -> None:
    """Set `character` to 0 HP and down, with no injury or grapple. No event is emitted."""
    character.hp = 0
    character.is_down = True
    character.injury = None
    context.world.release_grapples(character.name)


def _is_player_absent(context: XeonContext, character: Character) -> bool:
    """Return whether the character's post is automatic, or is an absent pass although they can act.

    Such a character never dies, and takes no injury that could kill them later.
    """
    can_act = context.world.can_act(character)
    return any(
        post.auto or (post.absent and can_act) for post in context.posts if post.character == character.name
    )


def _roll_maiming(context: XeonContext, character_name: str, injury: Injury) -> None:
    """Roll the body part of `injury` and its deadline for surgery."""
    body_part_roll = context.dice.roll(character_name, "injury", 1, len(BODY_PARTS))
    hours_roll = context.dice.roll(character_name, "injury", 1, 4)
    injury.body_part = BODY_PARTS[body_part_roll.total - 1]
    injury.next_check_at = context.world.clock_seconds + hours_roll.total * SECONDS_PER_HOUR
    context.tell_table(f"It is the {injury.body_part}", character_name, Sum.of([body_part_roll.term()]))
    context.tell_table("Hours left for surgery", character_name, Sum.of([hours_roll.term()]))


def _apply_critical_hit(context: XeonContext, character: Character) -> None:
    """Inflict the injury that the GM ruled. Without a ruling, inflict `DEFAULT_INJURY` and prompt the GM."""
    name = character.name
    ruled_injury = context.world.rulings.injuries.pop(name, None)
    if ruled_injury is not None:
        if ruled_injury:
            inflict_injury(context, character, ruled_injury)
        return
    inflict_injury(context, character, DEFAULT_INJURY)
    if character.injury:
        alternatives = [injury_name for injury_name in RULEBOOK.injuries if injury_name != DEFAULT_INJURY]
        context.tell_gm(
            f"{name}'s critical injury is {DEFAULT_INJURY} unless you pick none or one of these: "
            f"{', '.join(alternatives)}.",
            name,
            tone=Tone.DECISION,
            offer=Offer("Pick the injury", f"/injury {name} {DEFAULT_INJURY}"),
        )
