"""What the archive and the finale show of one world."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

from pbem.game.session.world import build_public_panel
from pbem.rules import Audience, Panel, Ruleset


class WorldSnapshot:
    """A read-only `world` as `audience` sees it. Each part is computed once, on first use."""

    def __init__(self, ruleset: Ruleset[Any], world: Any, audience: Audience) -> None:
        self._ruleset = ruleset
        self._world = world
        self._audience = audience

    @cached_property
    def panels(self) -> Sequence[Panel]:
        return self._ruleset.view(self._world, self._audience).panels

    @cached_property
    def sheets(self) -> dict[str, Panel]:
        if not self._audience.gm:
            return {name: build_public_panel(self._ruleset, self._world, name) for name in self._names}
        return {name: self._ruleset.sheet(self._world, name, self._audience) for name in self._names}

    @cached_property
    def stats(self) -> dict[str, dict[str, int]]:
        """The charted stats, by character name and label."""
        return {name: dict(self._ruleset.progress(self._world, name)) for name in self._names}

    @cached_property
    def _names(self) -> list[str]:
        return list(self._ruleset.characters(self._world))
