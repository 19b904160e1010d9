"""A whole campaign by mail, from `/new` to `/finish`, using every command."""

import re
from pathlib import Path

from pbem.game.commands.registry import get_commands
from pbem.game.dice_proofs import verify_mails
from pbem.rules import Who
from pbem.rules.registry import load_ruleset
from tests.support import ANN, GM, RAJ, SUE, GameDriver

FARES_PATH = Path(__file__).parents[2] / "docs/pictures/round.png"
BO = "bo@example.org"
CY = "cy@example.org"
DEE = "dee@example.org"
CO_GM = "co@example.org"
OBSERVER = "observer@example.org"
NAMES_BY_ADDRESS = {SUE: "Sue", RAJ: "Raj", ANN: "Ann", BO: "Bo", CY: "Cy"}


class CampaignDriver(GameDriver):
    """Records the name of each command sent, and fails on any error mail."""

    def __init__(self):
        super().__init__()
        self.used_commands = set()

    def send_valid_mail(self, sender, body, reply="round", **step):
        self.used_commands |= set(re.findall(r"^/(\w+)", body, re.MULTILINE))
        mails = self.send_mail(sender, body, reply, **step)
        assert not mails.find_all(kind="error"), mails.find_one(kind="error").text
        return mails

    def submit_posts(self, excluded=()):
        for address, name in NAMES_BY_ADDRESS.items():
            if address not in excluded:
                self.send_valid_mail(
                    address, f"{name} presses on in round {self.state['round']}. [[d20+Grit]]"
                )

    def close_round(self, excluded=()):
        self.submit_posts(excluded)
        self.advance_time("11m")
        if self.state["phase"] == "collecting":
            self.advance_time("2d")
        assert self.state["phase"] == "review"

    def finish_round(self, excluded=(), rulings=""):
        self.close_round(excluded)
        return self.send_valid_mail(GM, f"{rulings}\nApprove\n\nThe road bends again.", "draft")


def create_campaign(game):
    game.send_valid_mail(GM, "/new road freeform", "welcome")
    game.runner.tag = "road"
    game.send_valid_mail(GM, f"/set pace 2d\n/invite {SUE} {RAJ}\n/observer {OBSERVER}", "welcome")
    for address in (SUE, RAJ):
        game.send_valid_mail(address, f"Name: {NAMES_BY_ADDRESS[address]}\nGrit: 2", "invitation")
        game.send_valid_mail(GM, "Approve", "application")
    game.send_valid_mail(ANN, "/join\nName: Ann\nGrit: 1", None)
    game.send_valid_mail(ANN, "Yes", "confirm")
    game.send_valid_mail(GM, "/approve", "application")
    game.send_valid_mail(GM, f"/add {BO}\nName: Bo\nGrit: 3\n/add {CY}\nName: Cy\nGrit: 0", "welcome")
    game.send_valid_mail(
        GM, "/scene The road\nIt runs north.\n/enemy Wolf hp 4242, Bite: d20+4, 1d6", "welcome"
    )


def play_messaging_rounds(game):
    game.send_valid_mail(SUE, "/me timezone Asia/Tokyo\n/help\n/status\n/resend\n/sheet")
    game.send_valid_mail(CY, "/me digest on")
    game.send_valid_mail(
        SUE, "/whisper Raj\nTrust nobody.\n/end\n/ooc\nGood game!\n/note\nRaj suspects.\n/roll 2d6 luck"
    )
    game.send_valid_mail(GM, "/note\nThe wolf is their uncle.\n/roll secret d20\n/odds")
    game.finish_round()

    game.send_valid_mail(GM, '/as Ferryman\n"Two coins."')
    game.send_valid_mail(GM, '/edit "Two coins" "Three coins"')
    game.send_valid_mail(GM, "/handout The fares", attach=FARES_PATH)
    game.send_valid_mail(SUE, "/handouts")
    game.send_valid_mail(GM, "/split ferry: Sue\n/group ferry\nThe river is wide.")
    game.send_valid_mail(GM, "/rejoin reveal")
    game.send_valid_mail(SUE, "I charge.\n/wait")
    game.send_valid_mail(SUE, "/withdraw", "receipt")
    game.send_valid_mail(SUE, "/post\nI think better of it.")
    game.send_valid_mail(RAJ, "/pass")
    game.send_valid_mail(ANN, "I fly.")
    game.send_mail(BO, "I sing.\n/dance", "round")
    game.send_valid_mail(BO, "/skip", "error")
    game.send_valid_mail(RAJ, "/protest Ann: she has no wings")
    assert game.finish_round(excluded=[SUE, RAJ, ANN, BO], rulings="/veto Ann: no wings\n").find_one(
        to=ANN, kind="notice"
    )


