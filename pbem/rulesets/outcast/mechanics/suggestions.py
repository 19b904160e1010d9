"""The move that the draft suggests for a post that makes none."""

from pbem.rules import Offer, Post, Tone, Turn
from pbem.rulesets.outcast.models.effects import Effect
from pbem.rulesets.outcast.models.parsing import extract_keywords, list_statements
from pbem.rulesets.outcast.models.world import OutcastWorld


def suggest_move(turn: Turn[OutcastWorld], post: Post) -> None:
    """Offer the GM the first move whose name or cue is in `post`, unless the draft offers one already."""
    world = turn.world
    name = post.character
    survivor = world.survivors[name]
    has_offer = any(event.about == name and event.offer for event in turn.events)
    has_check = any(check.name == name for check in world.called_checks)
    if post.vetoed or post.passed or post.orders or survivor.incapacity or has_offer or has_check:
        return
    keywords = extract_keywords(" ".join(list_statements(post.text)))
    for move in world.list_moves(survivor):
        is_cued = any(extract_keywords(phrase) <= keywords for phrase in (move.name, *move.cues))
        if is_cued and move.roll_stat and not move.has_effect(Effect.HEAL):
            offer = Offer(move.name, f"/move {name} {move.name}")
            turn.tell_gm(f"{name} makes no move.", name, tone=Tone.GUESS, offer=offer)
            return
