"""Damage, dressings and embalming fluid."""

from pbem.rules import Refusal
from pbem.rules.wording import counted
from pbem.rulesets.xombie.mechanics.traits import build_traits, can_act, get_dressing_delay_rounds
from pbem.rulesets.xombie.models import (
    KNOCKOUT_COUNTER,
    Character,
    XombieContext,
    XombieWorld,
    increment_counter,
)


def apply_wound(character: Character, context: XombieContext, post_author: str, can_kill: bool) -> None:
    """Remove 1 Body from `character`, and report it beside the post of `post_author`.

    `can_kill` is false for a character whose player is absent, which suspends the `lethal` house rule.
    """
    if not character.is_standing:
        return
    character.body -= 1
    if character.is_standing:
        context.tell_table(f"{character.name} loses 1 Body, and has {character.body} left.", post_author)
        return
    increment_counter(character.fight_counters, KNOCKOUT_COUNTER)
    record_casualty(context.world, character)
    character.is_dead = context.world.options.lethal and can_kill
    if context.world.active_battle:
        for trait in build_traits(character):
            trait.on_knocked_out()
    outcome = "is killed" if character.is_dead else "is knocked out"
    if can_act(character):
        outcome += ", but is not done yet"
    context.tell_table(f"{character.name} loses 1 Body and {outcome}.", post_author)
    if not character.is_dead:
        _report_recovery_options(character, context, post_author)


def record_casualty(world: XombieWorld, character: Character) -> None:
    battle = world.active_battle
    if battle and character.name not in battle.casualty_names:
        battle.casualty_names.append(character.name)


def _report_recovery_options(character: Character, context: XombieContext, post_author: str) -> None:
    """Tell the GM how the knocked-out `character` recovers, and how to overrule it.

    The player is told by the view, which is built after any `/kill`.
    """
    name = character.name
    recovery_command = f"/inject {name}" if character.is_variant else "/time 12h"
    context.tell_gm(
        f'{name} can recover with "{recovery_command}". "/adjust {name} body full" heals at once, '
        f'and "/kill {name}" makes it a death.',
        post_author,
    )


def advance_dressings(context: XombieContext) -> None:
    """At the end of a round, restore 1 Body for each dressing whose delay, normally 0, has elapsed."""
    for character in context.world.characters.values():
        if character.has_new_dressing:
            character.has_new_dressing = False
            character.rounds_until_healing = 1 + get_dressing_delay_rounds(character)
        if character.rounds_until_healing:
            character.rounds_until_healing -= 1
            if character.rounds_until_healing:
                context.tell_table(f"{character.name} is slow to mend, and needs another round.")
            elif character.restore_body(1):
                context.tell_table(f"{character.name} regains 1 Body, and has {character.body}.")
        if not character.healable_damage:
            character.treatment_rounds = 0


def select_injection_supplier(injector: Character, patient: Character) -> Character:
    """Return the character whose fluid the injection uses. Raise `Refusal` if it cannot be given."""
    if not patient.is_variant:
        raise Refusal(f"Embalming fluid is only for Variants, and {patient.name} is Living.")
    if patient.is_dead:
        raise Refusal(f"{patient.name} is past the help of any fluid.")
    if patient.needs_vat:
        raise Refusal(f"{patient.name} has rotted too far for a needle, and needs hours in a vat.")
    if not injector.injection_count and not patient.injection_count:
        raise Refusal(f"{injector.name} has no injections left.")
    return injector if injector.injection_count else patient


def inject_fluid(injector: Character, patient: Character, context: XombieContext) -> None:
    """Restore 1 Body and 1 point of each rotted stat to `patient`. Raise `Refusal` if that is illegal."""
    supplier = select_injection_supplier(injector, patient)
    supplier.injection_count -= 1
    patient.minutes_since_injection = 0
    gains = [f"1 {stat.title()}" for stat, loss in patient.rotted_stats.items() if loss]
    patient.rotted_stats = {stat: loss - 1 for stat, loss in patient.rotted_stats.items() if loss > 1}
    if patient.extra_doses and not patient.is_standing:
        patient.extra_doses -= 1
        effect = ", but needs another to get up"
    else:
        if patient.restore_body(1):
            gains.insert(0, "1 Body")
        effect = f" and regains {' and '.join(gains)}" if gains else ""
    supply_note = f"{supplier.name} has {counted(supplier.injection_count, 'injection')} left."
    context.tell_table(f"{patient.name} takes an injection{effect}. {supply_note}", injector.name)


def soak_in_vat(character: Character) -> None:
    character.needs_vat = False
    character.rotted_stats = {}
    character.minutes_since_injection = 0
    character.extra_doses = 0
    character.restore_body(character.healable_damage)
