"""A deed: a verb phrase whose subject is the writer."""

from dataclasses import dataclass

from pbem.rules.toolkit.reader.clauses import Mood
from pbem.rules.toolkit.reader.lexicon import (
    Strength,
)

INERT_MANNERS = ("passive", "speech")  # the manners of the intent `idle`


@dataclass(slots=True)
class Deed:
    """A verb phrase whose subject is the writer."""

    intent: str
    manner: str  # a subtable of the intent in `verbs.toml`, or an empty string
    strength: Strength
    clause_index: int
    verb_index: int
    mood: Mood
    is_past: bool = False
    is_attempt: bool = False  # follows "try to"
    is_participle: bool = False

    @property
    def attack_manner(self) -> str:
        """The manner to use if the deed is interpreted as an attack."""
        if self.intent == "grapple":
            return "unarmed"
        return self.manner if self.manner and self.intent != "idle" else "any"
