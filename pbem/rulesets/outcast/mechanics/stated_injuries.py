"""The injury that a post asks for in its own words, in place of recent Harm."""

import re

from pbem.rulesets.outcast.mechanics.harm import get_tradable_harm, list_available_injuries
from pbem.rulesets.outcast.models.parsing import has_phrase, list_statements
from pbem.rulesets.outcast.models.survivor import Survivor

_REQUEST_PATTERN = re.compile(
    r"(?i)\b(?:takes?|taking|choose|pick|have|want|for|with) (?:(?:an|the|my) (?:\w+ )?)?injury\b|^injury\b"
)
_DOUBT_PATTERN = re.compile(r"(?i)\b(?:not|no|never|if|unless|might|maybe|next|rather|dont|wont)\b|n['’]t\b")
_BARE_REQUEST = (
    r"(?i)(?:(?:i(?:['’]ll| will)? )?(?:take|choose|pick|go with) )?{}(?:,? (?:please|then|instead))*"
)


def find_stated_injury(survivor: Survivor, text: str) -> str:
    """Return the one injury that `text` asks for and that can replace Harm of `survivor`, or ""."""
    if not get_tradable_harm(survivor):
        return ""
    statements = list_statements(text)
    requests = [statement for statement in statements if _is_request(statement)]
    injuries = [
        injury
        for injury in list_available_injuries(survivor)
        if any(_names_injury(request, injury) for request in requests)
        or any(re.fullmatch(_BARE_REQUEST.format(injury), statement) for statement in statements)
    ]
    return injuries[0] if len(injuries) == 1 else ""


def _is_request(statement: str) -> bool:
    """Return whether `statement` asks for an injury, with no earlier negation or condition."""
    match = _REQUEST_PATTERN.search(statement)
    if match is None:
        return False
    clause_rest = statement[match.end() :].partition(",")[0]
    return not _DOUBT_PATTERN.search(statement[: match.end()] + clause_rest)


def _names_injury(request: str, injury: str) -> bool:
    """Return whether `injury` is in `request` as a noun, and not as an adjective: `her broken arm`."""
    ends_phrase = re.search(rf"(?i)\b{injury}(?: injury| one| please| instead|(?! \w))", request)
    return bool(ends_phrase) or has_phrase(request, f"injury {injury}")