def play_absence_rounds(game):
    game.send_valid_mail(BO, "/standing\nif grit <= 1: /pass\nBo guards the rear.")
    assert (
        game.finish_round(excluded=[BO])
        .find_one(to=OBSERVER)
        .has_text("Bo guards the rear.", "auto-controlled")
    )
    game.send_valid_mail(RAJ, "/standin Sue\n/away for 3 weeks")
    game.send_valid_mail(SUE, "/act Raj\nRaj keeps up.")
    game.finish_round(excluded=[RAJ])
    game.send_valid_mail(RAJ, "/back")
    game.send_valid_mail(GM, "/extend 1h")
    game.submit_posts(excluded=[ANN])
    game.send_valid_mail(GM, "/close")
    game.send_valid_mail(ANN, "Wait for me!")
    game.send_valid_mail(
        GM, "/admit Ann\n/veto Cy: no\n/unveto Cy\n/adjust Bo grit -1\n/check Bo grit DC 12", "draft"
    )
    game.send_valid_mail(GM, "/initiative\n/attack Wolf at Bo\n/condition Bo winded 1 round", "draft")
    game.send_valid_mail(GM, "/ac Bo 12\n/kill Wolf", "draft")
    game.send_valid_mail(GM, "/reroll", "draft")
    game.send_valid_mail(GM, "Approve", "draft")


def play_undo_round(game):
    game.send_valid_mail(GM, "/undo")
    game.send_valid_mail(GM, "/veto: once more, with feeling", "draft")
    game.send_valid_mail(GM, "/pause")
    game.advance_time("9d")
    game.send_valid_mail(GM, "/resume")
    game.finish_round()
    game.send_valid_mail(GM, "/endbattle")
    assert game.state["enemies"] == {}


def play_membership_round(game):
    game.send_valid_mail(GM, f"/cogm {CO_GM}")
    game.send_valid_mail(GM, "Yes", "confirm")
    game.send_valid_mail(CO_GM, f"/add {DEE}\nName: Dee\nGrit: 1", "welcome")
    game.close_round()
    game.send_valid_mail(CO_GM, "/kick Dee\n/approve", "draft")
    game.send_valid_mail(CO_GM, "/handover Dee eve@example.org")
    game.send_valid_mail(CO_GM, "/kick Dee")
    game.send_valid_mail(CO_GM, "/retire Dee")
    game.send_valid_mail(
        CO_GM, "/premade\nName: Fay\n/pin Ford: waist deep\n/lore\n/recap\n/find gate\n/unpin Ford\n/who"
    )
    game.send_valid_mail(CO_GM, "/vote Which way: north, south")
    game.send_valid_mail(CO_GM, "/leave")


def test_twenty_rounds_of_five_players_use_every_command():
    game = CampaignDriver()
    for play_stage in (
        create_campaign,
        play_messaging_rounds,
        play_absence_rounds,
        play_undo_round,
        play_membership_round,
    ):
        play_stage(game)
    while game.state["round"] <= 20:
        game.finish_round()
    game.send_valid_mail(GM, "/finish\nAt last, the sea.")
    finale = game.send_valid_mail(GM, "Yes", "confirm").find_one(to=OBSERVER)

    assert (game.state["phase"], list(game.state["characters"])) == (
        "finished",
        list(NAMES_BY_ADDRESS.values()),
    )
    assert finale.has_text("At last, the sea.", "20 rounds")
    history_text = (
        next(part for part in finale.message.walk() if part.get_filename("").endswith(".html"))
        .get_payload(decode=True)
        .decode()
    )
    assert all(f"Cy presses on in round {round_number}." in history_text for round_number in range(1, 21))

    command_names = {
        name for role in (Who.GM, Who.PLAYER) for name in get_commands(load_ruleset("freeform"), role)
    }
    assert command_names - game.used_commands == set()
    for address in (*NAMES_BY_ADDRESS, OBSERVER):
        assert not [
            secret
            for secret in ("uncle", "hp 4242")
            if game.get_mailbox(address).find_all(has=secret) or secret in history_text
        ]
    proof_texts = {
        str(index): mail.text
        for index, mail in enumerate(game.get_mailbox(SUE))
        if mail.kind in ("round", "finale")
    }
    assert {result.passed for result in verify_mails(proof_texts)} == {True}
