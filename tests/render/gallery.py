"""Sample games that send every kind of mail in every ruleset, and helpers that extract their output."""

import re
from base64 import b64encode
from functools import partial
from pathlib import Path

from pbem.demo.runner import STORY_PATH
from pbem.play.schema import Step, read_play
from pbem.render.archive import ArchiveWriter
from pbem.store.repositories import files, games
from tests.support import ANN, GM, RAJ, SUE, GameDriver, create_strict_runner

EXAMPLE_PLAY_PATHS = sorted((Path(__file__).parents[2] / "config/games").glob("*.toml"))
ALL_PLAY_PATHS = [STORY_PATH, *EXAMPLE_PLAY_PATHS]
UNSAFE_HTML = (
    '<script>window.ran=1</script><img src="http://pictures.invalid/x.png" onerror="window.ran=1">'
    '</style></pre><link rel="stylesheet" href="http://styles.invalid/x.css">'
)
ASCII_MAP = "\n".join(["+" + "-" * 68 + "+", "|" + " . # " * 13 + " @ |", "+" + "-" * 68 + "+"])
EDGE_CASE_TEXT = (
    f"I *really* **mean** it. {UNSAFE_HTML}\n\nA{'a' * 300}h!\n\n{ASCII_MAP}\n\n{'#.' * 70}\n{'.#' * 70}"
)
_ADD_COMMAND_PATTERN = re.compile(r"/add (\S+)\n(?:Name: )?(.+)\n((?:.+\n)+)")


def run_extended_play(play_path, site=None):
    """Run the play at `play_path`, then send every kind of mail and finish the game. Return the runner."""
    play = read_play(play_path)
    runner = create_strict_runner(play, site=site)
    for step in play.step:
        runner.run_step(step)
    gm = play.game.gm
    applicant = "zoe@example.org"
    player, character_name, sheet = _ADD_COMMAND_PATTERN.search(play.step[0].body).groups()
    runner.run_step(Step(sender=gm, reply="round", body=f"/invite {applicant}\n/status\n/help"))
    if stat_dice := re.search(r"stat dice are (.), (.) and (.)", runner.mailboxes[applicant][0].text):
        sheet = "Physical: {}\nMental: {}\nSocial: {}\nSkills: Guns 2".format(*stat_dice.groups())
    for step in [
        Step(sender=applicant, reply="invitation", body=f"Name: Zoe\n{sheet}"),
        Step(sender=gm, reply="application", body="Approve"),
        Step(sender=player, reply="round", body="/ooc Back soon.\n/whisper Zoe Stay close.\n/roll 2d6"),
        Step(sender=player, reply="round", body="/status\n/help\n/recap"),
        Step(sender=player, reply="round", body="/wisper Zoe"),
        Step(sender=player, reply="round", body="I keep watch by the door."),
        Step(wait="5d"),
        Step(sender=gm, reply="draft", body=f"/veto {character_name}: there is no door\n/approve"),
        Step(sender=gm, reply="round", body="/finish\nAnd that is where we leave them."),
        Step(sender=gm, reply="confirm", body="Yes"),
    ]:
        runner.run_step(step)
    return runner


def run_all_kinds_game(user_text=EDGE_CASE_TEXT, site=None):
    """Play a freeform game that sends every kind of mail, with `user_text` in each. Return the runner."""
    game = GameDriver("freeform", site=site)
    game.send_mail(
        GM, f"/invite {ANN}\n/add {SUE}\nName: Sue\nHP: 4/5\n/add {RAJ}\nName: Raj\nHP: 30", "welcome"
    )
    game.send_mail(
        ANN, f"Name: Ann\nHP: 3/9\nStealth: 2\nGrit: 1\nLooks: {user_text.splitlines()[0]}", "invitation"
    )
    game.send_mail(GM, "Approve", "application")
    game.send_mail(GM, f"/scene The gate <b>{'e' * 40}\n{user_text}", "welcome")
    game.send_mail(SUE, f"{user_text}\n\nI climb. [[3d6+1]] [[d100]] [[30d6]]", "round")
    game.send_mail(
        RAJ, f"/ooc {user_text}\n/whisper Sue\n{user_text}\n/end\n/roll 2d20+1 {UNSAFE_HTML}", "round"
    )
    game.send_mail(RAJ, f"/wisper Sue\n{user_text}", "round")
    game.send_mail(SUE, "/status\n/help", "round")
    game.send_mail(GM, "/status\n/help all", "round")
    game.advance_time("3d")
    game.send_mail(ANN, "Sorry, I am late.", "round")
    game.send_mail(GM, f"/veto Sue: {UNSAFE_HTML}", "draft")
    game.send_mail(GM, "Approve\n\nDusk falls.", "draft")
    game.send_mail(GM, f"/split cellar: Sue\n/group cellar\n/scene\n{user_text}", "round")
    game.send_mail(GM, "/rejoin reveal", "round")
    game.send_mail(RAJ, f"{user_text}\n\n[[4dF]] [[2d8kh1]]", "round")
    game.send_mail(GM, "/close", "round")
    game.send_mail(GM, f"Approve\n/finish\n{user_text}", "draft")
    game.send_mail(GM, "Yes", "confirm")
    return game.runner


def list_mails(runner):
    return [mail for mailbox in runner.mailboxes.values() for mail in mailbox]


def inline_pictures(mail):
    """Return the HTML of `mail` with each `cid:` URL replaced by a data URL, for display in a browser."""
    html = mail.html
    for part in mail.message.walk():
        if part.get_content_maintype() == "image":
            data_url = f"data:image/png;base64,{b64encode(part.get_payload(decode=True)).decode()}"
            html = html.replace(f"cid:{part['Content-ID'].strip('<>')}", data_url)
    return html


def extract_attached_story(mail):
    [attachment] = [part for part in mail.message.walk() if part.get_content_disposition() == "attachment"]
    return attachment.get_payload(decode=True).decode()


def write_game_archive(runner, output_directory, is_gm_edition=False):
    """Write the game's archive with its site's templates, and return `output_directory`."""
    with runner.database.begin() as connection:
        session = games.load_game(connection, runner.tag, runner.now).session
        private_records = games.iterate_text_records(connection, runner.tag) if is_gm_edition else None
        override_errors = ArchiveWriter(
            session,
            output_directory,
            runner.site.templates,
            private_records,
            get_file_content=partial(files.get_content, connection),
        ).write_site()
    assert override_errors == []
    return output_directory
