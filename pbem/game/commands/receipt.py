"""The response to a message, accumulated while its commands run."""

from collections.abc import Sequence

from pbem.game.messages.blocks import Block, Results, Text
from pbem.game.model import HeldMessage, Seat
from pbem.rules import Event


class Receipt:
    def __init__(self, recipient: Seat) -> None:
        self._recipient = recipient
        self.blocks: list[Block] = []
        self.closing_blocks: list[Block] = []
        self.outcome_blocks: list[Block] = []  # shown after the first line of the response to a GM
        self.offered_command = ""  # the command that the reply "Yes" runs
        self.post_offer: HeldMessage | None = None  # the message that the reply "Post" publishes

    def add_text(self, text: str) -> None:
        self.blocks.append(Text(text))

    def add_blocks(self, *blocks: Block) -> None:
        self.blocks += blocks

    def add_events(self, events: Sequence[Event]) -> None:
        """Add `events` to the receipt. For a GM, each private event is labelled with its recipient."""
        if events:
            needs_labels = self._recipient.is_gm and any(event.audience.character for event in events)
            self.blocks.append(Results(events, for_review=needs_labels))
