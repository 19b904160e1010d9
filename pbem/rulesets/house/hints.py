"""Receipt remarks on prose that asks for something which only a command does."""

import re

from pbem.rules import ActionMenu, ActionOption, Post
from pbem.rules.prose import remove_speech
from pbem.rules.toolkit.reader.blows import find_intents
from pbem.rules.toolkit.reader.names import find_mentioned_names
from pbem.rulesets.house.mechanics.weapons import GUNS_SKILL
from pbem.rulesets.house.models import Character, HouseWorld
from pbem.rulesets.house.rulebook import STATS_BY_SKILL

_MAX_TEXT_LENGTH = 600  # only this many of a post's last characters are searched
_FIRST_AID_SKILL = "First Aid"
_ROLL_REQUEST_PATTERN = re.compile(
    r"(?i)\b(?:can|could|may|should|do) I (?:roll|check|use|try|make|get)\b([^.!?\n]{1,40})"
)
_TREATMENT_PATTERN = re.compile(r"(?i)\b(?:first.aid|patch|bandag|stitch|splint|tourniquet|heal|treat)")
_TAKEN_ITEM_PATTERN = re.compile(r"(?i)\b(?:take|grab|borrow)s? (\w+)['’]s ((?:\w+ ?){1,3})")


def list_hints(world: HouseWorld, character: Character, post: Post) -> list[str]:
    """Return a remark for each request in the prose of `post` that has no effect."""
    if not post.text or not character.is_conscious:
        return []
    text = remove_speech(post.text)[-_MAX_TEXT_LENGTH:]
    check_hint = "" if post.order("check") else _explain_check(world, character, text)
    return list(filter(None, [_explain_taken_item(world, character, text), check_hint]))


def _explain_check(world: HouseWorld, character: Character, text: str) -> str:
    """Return how to roll the skill that `text` asks about or, if it treats a wound, First Aid."""
    skill_names = [name for name in dict.fromkeys([*character.skills, *STATS_BY_SKILL]) if name != GUNS_SKILL]
    for request in _ROLL_REQUEST_PATTERN.findall(text):
        if names := find_mentioned_names(request, skill_names):
            return f'To roll it, reply "/check {names[0]}".'
    if not _TREATMENT_PATTERN.search(text):
        return ""
    menu = ActionMenu((ActionOption("/check", ("heal",)),), (), tuple(world.people.keys() - {character.name}))
    if "heal" in find_intents(text, character.name, menu):
        return f'Only food, rest or the GM restores HP. To roll, reply "/check {_FIRST_AID_SKILL}".'
    return ""


def _explain_taken_item(world: HouseWorld, character: Character, text: str) -> str:
    """Return who can move the item that `text` takes from another person's gear, or ""."""
    for owner_text, item_text in _TAKEN_ITEM_PATTERN.findall(text):
        for name in find_mentioned_names(owner_text, world.people):
            item_names = find_mentioned_names(item_text, [item.name for item in world.people[name].gear])
            if item_names and name != character.name:
                return f"The {item_names[0]} stays with {name} until its owner or the GM gives it to you."
    return ""
