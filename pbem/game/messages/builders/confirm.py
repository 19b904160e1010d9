"""The closing blocks of a `confirm` message, which explain each possible answer."""

from pbem.game.messages.blocks import Block, Offers, Text
from pbem.game.messages.buttons import APPROVE_BUTTON, POST_BUTTON, SPLIT_BUTTON, YES_NO_BUTTONS
from pbem.game.model import AudienceChoice, HeldMessage
from pbem.game.parsing.answers.confirmations import ALL_GROUPS
from pbem.rules import Offer


def build_choice_blocks(held_message: HeldMessage, is_gm: bool) -> list[Block]:
    audience_choices = held_message.audience_choices
    if held_message.group_choices:
        buttons = [Offer(name.capitalize(), name) for name in [*held_message.group_choices, ALL_GROUPS]]
        text = f'Reply with a group\'s name, "{ALL_GROUPS}", or "No" to drop it. Until then nothing is done.'
        return [Text(text), Offers([*buttons, YES_NO_BUTTONS[1]], said=True)]
    if held_message.offers_approval:
        text = 'Reply "Approve" to publish that round too, "Yes" to end without it, or "No" to play on.'
        buttons = [APPROVE_BUTTON, Offer("End without it", YES_NO_BUTTONS[0].command), YES_NO_BUTTONS[1]]
        return [Text(text), Offers(buttons, said=True)]
    if not audience_choices:
        return [
            Text('Reply "Yes" to go ahead, or "No" to drop it. Until then nothing is done.'),
            Offers(YES_NO_BUTTONS),
        ]
    yes_button, no_button = YES_NO_BUTTONS
    buttons = [yes_button, POST_BUTTON, no_button]
    private_outcome = (
        "keep all its prose as a private note" if is_gm else "send all its prose to the GM alone"
    )
    options = f'"Yes" to {private_outcome}, "Post" to send it to the table as written, or "No" to drop it'
    if AudienceChoice.SPLIT in audience_choices:
        buttons.insert(0, SPLIT_BUTTON)
        options = f'"Split" to send that part in private and the rest to the table, {options}'
    return [Text(f"Reply {options}. Until then nothing is done."), Offers(buttons)]
