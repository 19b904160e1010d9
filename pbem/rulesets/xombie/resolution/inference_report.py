"""The draft's report of what was inferred from a post."""

from pbem.rules import Offer, Post, Tone
from pbem.rules.names import format_list
from pbem.rules.toolkit.reader.blows import list_retreats_and_blows
from pbem.rules.toolkit.reader.labels import find_labelled_spans
from pbem.rules.wording import counted
from pbem.rulesets.xombie.actions import build_blow_menu
from pbem.rulesets.xombie.mechanics.battles import END_BATTLE_OFFER
from pbem.rulesets.xombie.mechanics.lexicon import MAX_ANALYSED_TEXT_LENGTH
from pbem.rulesets.xombie.mechanics.move import Move
from pbem.rulesets.xombie.models import XombieContext
from pbem.rulesets.xombie.moves.weapon_use import describe_weapon_use


def report_inferences(move: Move, context: XombieContext) -> None:
    """Report the inferences and remarks of `move` to the GM, with a `/correct` offer."""
    name = move.character_name
    if not move.post.by_default and (phrases := _describe_inferences(move)):
        offer = Offer("Correct this", f"/correct {name} {_suggest_correction(move)}")
        context.tell_gm(f"{name} {format_list(phrases)}.", name, tone=Tone.GUESS, offer=offer)
    for remark in move.remarks:
        context.tell_gm(remark, name)


def report_retreat(post: Post, context: XombieContext) -> None:
    """Tell the GM if `post` ends in a retreat. Only its last two paragraphs are parsed."""
    name = post.character
    if post.vetoed or not post.text:
        return
    menu = build_blow_menu(context.world, context.world.characters[name])
    intents = [
        intent for text in _split_ending(post.text) for intent in list_retreats_and_blows(text, name, menu)
    ]
    if intents[-1:] == ["flee"]:
        context.tell_gm(
            f"{name} seems to retreat. If the party gets away, end the battle.", name, offer=END_BATTLE_OFFER
        )


def _split_ending(text: str) -> list[str]:
    """Return the last two paragraphs of `text`: as one text, unless each is exactly one labelled action.

    Those actions are returned separately, because the reader has already parsed them for the move.
    """
    paragraphs = text.split("\n\n")[-2:]
    spans = find_labelled_spans(text)[-len(paragraphs) :]
    if [text[span.start : span.end] for span in spans] == paragraphs:
        return [span.text[-MAX_ANALYSED_TEXT_LENGTH:] for span in spans]
    return ["\n\n".join(paragraphs)[-MAX_ANALYSED_TEXT_LENGTH:]]


def _describe_inferences(move: Move) -> list[str]:
    phrases = []
    if move.has_inferred_actions:
        quantifier = "not all are" if move.has_labelled_action else "none is"
        phrases.append(f"takes {counted(len(move.actions), 'action')} ({quantifier} labelled)")
    if move.target and len(move.world.enemies) > 1:
        phrases.append(f"aims at {move.target.display_name}")
    return phrases + describe_weapon_use(move)


def _suggest_correction(move: Move) -> str:
    """Return the `/correct` argument that reverses the main inference of `move`."""
    if move.uses_gun:
        return "no gun"
    if move.used_weapons:
        return "no weapon"
    return "weapon" if move.character.held_weapons else "no unarmed"
