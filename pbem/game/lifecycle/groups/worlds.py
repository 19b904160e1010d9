"""Moving characters between the worlds of groups, without a dedicated ruleset method.

A character's data is defined as the values that `Ruleset.remove` deletes from the world's JSON.
"""

import json
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import lru_cache
from typing import Any

from pydantic import ValidationError
from pydantic_core import from_json, to_json

from pbem.game.lifecycle.groups.documents import Addition, apply_addition, iterate_additions, merge_changes
from pbem.game.model import MAIN_GROUP, CharacterReference
from pbem.game.session.world import has_fight
from pbem.rules import Ruleset

Membership = Mapping[str, Sequence[str]]
"""The characters of each group other than the main one, which has everyone else."""

Document = dict[str, Any]

_MAX_CACHED_WORLD_COUNT = 4


class WorldPartition:
    """The worlds of all groups, and the references between characters in different worlds."""

    def __init__(
        self, ruleset: Ruleset[Any], documents: Mapping[str, str], references: Iterable[CharacterReference]
    ) -> None:
        self._ruleset = ruleset
        self._load_shared_world = lru_cache(_MAX_CACHED_WORLD_COUNT)(ruleset.load)
        self._worlds: dict[str, Document] = {
            name: self._serialize_world(ruleset.load(text)) for name, text in documents.items()
        }
        self.references = list(references)

    def get_document(self, group: str) -> str:
        document: str = self._read_world(self._worlds[group]).model_dump_json()
        return document

    def move_characters(self, membership: Membership, initial_documents: Mapping[str, str]) -> list[str]:
        """Move each character to the world of its group in `membership`, by default the main group.

        Any other group is dissolved. Return the dissolved groups whose enemies leave play, because their
        members join another fight.
        """
        old_worlds = self._worlds
        old_groups = {
            name: group for group, world in old_worlds.items() for name in self._list_characters(world)
        }
        new_groups = dict.fromkeys(old_groups, MAIN_GROUP)
        new_groups |= {
            name: group for group, names in membership.items() for name in names if name in old_groups
        }
        self._worlds = {}
        abandoned_groups = []
        for group in [MAIN_GROUP, *membership]:
            members = [name for name in new_groups if new_groups[name] == group]
            sources = list(dict.fromkeys(old_groups[name] for name in members))
            dissolved_groups = [
                source
                for source in sources
                if source not in (MAIN_GROUP, *membership)
                and new_groups[self._list_characters(old_worlds[source])[0]] == group
            ]
            base_group = self._select_base_group(old_worlds, group, sources, dissolved_groups)
            world = self._copy_world(old_worlds[base_group])
            if base_group not in (group, *dissolved_groups):  # a new group does not inherit the enemies
                world = self._remove_enemies(world)
            for other_group in [group, *dissolved_groups]:
                if other_group != base_group and other_group in old_worlds:
                    initial_document = initial_documents.get(other_group) or initial_documents.get(base_group)
                    merge_changes(
                        world,
                        json.loads(initial_document or "{}"),
                        self._strip_world(old_worlds[other_group]),
                    )
                    if self._has_fight(old_worlds[other_group]):
                        abandoned_groups.append(other_group)
            self._worlds[group] = self._set_members(
                world, members, [old_worlds[source] for source in sources]
            )
        return abandoned_groups

    def strip_document(self, group: str) -> str:
        """Return the world of `group` without its characters and enemies."""
        return json.dumps(self._strip_world(self._worlds[group]))

    def _select_base_group(
        self,
        old_worlds: Mapping[str, Document],
        group: str,
        sources: Sequence[str],
        dissolved_groups: Sequence[str],
    ) -> str:
        """Return the group whose world `group` inherits, preferring a group that is in a fight."""
        candidates = [name for name in [group, *dissolved_groups] if name in old_worlds]
        fighting_groups = [name for name in candidates if self._has_fight(old_worlds[name])]
        inhabited_groups = [name for name in candidates if name in sources]
        return [*fighting_groups, *inhabited_groups, *candidates, *sources, MAIN_GROUP][0]

    def _set_members(
        self, world: Document, members: Sequence[str], source_worlds: Iterable[Document]
    ) -> Document:
        world = self._remove_characters(world, set(self._list_characters(world)) - set(members))
        resident_names = self._list_characters(world)
        for source_world in source_worlds:
            source_names = self._list_characters(source_world)
            present_names = self._list_characters(world)
            arriving_names = [name for name in source_names if name in members and name not in present_names]
            if arriving_names:
                source_world = self._remove_characters(source_world, set(source_names) - set(arriving_names))
                for addition in self._extract_characters(source_world, arriving_names):
                    apply_addition(world, addition)
        self._restore_references(world, members)
        parsed_world = self._parse_world(world)
        self._ruleset.place_arrivals(parsed_world, [name for name in members if name not in resident_names])
        return self._serialize_world(parsed_world)

    def _extract_characters(self, world: Document, names: Sequence[str]) -> list[Addition]:
        """Return the additions that restore the characters `names`, in the order of application."""
        additions: list[Addition] = []
        for name, smaller_world in self._iterate_removals(world, names[::-1]):
            additions[:0] = iterate_additions(smaller_world, world, name)
            world = smaller_world
        return additions

    def _remove_characters(self, world: Document, names: Collection[str]) -> Document:
        """Return `world` without `names`, and add the remaining characters' links to `references`."""
        remaining_names = {name for name in self._list_characters(world) if name not in names}
        for name, smaller_world in self._iterate_removals(world, sorted(names)):
            for path, value, is_list_item in iterate_additions(smaller_world, world, name):
                reference = CharacterReference(
                    character=name, path=path, value=value, is_list_item=is_list_item
                )
                if not remaining_names.isdisjoint(path) and reference not in self.references:
                    self.references.append(reference)
            world = smaller_world
        return world

    def _restore_references(self, world: Document, members: Collection[str]) -> None:
        for reference in list(self.references):
            holders = [key for key in reference.path if key in members and key != reference.character]
            if holders and reference.character in members:
                apply_addition(world, Addition(reference.path, reference.value, reference.is_list_item))
                self.references.remove(reference)

    def _iterate_removals(self, world: Document, names: Sequence[str]) -> Iterator[tuple[str, Document]]:
        """Yield each of `names`, with a copy of `world` that lacks that character and the earlier ones."""
        parsed_world = self._parse_world(world) if names else None
        for name in names:
            self._ruleset.remove(parsed_world, name)
            yield name, self._serialize_world(parsed_world)

    def _remove_enemies(self, world: Document) -> Document:
        """Return a copy of `world` in which each field that holds enemies or a fight has its default."""
        defaults = self._serialize_world(self._ruleset.world_type())
        names = self._list_characters(world)
        fight_size = self._measure_fight(world)
        for _ in range(2):  # repeat, because a fight may end only after its enemies are removed
            for key, default in defaults.items():
                if not fight_size or world[key] == default:
                    continue
                candidate = {**world, key: default}
                with suppress(ValidationError, LookupError):  # the ruleset requires this field
                    candidate_size = self._measure_fight(candidate)
                    if candidate_size < fight_size and self._list_characters(candidate) == names:
                        world = candidate
                        fight_size = candidate_size
        return self._copy_world(world)

    def _strip_world(self, world: Document) -> Document:
        parsed_world = self._parse_world(world)
        for name in list(self._ruleset.characters(parsed_world)):
            self._ruleset.remove(parsed_world, name)
        return self._remove_enemies(self._serialize_world(parsed_world))

    def _measure_fight(self, world: Document) -> int:
        parsed_world = self._read_world(world)
        return len(self._ruleset.enemies(parsed_world)) + (self._ruleset.fight(parsed_world) is not None)

    def _has_fight(self, world: Document) -> bool:
        return has_fight(self._ruleset, self._read_world(world))

    def _list_characters(self, world: Document) -> list[str]:
        return list(self._ruleset.characters(self._read_world(world)))

    def _read_world(self, world: Document) -> Any:
        """Return the parsed `world`, which is shared and so must not be modified."""
        return self._load_shared_world(to_json(world).decode())

    def _parse_world(self, world: Document) -> Any:
        return self._ruleset.load(to_json(world).decode())

    @staticmethod
    def _serialize_world(parsed_world: Any) -> Document:
        document: Document = from_json(parsed_world.model_dump_json())
        return document

    @staticmethod
    def _copy_world(world: Document) -> Document:
        document: Document = from_json(to_json(world))
        return document
