"""The published world, which the players currently see."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Any

from pbem.game.model import Round
from pbem.game.parsing.sheets.vocabulary import is_secret_key
from pbem.rules import TABLE, Audience, Panel, Ruleset, View
from pbem.rules.expressions import flatten_stats
from pbem.rules.registry import load_ruleset

_is_secret_label = lru_cache(maxsize=64)(is_secret_key)  # the sheets of one game share most labels


class PublishedWorld:
    """A ruleset's world document, parsed on first use."""

    def __init__(self, ruleset_name: str, document: str, owner: Round | None = None) -> None:
        self.owner = owner  # the round that stores `document`, for any group but the main one
        self._ruleset_name = ruleset_name
        self.document = document
        self._parsed: Any = None
        self._views: dict[Audience, View] = {}
        self._character_names: list[str] | None = None
        self._public_panels: dict[str, Panel] = {}

    @property
    def ruleset(self) -> Ruleset[Any]:
        return load_ruleset(self._ruleset_name)

    @property
    def current(self) -> Any:
        """The parsed world, which is read-only. To modify it, use `create_copy` and `set_document`."""
        if self._parsed is None:
            self._parsed = self.create_copy()
        return self._parsed

    def create_copy(self) -> Any:
        return self.ruleset.load(self.document)

    def set_document(self, document: str) -> None:
        self.document = document
        if self.owner:
            self.owner.world = document
        self._parsed = None
        self._views = {}
        self._character_names = None
        self._public_panels = {}

    @property
    def character_names(self) -> Sequence[str]:
        if self._character_names is None:
            self._character_names = list(self.ruleset.characters(self.current))
        return self._character_names

    def get_public_panel(self, character: str) -> Panel:
        if character not in self._public_panels:
            self._public_panels[character] = build_public_panel(self.ruleset, self.current, character)
        return self._public_panels[character]

    def get_view(self, audience: Audience) -> View:
        if audience not in self._views:
            self._views[audience] = self.ruleset.view(self.current, audience)
        return self._views[audience]

    def get_numeric_stats(self, character: str) -> dict[str, int]:
        """Return the stats of `character` that standing orders can refer to."""
        return flatten_stats(self.ruleset.characters(self.current).get(character, {}))

    def get_roll_stats(self, character: str) -> dict[str, int | str]:
        """Return the stats of `character` that a roll can refer to: numbers and dice expressions."""
        return self.ruleset.list_roll_stats(self.current, character)


def has_fight(ruleset: Ruleset[Any], world: Any) -> bool:
    fight = ruleset.fight(world)
    return fight.enemies_left > 0 if fight else bool(ruleset.enemies(world))


def build_public_panel(ruleset: Ruleset[Any], world: Any, name: str) -> Panel:
    """Return the table's view of a sheet. It has no `Secret` line, even if `ruleset` shows every line."""
    panel = ruleset.sheet(world, name, TABLE)
    rows = [row for row in panel.rows if not _is_secret_label(row.label)]
    return panel if rows == panel.rows else replace(panel, rows=rows)
