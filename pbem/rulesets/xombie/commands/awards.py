"""`/award`: Victory Awards, and arbitrary amounts of Flair or XP."""

import re

from pbem.rules import Call, Refusal, Who, command, fold, match_name, whole_number
from pbem.rules.names import format_list
from pbem.rules.toolkit.name_search import is_everyone
from pbem.rulesets.xombie.mechanics.awards import COMPUTED_AWARD_NAMES, pay_award
from pbem.rulesets.xombie.models import Award, XombieWorld
from pbem.rulesets.xombie.rulebook import RULEBOOK

MAX_AWARD_AMOUNT = 10_000
# Groups 1 and 2 are the number and unit of "2 xp"; groups 3 and 4 are the unit and number of "xp 2".
AMOUNT_PATTERN = re.compile(
    r"\+?(\d+) ?(xp|xombie points?|flair)?(?: points?)?\b|\b(xp|flair) \+?(\d+)", re.I
)

_ALL_EXCEPT_PATTERN = re.compile(r"all,? (?:except(?: for)?|but(?: not)?) (.+)", re.I)
_AWARD_NAMES = (*COMPUTED_AWARD_NAMES, *RULEBOOK.judged_awards)


@command("/award all | AWARD [NAME] | NAME 2 xp", Who.GM)
def handle_award(call: Call[XombieWorld]) -> None:
    """Pays the Victory Awards that were proposed, or one award by name, or any Flair or XP."""
    world = call.world
    text = " ".join(call.args[:300].split()).strip(" .")
    if fold(text) in ("all", "allawards", "themall"):
        if not world.pending_awards:
            call.reply('No Victory Awards are waiting, so none is paid. For a bonus: "/award NAME 2 flair".')
        _pay_awards(call, list(world.pending_awards))
        return
    if match := _ALL_EXCEPT_PATTERN.fullmatch(text):
        _exclude_recipients(world, _parse_recipients(world, match[1]))
        _pay_awards(call, list(world.pending_awards))
        return
    award_names, text = extract_award_names(text)
    recipients = _parse_recipients(world, AMOUNT_PATTERN.sub(" ", text))
    if not award_names and recipients and AMOUNT_PATTERN.search(text):
        pay_amounts(call, recipients, text)
        return
    award_names = award_names or _list_pending_award_names(world, recipients)
    if not award_names:
        raise Refusal(f"Say all, or a character and an amount, or one of {format_list(_AWARD_NAMES, 'or')}.")
    for award_name in award_names:
        if award_name in RULEBOOK.judged_awards:
            _pay_awards(call, [_build_judged_award(world, award_name, recipients, text)])
        else:
            _pay_pending_award(call, award_name, recipients)


def pay_amounts(call: Call[XombieWorld], recipients: list[str], text: str) -> None:
    """Pay each amount in `text` to `recipients`. An amount without a unit is Flair."""
    for match in AMOUNT_PATTERN.finditer(text):
        amount = whole_number(match[1] or match[4], "An award", 1, MAX_AWARD_AMOUNT)
        unit = (match[2] or match[3] or "flair").lower()
        award = Award(name="From the GM", recipients=recipients)
        if unit == "flair":
            award.flair = amount
        else:
            award.xp = amount
        pay_award(award, call)


def extract_award_names(text: str) -> tuple[list[str], str]:
    """Return the award names that occur in `text`, and `text` without them."""
    award_names = []
    remaining_text = text
    for award_name in _AWARD_NAMES:
        if match := _compile_award_pattern(award_name).search(text):
            award_names.append(award_name)
            remaining_text = remaining_text.replace(match[0], " ")
    return award_names, remaining_text


def _compile_award_pattern(award_name: str) -> re.Pattern[str]:
    """Return a pattern for `award_name`, with "Best", "Most", "We" and a generic last word optional."""
    keywords = re.sub(r"^(?:Best|Most|We) | (?:Award|Victory|Completion|Hunter)$", "", award_name)
    keyword_regex = r"[\W_]?".join(keywords.replace(" ", "").replace("playing", "play"))
    return re.compile(
        rf"\b(?:(?:best|most|we)\W?)?{keyword_regex}(?:ing)?(?:\W?(?:award|victory|completion|hunter))?\b",
        re.I,
    )


def _parse_recipients(world: XombieWorld, text: str) -> list[str]:
    parts = [part for part in re.split(r"[,:&]|\b(?:and|to|for|the|each)\b", text, flags=re.I) if fold(part)]
    if any(map(is_everyone, parts)):
        return _list_party_names(world)
    return list(dict.fromkeys(match_name(part, world.characters, "character or award") for part in parts))


def _exclude_recipients(world: XombieWorld, names: list[str]) -> None:
    """Remove `names` from every pending award, and discard each award that has no other recipient."""
    for award in world.pending_awards:
        award.recipients = [name for name in award.recipients if name not in names]
    world.pending_awards = [award for award in world.pending_awards if award.recipients]


def _list_party_names(world: XombieWorld) -> list[str]:
    return [name for name, character in world.characters.items() if not character.is_dead]


def _list_pending_award_names(world: XombieWorld, recipients: list[str]) -> list[str]:
    awards = (award for award in world.pending_awards if set(recipients) & set(award.recipients))
    return list(dict.fromkeys(award.name for award in awards))


def _build_judged_award(world: XombieWorld, award_name: str, recipients: list[str], text: str) -> Award:
    definition = RULEBOOK.judged_awards[award_name]
    if not recipients and not definition.is_party_wide and len(world.characters) != 1:
        raise Refusal(f"Say who wins {award_name}.", form=f"/award {award_name} NAME")
    flair = definition.flair
    if definition.max_flair and (match := AMOUNT_PATTERN.search(text)):
        flair = whole_number(match[1] or match[4], award_name, definition.flair, definition.max_flair)
    recipients = recipients or _list_party_names(world)
    return Award(name=award_name, recipients=recipients, flair=flair, xp=definition.xp)


def _pay_pending_award(call: Call[XombieWorld], award_name: str, recipients: list[str]) -> None:
    """Pay the pending `award_name`. If `recipients` is not empty, other characters' shares remain pending."""
    world = call.world
    awards = [
        award
        for award in world.pending_awards
        if award.name == award_name and (not recipients or set(recipients) & set(award.recipients))
    ]
    if not awards:
        pending_list = format_list(dict.fromkeys(award.name for award in world.pending_awards)) or "none"
        raise Refusal(f"{award_name} is not due, or is paid already. Still to pay: {pending_list}.")
    for award in awards:
        if recipients and (unpaid_names := [name for name in award.recipients if name not in recipients]):
            unpaid_award = award.model_copy()
            unpaid_award.recipients = unpaid_names
            world.pending_awards.append(unpaid_award)
            award.recipients = [name for name in award.recipients if name in recipients]
    _pay_awards(call, awards)


def _pay_awards(call: Call[XombieWorld], awards: list[Award]) -> None:
    """Pay `awards`, and remove them from `pending_awards` by identity."""
    for award in awards:
        pay_award(award, call)
    paid_ids = set(map(id, awards))
    call.world.pending_awards = [award for award in call.world.pending_awards if id(award) not in paid_ids]
