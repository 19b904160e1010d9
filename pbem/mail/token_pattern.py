"""The syntax of a reply token, in its own module to avoid an import cycle of `tokens` and the parser."""

import re

# Character classes replace `re.IGNORECASE`, which makes a search several times slower.
_PREFIX = "[pP][bB][eE][mM]-"
_SUFFIX = "[a-zA-Z2-7]{16}"
TOKEN_PATTERN = re.compile(_PREFIX + _SUFFIX)
_TOKEN_SUFFIX = re.compile(f"-(?<={_PREFIX})({_SUFFIX})")  # a leading literal makes it ten times faster


def find_tokens(text: str) -> list[str]:
    """Return the tokens in `text`, in lower case."""
    return [f"pbem-{suffix.lower()}" for suffix in _TOKEN_SUFFIX.findall(text)]
