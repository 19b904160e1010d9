"""Parsing mail addresses and game tags."""

import re

from pbem.rules import Refusal

OPERATOR_TAG = "pbem"  # the tag of mail that belongs to no game
MAX_LABEL_WORD_COUNT = 3  # beside an address, as in `and Sue Ives <sue@…>`
_GREETING = re.compile(
    r"\s*(?:(?:hi|hey|hello|dear|welcome),? (?P<name>\w+)|(?P<vocative>\w+)[,!:])", re.IGNORECASE
)
ADDRESS_PATTERN = re.compile(
    r"[a-z0-9][a-z0-9.!#$%&'*+/=?^_`{|}~-]{0,63}@[a-z0-9-]{1,63}(?:\.[a-z0-9-]{1,63}){0,8}"
)
_GMAIL_DOMAINS = ("gmail.com", "googlemail.com")
_TAG_PATTERN = re.compile(r"[a-z0-9][a-z0-9_-]{0,29}")
_DELIMITERS_TO_SPACES = str.maketrans(dict.fromkeys('<>()[],;:"“”', " "))


def parse_tag(input_text: str) -> str:
    tag = input_text.strip("[]").lower()
    if not _TAG_PATTERN.fullmatch(tag) or tag == OPERATOR_TAG:
        raise Refusal(f'A tag is up to 30 letters, digits and hyphens, and is not "{OPERATOR_TAG}".')
    return tag


def parse_address(input_text: str) -> str:
    address = input_text.strip().lower()
    if not ADDRESS_PATTERN.fullmatch(address):
        raise Refusal(f'"{input_text[:60]}" is not an email address.')
    return address


def get_mailbox_key(address: str) -> str:
    """Return a key that is equal for all spellings of a mailbox, ignoring plus suffixes and Gmail's dots."""
    local_part, _, domain = address.partition("@")
    local_part = local_part.partition("+")[0]
    if domain in _GMAIL_DOMAINS:
        return f"{local_part.replace('.', '')}@{_GMAIL_DOMAINS[0]}"
    return f"{local_part}@{domain}"


def extract_addresses(input_text: str, form: str = "") -> list[str]:
    """Return the distinct addresses in pasted text such as `Sue <sue@…>` or `sue@…<mailto:sue@…>`.

    Raise `Refusal` with `form` if there is none, or if one is invalid.
    """
    words = input_text.lower().replace("mailto:", " ").translate(_DELIMITERS_TO_SPACES).split()
    addresses = [word.strip(".'") for word in words if "@" in word]
    for address in addresses:
        if not ADDRESS_PATTERN.fullmatch(address):
            raise Refusal(f'"{address[:60]}" is not an email address.', form)
    if not addresses:
        raise Refusal("Give an email address.", form)
    return list(dict.fromkeys(addresses))


def extract_single_address(input_text: str, command_name: str) -> str:
    address, *other_addresses = extract_addresses(input_text)
    if other_addresses:
        raise Refusal(f"/{command_name} takes one address at a time.")
    return address


def greets_addressee(text: str, address_text: str) -> bool:
    """Return whether `text` opens by greeting a name with which an address in `address_text` starts."""
    names = {re.split(r"[\W\d_]", address)[0] for address in ADDRESS_PATTERN.findall(address_text.lower())}
    greeting = _GREETING.match(text)
    return greeting is not None and (greeting["name"] or greeting["vocative"]).lower() in names
