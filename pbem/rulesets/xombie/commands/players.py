"""The players' commands that take effect immediately. Their orders are declared in `orders.py`."""

import re

from pbem.rules import Call, Refusal, When, Who, command, fold, match_name
from pbem.rules.names import find_matching_names, format_list
from pbem.rules.words import add_definite_article
from pbem.rulesets.xombie.commands.custom_traits import format_custom_trait
from pbem.rulesets.xombie.mechanics.levels import compute_prices, format_shortfall, improve_stat, learn_trait
from pbem.rulesets.xombie.mechanics.traits import TRAIT_CATALOGUE, Trait, match_trait_name, parse_trait_entry
from pbem.rulesets.xombie.mechanics.wielding import try_equip_weapon
from pbem.rulesets.xombie.models import Character, XombieWorld
from pbem.rulesets.xombie.orders import require_trait_for_command
from pbem.rulesets.xombie.rulebook import RULEBOOK
from pbem.rulesets.xombie.views.form import format_price_lists

_PURCHASE_SEPARATOR_PATTERN = re.compile(r"(?:,|\band\b)(?![^(]*\))")
_LEADING_FILLER_PATTERN = re.compile(
    r"^(?:(?:my|\+?\d+|xp|xombie|points?|on|for|of|to|a|one|the|buy|learn|skill:?)\s+|\d+xp\s+)+", re.I
)
_TRAILING_FILLER_PATTERN = re.compile(r"(?:\s\+?\d+)?(?:\s?xp|\spoints?)?(?:\splease)?\s*$", re.I)


@command("/spend muscle", Who.PLAYER, common=True)
def handle_spend(call: Call[XombieWorld]) -> None:
    """Spends XP on a point of muscle (4), synapse (5) or body (7), or on a Skill."""
    character = call.world.characters[call.character]
    text = " ".join(call.args[:300].split()).rstrip(".")
    if not text:
        _report_prices(call, character)
        return
    for purchase_text in _PURCHASE_SEPARATOR_PATTERN.split(text):
        _execute_purchase(call, character, purchase_text.strip())


@command("/equip WEAPON", Who.PLAYER)
def handle_equip(call: Call[XombieWorld]) -> None:
    """Takes a weapon in hand between fights. In one, write the change into your post."""
    character = call.world.characters[call.character]
    weapons = {weapon.name: weapon for weapon in character.weapons}
    weapon_text = re.sub(r"^(?:my|the) ", "", call.args, flags=re.I)
    weapon = weapons[match_name(weapon_text, weapons, "weapon")]
    if call.world.active_battle and not (weapon.is_held or weapon.is_free_to_draw):
        raise Refusal(
            f"In a fight, changing weapons takes actions: "
            f"write that you draw {add_definite_article(weapon.name)}."
        )
    if not try_equip_weapon(character, weapon):
        raise Refusal(f"{character.name} will not put down the {character.held_weapons[0].name} for it.")
    call.reply(f"In hand: {format_list(held_weapon.name for held_weapon in character.held_weapons)}.")


@command("/perceive", Who.PLAYER, When.QUERY)
def handle_perceive(call: Call[XombieWorld]) -> None:
    """Tells a Perceptive character, in private, how much each enemy has left."""
    require_trait_for_command(call.world.characters[call.character], "perceive")
    enemies = {enemy.name: enemy for enemy in call.world.standing_enemies}
    requested_enemies = [enemies[name] for name in find_matching_names(call.args, enemies) or enemies]
    sentences = [
        f"{enemy.name} {enemy.select_verb('has', 'have')} {enemy.points} {enemy.points_label} left."
        for enemy in requested_enemies
    ]
    call.tell_player(call.character, " ".join(sentences) or "No enemy is standing.")


@command("/traits [NAME]", Who.ANYONE, When.QUERY, reference=True)
def handle_traits(call: Call[XombieWorld]) -> None:
    """Lists the traits with their points, or explains one."""
    world = call.world
    if not fold(call.args):
        for line in format_price_lists(world):
            call.reply(line.removeprefix("- "))
        return
    name = match_trait_name(call.args, world.custom_traits)
    if name in world.custom_traits:
        call.reply(f"{name}: {format_custom_trait(world.custom_traits[name])}")
    else:
        call.reply(_format_rulebook_trait(TRAIT_CATALOGUE[name]))


def _format_rulebook_trait(trait_type: type[Trait]) -> str:
    summary = f"{trait_type.kind}, {format_list(map(str, trait_type.point_options), 'or')} points"
    if trait_type.required_species:
        summary += f", {trait_type.required_species} only"
    return f"{trait_type.name} ({summary}): {trait_type.description}"


def _report_prices(call: Call[XombieWorld], character: Character) -> None:
    """List the prices. If `character` can afford one, raise `Refusal` so that a reply can name it."""
    prices = compute_prices(call.world)
    price_list = ", ".join(f"{name[0].upper()}{name[1:]} {price}" for name, price in prices.items())
    text = f"You have {character.xp} XP. The prices are {price_list}."
    if character.xp >= min(prices.values()):
        raise Refusal(f"Say which stat or Skill. {text}")
    call.reply(text)


def _execute_purchase(call: Call[XombieWorld], character: Character, purchase_text: str) -> None:
    prices = compute_prices(call.world)
    name_text, bracket, detail = _LEADING_FILLER_PATTERN.sub("", purchase_text).partition("(")
    name = _match_purchase_name(_TRAILING_FILLER_PATTERN.sub("", name_text), prices)
    price = prices[name]
    if character.xp < price:
        raise Refusal(format_shortfall(character, name, price))
    number_match = re.search(r"\d+", purchase_text.partition("(")[0])
    if number_match and int(number_match[0]) not in (1, price):
        raise Refusal(f"Buy one thing at a time. That one costs {price} XP.", form=f"/spend {name}")
    if name in RULEBOOK.stat_prices:
        new_value = improve_stat(character, name)
        confirmation = f"{name.title()} is now {new_value}"
    else:
        learn_trait(character, parse_trait_entry(call.world, f"{name} {bracket}{detail}"))
        confirmation = f"You have learned {name}"
    character.xp -= price
    character.round_purchases.append(name)
    call.reply(f"{confirmation}, for {price} XP. You have {character.xp} XP left.")


def _match_purchase_name(name_text: str, prices: dict[str, int]) -> str:
    """Return the key of `prices` that `name_text` or its singular matches, or raise `Refusal`."""
    if not find_matching_names(name_text, prices):
        singular_matches = find_matching_names(name_text.removesuffix("s"), prices)
        if len(singular_matches) == 1:
            return singular_matches[0]
    return match_name(name_text, prices, "stat or Skill")
