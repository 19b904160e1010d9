"""The whole story as blocks, for the finale and the archive."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import chain, takewhile
from typing import NamedTuple

from pbem.game import dice_proofs
from pbem.game.messages.blocks import Block, Chapter, Heading, Progress, Results, Section, Text, Writing
from pbem.game.messages.builders.group_stories import format_round_title, join_stories, list_stories
from pbem.game.messages.builders.groups import can_read_story
from pbem.game.messages.builders.portraits import build_current_portrait_blocks
from pbem.game.messages.builders.story import build_open_story_blocks, build_result_blocks, build_scene_blocks
from pbem.game.messages.builders.world_snapshot import WorldSnapshot
from pbem.game.messages.recipients import WHOLE_PARTY
from pbem.game.model import MAIN_GROUP, MainRound, Passage, Round, TextRecord
from pbem.game.session.session import GameSession
from pbem.rules import GM, TABLE, Panel, Row
from pbem.rules.names import format_list
from pbem.rules.wording import counted

_RECORD_REMARKS = {
    "post": "a post as sent",
    "late": "a late post",
    "talk": "at the table",
    "note": "a private note",
}
_MAX_CACHED_WORLD_COUNT = 8  # the worlds before and after one round, for four groups


class StatSample(NamedTuple):
    round_number: int
    stats: dict[str, dict[str, int]]  # by character name and label


class HistoryBuilder:
    """Builds only published content, unless `is_gm_edition` is set.

    Call `build_chapter` for each of `round_numbers` in order before `build_closing_blocks`, whose charts use
    the `stat_samples` that the chapters collect.
    """

    def __init__(self, session: GameSession, is_gm_edition: bool = False) -> None:
        self._session = session
        self._ruleset = session.ruleset
        self._audience = GM if is_gm_edition else TABLE
        self._is_finished = session.machine.is_finished
        self.stat_samples: list[StatSample] = []
        # The world after a round is usually the world before the next.
        self._get_snapshot = lru_cache(_MAX_CACHED_WORLD_COUNT)(self._load_snapshot)
        current = session.main_round
        includes_current = current.subject and (
            current.scene or current.timeline or current.is_split or not self._is_finished or is_gm_edition
        )
        self.round_numbers = range(1, current.number + 1 if includes_current else current.number)

    @property
    def summary(self) -> str:
        session = self._session
        names_by_group = session.map_groups(lambda: list(self._ruleset.characters(session.world.current)))
        characters = list(dict.fromkeys(chain(*names_by_group.values())))
        cast = f" with {format_list(characters)}" if characters else ""
        suffix = "" if self._is_finished else " so far"
        length = counted(len(self.round_numbers), "round")
        return f"A game of {self._ruleset.title} played by email{cast}. {length}{suffix}."

    def build_chapter(
        self, number: int, in_full: bool = False, text_records: Sequence[TextRecord] = ()
    ) -> Chapter:
        """Return round `number`. `in_full` adds the panels, the sheets and the dice proof."""
        published = self._session.history.get_round(number)
        main_round, world_document = published or (
            self._session.main_round,
            self._session.main_world.document,
        )
        rounds = self._list_readable_rounds(main_round)
        is_published = published is not None
        shared_scene = _find_shared_scene(rounds)
        stories = []
        for round in rounds:
            story = self._build_story(round, round.world or world_document, in_full, is_published)
            stories.append((round, [*build_scene_blocks(round.scene[len(shared_scene) :]), *story]))
        blocks = [*build_scene_blocks(shared_scene), *join_stories(main_round, stories)]
        if in_full and is_published:
            blocks += self._build_final_sheets(rounds)
        if len(rounds) < len(main_round.all_stories) and any(
            round.split_id for round in main_round.all_stories
        ):
            blocks.append(Text("The party was split, and what each group did is not public yet.", "quiet"))
        elif not (published or self._is_finished):
            blocks.append(Text("This round is still being played.", "quiet"))
        blocks += _build_record_blocks(text_records)
        if in_full and (proof_rounds := _list_proof_rounds(main_round, rounds)):
            proof_lines = [
                line for round in proof_rounds for line in self._iterate_proof_lines(round, is_published)
            ]
            blocks.append(dice_proofs.build_proof(self._session.state.tag, proof_lines))
        if main_round.is_split or main_round.past_groups:
            return Chapter(format_round_title(number, rounds), blocks)
        return Chapter(main_round.subject or f"Round {number}", blocks)

    def _build_final_sheets(self, rounds: Sequence[Round]) -> list[Block]:
        """Return the sheet of each character of the published `rounds`, as the round left it."""
        sheets: dict[str, Panel] = {}
        for round in rounds:
            if round.draft:
                sheets |= self._get_snapshot(round.draft.world).sheets
        return [Section("After the round"), *sheets.values()] if sheets else []

    def _list_readable_rounds(self, main_round: MainRound) -> list[Round]:
        rounds = (round for round in list_stories(main_round) if round.subject or round is main_round)
        return [
            round for round in rounds if self._audience.gm or can_read_story(self._session, main_round, round)
        ]

    def _build_story(
        self, round: Round, world_document: str, in_full: bool, is_published: bool
    ) -> list[Block]:
        blocks: list[Block] = [Results(round.opening_events)]
        if not (is_published and round.draft):
            if in_full and not is_published and not round.members:
                blocks += self._get_snapshot(world_document).panels
            return [*blocks, *build_open_story_blocks(round, self._audience, is_sealed=not is_published)]
        world_before = self._get_snapshot(world_document)
        world_after = self._get_snapshot(round.draft.world)
        if in_full:
            blocks += world_before.panels
        self.stat_samples.append(StatSample(round.number - 1, world_before.stats))
        self.stat_samples.append(StatSample(round.number, world_after.stats))
        hidden_events = [event for event in round.draft.next_events if event.audience != TABLE]
        if not round.split_id:  # a group has its own heading
            blocks.append(Section("What happened"))
        blocks += build_result_blocks(round, round.draft.events + hidden_events, self._audience)
        return [*blocks, *self._build_roll_blocks(round)]

    def build_closing_blocks(self, text_records: Sequence[TextRecord] = ()) -> Iterator[Block]:
        session = self._session
        if session.round.number not in self.round_numbers and session.round.opening_events:
            yield Results(session.round.opening_events)
        if self._is_finished and (session.state.epilogue or session.state.epilogue_files):
            yield Heading("The end")
            yield Writing(session.state.epilogue, files=tuple(session.state.epilogue_files))
        sheets: dict[str, Panel] = {}
        worlds = session.map_groups(lambda: session.world.current)
        is_hidden = not (self._audience.gm or can_read_story(session, session.main_round, session.main_round))
        for name, round in session.main_round.groups.items():
            if not is_hidden and (round.members or name == MAIN_GROUP):
                snapshot = WorldSnapshot(self._ruleset, worlds[name], self._audience)
                sheets |= snapshot.sheets
                self.stat_samples.append(StatSample(round.number - 1, snapshot.stats))
        stat_series = _collect_stat_series(self.stat_samples)
        if sheets or stat_series:
            yield Section("The cast")
        for name in {**sheets, **stat_series}:
            yield from build_current_portrait_blocks(session, name)
            yield sheets.get(name) or Panel(
                name, [Row("State", "elsewhere" if is_hidden else "has left the game")]
            )
            all_series = stat_series[name].items()
            if charts := {label: [*series.items()] for label, series in all_series if len(series) > 1}:
                yield Progress(name, charts)
        if self._audience.gm:
            members = session.messages.resolve_recipients(WHOLE_PARTY)
            yield Panel("The table", [Row(seat.name, ", ".join(seat.addresses)) for seat in members])
        yield from _build_record_blocks(text_records)
        if self._ruleset.credit:
            yield Text(self._ruleset.credit, "quiet")

    def _load_snapshot(self, world_document: str) -> WorldSnapshot:
        return WorldSnapshot(self._ruleset, self._ruleset.load(world_document), self._audience)

    def _build_roll_blocks(self, round: Round) -> list[Block]:
        events = [roll.result for roll in round.manual_rolls if self._audience.hears(roll.result.audience)]
        return [Section("Rolls at the table"), Results(events, for_review=True)] if events else []

    def _iterate_proof_lines(self, round: Round, is_published: bool) -> Iterator[str]:
        """Yield the proof of `round`. The seeds of an open round are withheld even from the GM."""
        if is_published or round.is_commitment_sent:
            yield dice_proofs.format_commitment(round)
        if is_published or self._is_finished:
            yield from dice_proofs.format_revealed_rolls(round, public=True, include_draft=is_published)
        if self._is_finished or (is_published and self._audience.gm):
            yield from dice_proofs.format_revealed_rolls(round, public=False, include_draft=is_published)


def _collect_stat_series(samples: Sequence[StatSample]) -> dict[str, dict[str, dict[int, int]]]:
    """Return the values of `samples` by character name, label and round number.

    A later sample overwrites an earlier one, so a change between two rounds is attributed to the earlier.
    """
    stat_series: dict[str, dict[str, dict[int, int]]] = defaultdict(lambda: defaultdict(dict))
    for round_number, stats_by_name in samples:
        for name, stats in stats_by_name.items():
            for label, value in stats.items():
                stat_series[name][label][round_number] = value
    return stat_series


def _list_proof_rounds(main_round: MainRound, rounds: Sequence[Round]) -> list[Round]:
    """Return the last story with each seed among `rounds`, except a snapshot whose seeds are in use."""
    current_seeds = [round.seeds for round in main_round.groups.values()]
    rounds_by_seed = {
        round.seeds.public: round
        for round in rounds
        if main_round.groups.get(round.group) is round or round.seeds not in current_seeds
    }
    return list(rounds_by_seed.values())


def _find_shared_scene(rounds: Sequence[Round]) -> list[Passage]:
    """Return the leading passages that the scenes of all `rounds` share, if there are several."""
    columns = zip(*(round.scene for round in rounds), strict=False) if len(rounds) > 1 else ()
    return [column[0] for column in takewhile(lambda column: column.count(column[0]) == len(column), columns)]


def _build_record_blocks(text_records: Sequence[TextRecord]) -> Iterator[Block]:
    if text_records:
        yield Section("Behind the screen")
    for record in text_records:
        remark = _RECORD_REMARKS.get(record.kind) or f"a {record.kind} to {record.to}"
        yield Writing(record.text, record.author, remark, tuple(record.files))
