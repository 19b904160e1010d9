"""Sheets, views and exported stats. Only GMs see a monster's stats and the stock."""

from collections import defaultdict

from pbem.rules import Audience, Offer, Panel, Row, View
from pbem.rules.names import format_list
from pbem.rules.ruleset import StatValues
from pbem.rules.toolkit.enemies import format_enemy_names
from pbem.rules.toolkit.panels import select_sheet_rows
from pbem.rules.views import build_background_rows
from pbem.rules.wording import counted
from pbem.rulesets.house.mechanics.advancement import list_advanceable_skills
from pbem.rulesets.house.mechanics.gear import BULLETS, FOOD, format_item, format_items
from pbem.rulesets.house.mechanics.weapons import choose_suggested_weapon
from pbem.rulesets.house.models import (
    MAX_FOOD_PER_DAY,
    MINUTES_PER_DAY,
    Ally,
    Character,
    HouseWorld,
    Monster,
    Skill,
    Stock,
)
from pbem.rulesets.house.rulebook import STATS

MAX_MONSTER_ROW_COUNT = 15
MAX_ADVANCE_OFFER_COUNT = 3

_MONSTER_NOUNS_BY_LEVEL = {1: "zombie", 2: "level 2 monster", 3: "level 3 monster"}


# Exported stats


def export_character(character: Character) -> StatValues:
    return {
        **{stat.lower(): value for stat, value in character.stats.items()},
        "hp": character.hp,
        "max_hp": character.max_hp,
        "defense": character.defense.name,
        "weight_limit": character.weight_limit,
        "load": character.carried_pounds,
        "bullets": character.count_items(BULLETS),
        "food": character.count_items(FOOD),
        "skills": {name: skill.die_sides for name, skill in character.skills.items()},
        "checks": {name: skill.mark_count for name, skill in character.skills.items()},
        "rolls": character.advancement_roll_count,
        "stat_points": character.stat_points,
        "condition": character.condition or ("escaped" if character.has_escaped else "up"),
    }


def export_monster(monster: Monster) -> StatValues:
    return {"hits": monster.remaining_hits, "kind": monster.kind_name, "far": monster.is_far}


# Sheets


def build_sheet(character: Character, audience: Audience) -> Panel:
    rows = [Row("HP", character.hp, character.max_hp)]
    if character.condition:
        rows.append(Row("Condition", character.condition))
    rows += [Row(stat, value) for stat, value in character.stats.items()]
    skills_text = ", ".join(_format_skill(name, skill) for name, skill in character.skills.items())
    rows += [
        Row("Defense", str(character.defense)),
        Row("Skills", skills_text or "none"),
        Row("Gear", ", ".join(map(format_item, character.gear)) or "none"),
        Row("Weight", f"{character.carried_pounds:g} of {character.weight_limit} lb"),
    ]
    if character.mark_count:
        rows.append(Row("Check marks", character.mark_count, character.max_mark_count))
    background_rows = build_background_rows(character.background_fields)
    return Panel(character.name, select_sheet_rows(audience, character.name, rows, background_rows))


def _format_skill(name: str, skill: Skill) -> str:
    text = f"{name} d{skill.die_sides}"
    return f"{text} ({counted(skill.mark_count, 'mark')})" if skill.mark_count else text


# Views


def build_view(world: HouseWorld, audience: Audience) -> View:
    headline = ""
    panels = []
    if world.is_fight_active:
        headline = "Fight!"
        panels.append(_build_monster_panel(world, audience))
    if ally_rows := [_build_ally_row(ally, audience) for ally in world.allies.values()]:
        panels.append(Panel("Other survivors", ally_rows))
    if audience.gm and (gm_rows := _build_gm_rows(world)):
        panels.append(Panel("Behind the screen", gm_rows))
    if character := world.characters.get(audience.character):
        return View(headline, _list_prompts(world, character), _list_offers(world, character), panels)
    return View(headline, panels=panels)


def format_ally(ally: Ally) -> str:
    """Return the stance, health, stats and skills of `ally`, for the GM."""
    stat_texts = [f"{stat} {value}" for stat, value in ally.stats.items()]
    skill_texts = [f"{name} d{skill.die_sides}" for name, skill in ally.skills.items()]
    health_text = ally.condition or f"{ally.hp} of {ally.max_hp} HP"
    return ", ".join([ally.stance, health_text, *stat_texts, f"Defense {ally.defense.name}", *skill_texts])


def format_stock(stock: Stock) -> str:
    """Return the non-zero counts of `stock`: `56 zombies and 1 level 2 monster`."""
    count_texts = (
        counted(stock.counts_by_level[level], noun)
        for level, noun in _MONSTER_NOUNS_BY_LEVEL.items()
        if stock.counts_by_level[level]
    )
    return format_list(count_texts) or "no monsters"


