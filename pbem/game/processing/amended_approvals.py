"""Reading a GM's approval of a sheet that also changes some of its lines."""

import re

from pbem.game.model import IncomingMessage, MessageKind, Seat
from pbem.game.parsing.command_parser import APPROVE_COMMAND
from pbem.game.parsing.lexer import has_command
from pbem.game.parsing.sheets.vocabulary import NAME_KEY, SheetKeys
from pbem.game.parsing.sign_offs import remove_sign_off
from pbem.game.processing.exact_requests import has_reservation
from pbem.game.processing.held_text import get_command_name
from pbem.game.session.session import GameSession
from pbem.game.session.sheets import get_sheet_keys
from pbem.rules import Sheet

_FIELD_LINE = re.compile(r"\s*(?P<key>\w{1,20}(?: \w{1,20})?): ?(?P<value>[^?]{1,200})")
_FIGURE = re.compile(r"[-+d]?\d[-+d\d, ]*")
_SENTENCE_END = re.compile(r"[.!]\s+|\n")


def infer_amended_approval(session: GameSession, seat: Seat, message: IncomingMessage) -> str:
    """Return `/approve` and `/add` if `message` accepts a sheet and has lines like `HP: 14`, or else ""."""
    applicant = session.roster.get_seat(message.context.partner_seat_id)
    answers_application = seat.is_gm and message.context.kind is MessageKind.APPLICATION
    if not (answers_application and applicant and applicant.application):
        return ""
    sheet = Sheet.parse(applicant.application)
    lines = [line for line in remove_sign_off(message.text).splitlines() if line.strip() not in ("", "/end")]
    keys = get_sheet_keys(session, applicant.address)
    field_lines = [line for line in lines if _is_amendment(sheet, keys, line)]
    answer_text = "\n".join(line for line in lines if line not in field_lines)
    verdict, *remarks = _SENTENCE_END.split(answer_text, maxsplit=1)
    remark = "".join(remarks)
    if not field_lines or get_command_name(verdict) != APPROVE_COMMAND:
        return ""
    if has_command(remark) or has_reservation(remark, session.roster.create_cast(seat)):
        return ""
    name = sheet.get(NAME_KEY)
    whisper_lines = [f"/whisper {name}", remark] if remark else []
    return "\n".join([f"/{APPROVE_COMMAND}", f"/add {name}", *field_lines, "/end", *whisper_lines])


def _is_amendment(sheet: Sheet, keys: SheetKeys, line: str) -> bool:
    """Return whether `line` gives a figure, or sets a field of `sheet` or `keys` other than the name."""
    match = _FIELD_LINE.fullmatch(line)
    if match is None or match["key"].title() == NAME_KEY:
        return False
    return bool(_FIGURE.fullmatch(match["value"]) or sheet.get(match["key"]) or keys.find_key(match["key"]))
