"""The game's built-in data, loaded from `rulebook.toml`."""

from functools import cache

from pbem.rules.data import read_data
from pbem.rulesets.outcast.models.base import RulebookModel
from pbem.rulesets.outcast.models.playbooks import Move, Playbook


class BondType(RulebookModel):
    """One of the three picks of the Trust round."""

    name: str  # a key of `Survivor.bonds`
    partner_description: str
    trust_change: int  # 0 if the player decides the sign later
    reasons: tuple[str, ...]


class Rulebook(RulebookModel):
    stats_by_injury: dict[str, str]
    stat_limits: dict[str, int]
    zombie_words: frozenset[str]
    supply_aliases: dict[str, tuple[str, ...]]
    max_learned_move_count: int
    bond_types: tuple[BondType, ...]
    moves: tuple[Move, ...]
    playbooks: tuple[Playbook, ...]  # the first is the default


@cache
def load_rulebook() -> Rulebook:
    return read_data(Rulebook, __name__, "rulebook.toml")
