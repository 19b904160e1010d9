"""The draft's requests for a cost or a find, and their removal once a ruling answers them."""

from collections import Counter
from dataclasses import dataclass

from pbem.rules import Event, Offer, Turn
from pbem.rulesets.outcast.models.world import OutcastWorld

FIND_OFFER = Offer("Food", "/resources food +1")


def create_cost_offer(name: str) -> Offer:
    return Offer(f"Harm {name}", f"/harm {name} 1")


@dataclass(frozen=True, slots=True)
class Assets:
    """A snapshot of the values with which a GM can pay a cost or award a find."""

    supplies: Counter[str]
    trust: Counter[tuple[str, str]]  # by (truster, trusted)
    gear_counts: Counter[str]  # by owner

    @classmethod
    def from_world(cls, world: OutcastWorld) -> "Assets":
        survivors = world.survivors
        trust = {(name, other): value for name in survivors for other, value in survivors[name].trust.items()}
        gear_counts = {name: len(survivor.inventory) for name, survivor in survivors.items()}
        return cls(Counter(world.supplies), Counter(trust), Counter(gear_counts))


def remove_answered_requests(turn: Turn[OutcastWorld], before: Assets) -> None:
    """Remove from `turn.events` the requests that the changes since `before` answer.

    Lost Trust answers a cost of both survivors, and gear answers a request about its owner. Supplies belong
    to the group, so each point spent, or each supply gained, answers the first open request.
    """
    after = Assets.from_world(turn.world)
    payer_names = {name for pair in before.trust - after.trust for name in pair}
    payer_names.update(before.gear_counts - after.gear_counts)
    costs = [event for event in turn.events if event.offer == create_cost_offer(event.about)]
    finds = [event for event in turn.events if event.offer == FIND_OFFER]
    answered_events = [
        *_select_answered(costs, payer_names, (before.supplies - after.supplies).total()),
        *_select_answered(
            finds, set(after.gear_counts - before.gear_counts), len(after.supplies - before.supplies)
        ),
    ]
    for event in answered_events:
        turn.events.remove(event)


def _select_answered(requests: list[Event], names: set[str], other_count: int) -> list[Event]:
    """Return the `requests` about `names`, and the first `other_count` of the others."""
    other_requests = [request for request in requests if request.about not in names]
    return [request for request in requests if request.about in names] + other_requests[:other_count]