def _build_monster_panel(world: HouseWorld, audience: Audience) -> Panel:
    """Return a panel with one row for each group of monsters that `audience` cannot distinguish."""
    can_see_hits = audience.gm or world.options.show_hits
    names_by_group_key: defaultdict[tuple[str, bool, int], list[str]] = defaultdict(list)
    for name, monster in world.monsters.items():
        if monster.remaining_hits:
            visible_hits = monster.remaining_hits if can_see_hits else 0
            names_by_group_key[monster.kind_name, monster.is_far, visible_hits].append(name)
    groups = list(names_by_group_key.values())
    rows = [
        _build_monster_row(world, names, can_see_hits, audience) for names in groups[:MAX_MONSTER_ROW_COUNT]
    ]
    if omitted_count := sum(map(len, groups[MAX_MONSTER_ROW_COUNT:])):
        rows.append(Row("Others", omitted_count))
    if escaped_names := [name for name, character in world.characters.items() if character.has_escaped]:
        rows.append(Row("Got away", format_list(escaped_names)))
    return Panel("Monsters", rows)


def _build_monster_row(world: HouseWorld, names: list[str], can_see_hits: bool, audience: Audience) -> Row:
    monster = world.monsters[names[0]]
    details = []
    if len(names) > 1:
        details.append(f"{len(names):,} standing")
    details.append("far off" if monster.is_far else "close by")
    if can_see_hits:
        details.append(f"{counted(monster.remaining_hits, 'hit')} left")
    if audience.gm:
        details.append(str(world.get_monster_kind(names[0])))
    return Row(format_enemy_names(names), ", ".join(details))


def _build_ally_row(ally: Ally, audience: Audience) -> Row:
    if not audience.gm:
        return Row(ally.name, ally.condition or ("hurt" if ally.hp < ally.max_hp else "on their feet"))
    text = format_ally(ally)
    if ally.gear:
        text += f"; carries {format_items(ally.gear)}"
    return Row(ally.name, text)


def _build_gm_rows(world: HouseWorld) -> list[Row]:
    rows = []
    if world.stock:
        rows.append(Row(f"Left in the {world.stock.area_name}", format_stock(world.stock)))
    if world.elapsed_minutes:
        day_index, minute_of_day = divmod(world.elapsed_minutes, MINUTES_PER_DAY)
        rows.append(Row("Game time", f"day {day_index + 1}, hour {minute_of_day // 60}"))
    return rows


def _list_prompts(world: HouseWorld, character: Character) -> list[str]:
    if not character.is_conscious:
        recovery_hint = "" if character.is_dead else " Rest will bring them round."
        return [f"{character.name} is {character.condition}, and cannot act.{recovery_hint}"]
    prompts = []
    if character.has_escaped and world.is_fight_active:
        prompts.append("You have got away. If you attack, you rejoin the fight.")
    if character.is_overloaded:
        prompts.append("You carry too much to flee. Lighten the load with /drop or /give.")
    if skill_names := list_advanceable_skills(character):
        prompt = f"You can try to advance {format_list(skill_names, 'or')}."
        if roll_count := character.advancement_roll_count:
            prompt += f" You have earned {counted(roll_count, 'roll')}; a roll costs one check mark."
        prompts.append(prompt)
    if character.stat_points:
        prompts.append(f"You have {counted(character.stat_points, 'stat point')} to spend.")
    return prompts


def _list_offers(world: HouseWorld, character: Character) -> list[Offer]:
    if not character.is_conscious:
        return []
    offers = []
    if not character.has_escaped and world.is_fight_active:
        target_name = next(world.iterate_living_monsters())
        is_far = world.monsters[target_name].is_far
        weapon = choose_suggested_weapon(character, is_far)
        offers.append(Offer("Attack", f"/attack {target_name} with {weapon.name}"))
        if not character.is_overloaded:
            offers.append(Offer("Flee", "/flee"))
    missing_hp = character.max_hp - character.hp
    food_points = min(character.count_items(FOOD), missing_hp, MAX_FOOD_PER_DAY - character.food_eaten_today)
    if food_points:
        offers.append(Offer(f"Regain {food_points} HP", f"/eat {food_points}"))
    skill_names = list_advanceable_skills(character)[:MAX_ADVANCE_OFFER_COUNT]
    offers += [Offer(f"Advance {name}", f"/advance {name}") for name in skill_names]
    if character.stat_points:
        offers += [Offer(f"Raise {stat}", f"/raise {stat}") for stat in STATS]
    return offers
