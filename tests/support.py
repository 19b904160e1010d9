"""Addresses and prepared games that the tests share. `pbem.testing.GameDriver` documents the driver."""

from pbem import testing
from pbem.testing import MailList, create_strict_runner

__all__ = [
    "ANN",
    "FAY",
    "GM",
    "PLAYERS",
    "RAJ",
    "SUE",
    "GameDriver",
    "MailList",
    "create_fight",
    "create_game_under_review",
    "create_house_fight",
    "create_seated_game",
    "create_strict_runner",
]

GM = testing.GM_ADDRESS
SUE = "sue@example.org"
RAJ = "raj@example.org"
ANN = "ann@example.org"
FAY = "fay@example.org"  # has no seat in the prepared games
PLAYERS = {"Sue": SUE, "Raj": RAJ, "Ann": ANN}


class GameDriver(testing.GameDriver):
    """A driver whose `ruleset` defaults to freeform. Code in `pbem.testing` may not name a ruleset.

    The odds of a fight get little time, because they would take half the time of a test with a fight.
    """

    def __init__(self, ruleset="freeform", *args, **options):
        options.setdefault("engine_options", {"odds_time_limit_seconds": 0.04})
        super().__init__(ruleset, *args, **options)


def create_seated_game(ruleset="freeform", **options):
    """Return a game with the players Sue, Raj and Ann, and round 1 open."""
    game = GameDriver(ruleset, **options)
    sheets = (f"/add {address}\nName: {name}\nHP: 5\nStealth: 2\n" for name, address in PLAYERS.items())
    game.send_mail(GM, "".join(sheets) + "/scene\nThe gate is open.", reply="welcome")
    return game


def create_game_under_review(**options):
    """Return a seated game in which Sue has posted and the GM has closed round 1."""
    game = create_seated_game(**options)
    game.send_mail(SUE, "I slip through. [[d20+Stealth]]", reply="round")
    game.send_mail(GM, "/close", reply="round")
    return game


def create_fight(**options):
    """Return a seated game with an enemy in round 1."""
    game = create_seated_game(**options)
    game.send_mail(GM, "/enemy Wolf hp 9", reply="round")
    return game


def create_house_fight():
    """Return a House game in which Sue plays Milo against two named zombies."""
    game = GameDriver("house")
    sheet = "Name: Milo\nPhysical: 6\nMental: 3\nSocial: 3\nGear: crowbar"
    monsters = "/monster Zombie named Hugo\n/monster Zombie named Reverend Pike"
    game.send_mail(GM, f"/add {SUE}\n{sheet}\n{monsters}\n/scene\nThe band stops.", reply="welcome")
    return game
