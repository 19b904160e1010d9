"""`/weapon`, which gives an item the stats of a weapon kind."""

from pbem.rules import Call, Refusal, When, Who, command, split_name
from pbem.rulesets.zombiepocalypse.mechanics.inventory import MAX_WEAPON_COUNT
from pbem.rulesets.zombiepocalypse.mechanics.item_parsing import match_item
from pbem.rulesets.zombiepocalypse.models import Survivor, ZombiepocalypseWorld
from pbem.rulesets.zombiepocalypse.rulebook import RULEBOOK, find_kind


@command("/weapon Ann shovel axe", Who.GM, When.CIRCUMSTANCE)
def handle_weapon(call: Call[ZombiepocalypseWorld]) -> None:
    """Give an item a weapon's figures. In reply to a draft, it counts for that round."""
    name, text = split_name(call.args, call.world.survivors)
    description = set_weapon_kind(call.world.survivors[name], text)
    call.tell_player(name, f"{name}'s weapon is now {description}.")


def set_weapon_kind(survivor: Survivor, text: str) -> str:
    """Give an item the stats of a weapon kind: `shovel axe` makes the shovel an axe."""
    item_names = dict.fromkeys(item.name for item in survivor.items)
    name, kind_text = split_name(text.replace(" as ", " "), item_names, "item")
    item = match_item(name, survivor.items)
    kind = find_kind(kind_text)
    if kind not in RULEBOOK.weapons or kind == "fists":
        raise Refusal(f"Say which weapon the {name} is like, such as a club, an axe or a sword.")
    if not item.weapon_spec:
        if len(survivor.weapons) >= MAX_WEAPON_COUNT:
            raise Refusal(f"{survivor.name} has four weapons already.")
        item.is_ruined = True
    if item.kind != kind or item.is_ammunition:
        item.kind = kind
        item.is_ammunition = False
        item.charges = None
        item.loaded_shots = item.attack_spec.shots_per_clip
    return f"the {name} ({kind})"
