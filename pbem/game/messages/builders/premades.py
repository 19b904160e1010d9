"""The ready-made characters of an invitation."""

from collections.abc import Iterator
from contextlib import suppress

from pbem.game.messages.blocks import Block, Offers
from pbem.game.messages.builders.cast import add_look_rows
from pbem.game.messages.builders.portraits import build_portrait_blocks
from pbem.game.model import Premade
from pbem.game.session.session import GameSession
from pbem.game.session.world import build_public_panel
from pbem.rules import Offer, Panel, Refusal, Sheet


def build_premade_panel(session: GameSession, premade: Premade) -> Panel:
    """Return the public panel of `premade`. Raise `Refusal` if the ruleset no longer accepts its sheet."""
    sheet = Sheet.parse(premade.sheet)
    world = session.world.create_copy()
    dice = session.dice.create_creation_dice(session.roster.gms[0].address)
    session.ruleset.enrol(world, sheet, dice, by_gm=True)
    return add_look_rows(build_public_panel(session.ruleset, world, sheet.name), premade.look)


def build_premade_blocks(session: GameSession, has_buttons: bool = False) -> Iterator[Block]:
    for name, premade in session.state.free_premades.items():
        with suppress(Refusal):
            yield build_premade_panel(session, premade)
            yield from build_portrait_blocks(name, premade.portrait)
            if has_buttons:
                yield Offers([Offer(f"Play {name}", f"/premade {name}")], said=True)
