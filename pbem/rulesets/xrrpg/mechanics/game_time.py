"""Advancing the game clock, which expires effects, checks injuries, adds wear and completes rests."""

from collections.abc import Collection, Iterable, Mapping
from datetime import timedelta

from pbem.rules.spans import format_duration
from pbem.rulesets.xrrpg.mechanics.health import (
    clear_acute_injury,
    heal_character,
    inflict_injury,
    knock_out_character,
)
from pbem.rulesets.xrrpg.mechanics.injuries import roll_injury_check
from pbem.rulesets.xrrpg.mechanics.resting import REST_DURATION_SECONDS, complete_rest, compute_rest_cooldown
from pbem.rulesets.xrrpg.models import Character, Effect, XeonContext, XeonWorld
from pbem.rulesets.xrrpg.rulebook import MAX_WEAR, SECONDS_PER_DAY, SECONDS_PER_TURN

MAX_INJURY_CHECK_COUNT = 100  # per injury, each time that the clock advances
SCENE_ROUND_SECONDS = 300  # deducted from each timed effect by a round outside a fight


def format_seconds(seconds: int) -> str:
    return format_duration(timedelta(seconds=seconds))


def advance_clock(context: XeonContext, seconds: int, sleeping_names: Collection[str] = ()) -> None:
    """Add `seconds` to the game clock. The characters in `sleeping_names` accumulate no wear."""
    context.world.clock_seconds += seconds
    for character in context.world.living_characters:
        _remove_expired_effects(context, character)
        _roll_due_injury_checks(context, character)
        if character.name not in sleeping_names and not character.is_dead:
            day_count, character.awake_seconds = divmod(character.awake_seconds + seconds, SECONDS_PER_DAY)
            set_wear(context, character, character.wear + day_count)


def shorten_effects(context: XeonContext, effects: Iterable[Effect]) -> None:
    """Deduct `SCENE_ROUND_SECONDS` from each timed one of `effects`, without advancing the game clock."""
    for effect in effects:
        if effect.expires_at is not None:
            effect.expires_at -= SCENE_ROUND_SECONDS
    for character in context.world.living_characters:
        _remove_expired_effects(context, character)


def set_wear(context: XeonContext, character: Character, wear: int) -> None:
    """Set `wear`, capped at `MAX_WEAR`. Withering starts at the cap, and ends below it."""
    previous_wear = character.wear
    character.wear = min(wear, MAX_WEAR)
    if character.wear > previous_wear:
        context.tell_table(f"{character.name}'s wear rises to {character.wear}.", character.name)
    if previous_wear < character.wear == MAX_WEAR:
        inflict_injury(context, character, "Withering")
        knock_out_character(context, character)
    elif character.wear < previous_wear == MAX_WEAR:
        clear_acute_injury(character)
        heal_character(context, character, 0)


def pass_time(context: XeonContext, seconds: int, declared_rests: Mapping[str, str]) -> None:
    """Advance the clock by `seconds` outside the turn sequence, and apply rests.

    `declared_rests` maps a character name to a rest type. A character who cannot act also rests, with the
    longest rest type that fits in `seconds`.
    """
    world = context.world
    rest_types = dict(declared_rests)
    is_rest_possible = not world.is_in_fight and seconds >= min(REST_DURATION_SECONDS.values())
    for character in world.living_characters:
        if is_rest_possible and not world.can_act(character):
            rest_types.setdefault(character.name, _select_longest_rest(world, character, seconds))
        if rest_types.get(character.name) == "deep":
            character.awake_seconds = 0
            set_wear(context, character, 0)
        _roll_dying_checks(context, character, seconds)
    period_start = world.clock_seconds
    advance_clock(context, seconds, [name for name, rest_type in rest_types.items() if rest_type == "deep"])
    for character in world.living_characters:
        if rest_type := rest_types.get(character.name):
            complete_rest(context, character, rest_type, period_start)
        elif is_rest_possible and character.is_down and not world.is_collapsed(character):
            heal_character(context, character, 1)


def _select_longest_rest(world: XeonWorld, character: Character, seconds: int) -> str:
    """Return the longest rest type whose cooldown and duration fit in `seconds`, or ""."""
    for rest_type, duration in reversed(REST_DURATION_SECONDS.items()):
        if compute_rest_cooldown(world, character, rest_type) + duration <= seconds:
            return rest_type
    return ""


def _remove_expired_effects(context: XeonContext, character: Character) -> None:
    for effect in list(character.effects):
        if effect.expires_at is not None and effect.expires_at <= context.world.clock_seconds:
            character.effects.remove(effect)
            context.tell_table(f"This wears off for {character.name}: {effect.text}.", character.name)


def _roll_due_injury_checks(context: XeonContext, character: Character) -> None:
    for _ in range(MAX_INJURY_CHECK_COUNT):
        injury = character.injury
        if not (injury and injury.is_slow and injury.next_check_at <= context.world.clock_seconds):
            return
        roll_injury_check(context, character)


def _roll_dying_checks(context: XeonContext, character: Character, seconds: int) -> None:
    for _ in range(min(seconds // SECONDS_PER_TURN, MAX_INJURY_CHECK_COUNT)):
        if not character.is_dying:
            return
        roll_injury_check(context, character)
