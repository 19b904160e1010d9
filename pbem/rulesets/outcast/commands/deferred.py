"""Defer a ruling until the rolls of the round are resolved.

Most rulings on a draft are consequences of its rolls, so they must not affect those rolls: Harm dealt for a
miss must not prevent the move that missed, and Food paid as a cost must not give that roll Disadvantage. Such
a ruling is validated immediately, queued in `OutcastWorld.deferred_rulings`, and applied at the end of
`resolve`.
"""

from collections.abc import Callable
from dataclasses import replace
from functools import wraps

from pbem.rules import Call, Order, Refusal, Turn
from pbem.rulesets.outcast.mechanics.requests import Assets, remove_answered_requests
from pbem.rulesets.outcast.models.world import OutcastWorld

Handler = Callable[[Call[OutcastWorld]], None]

_HANDLERS_BY_STORED_NAME: dict[str, Handler] = {}


def defer_until_after_rolls(stored_name: str) -> Callable[[Handler], Handler]:
    """Return a decorator that queues a handler if it is called as a ruling, and otherwise runs it.

    `stored_name` identifies the handler in stored worlds, so it must not change.
    """

    def register_handler(handler: Handler) -> Handler:
        _HANDLERS_BY_STORED_NAME[stored_name] = handler

        @wraps(handler)
        def run_or_enqueue(call: Call[OutcastWorld]) -> None:
            if call.posts:
                _enqueue_ruling(call, stored_name)
                return
            handler(call)
            for survivor in call.world.survivors.values():
                survivor.has_ruled_harm = False  # Harm dealt before the rolls is not a cost of the rolls

        return run_or_enqueue

    return register_handler


def apply_deferred_rulings(turn: Turn[OutcastWorld]) -> None:
    """Run and clear the queued rulings. A ruling that raises `Refusal` is skipped and reported to the GM."""
    for ruling in turn.world.deferred_rulings:
        call = Call(world=turn.world, dice=turn.dice, args=ruling.args, events=turn.events)
        assets = Assets.from_world(turn.world)
        try:
            _HANDLERS_BY_STORED_NAME[ruling.name](call)
        except Refusal as refusal:
            turn.tell_gm(f'After the rolls, "{ruling.args}" no longer applies. {refusal.message}')
        if ruling.name != "day":  # a day's rations pay no cost
            remove_answered_requests(turn, assets)
    turn.world.deferred_rulings = []


def _enqueue_ruling(call: Call[OutcastWorld], stored_name: str) -> None:
    """Validate the ruling on a copy of the world, and queue it. Only `has_ruled_harm` takes effect now."""
    trial_world = call.world.model_copy()
    trial_world.deferred_rulings = []  # avoids a deep copy of the queue
    trial_world = trial_world.model_copy(deep=True)
    _HANDLERS_BY_STORED_NAME[stored_name](replace(call, world=trial_world, events=[]))
    call.world.deferred_rulings.append(Order(stored_name, call.args))
    for name, survivor in trial_world.survivors.items():
        call.world.survivors[name].has_ruled_harm = survivor.has_ruled_harm
