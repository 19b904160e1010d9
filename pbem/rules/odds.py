"""The Monte Carlo simulation of the current fight, for `/odds`."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from math import sqrt
from random import Random

from pbem.rules.dice import Dice
from pbem.rules.names import format_list
from pbem.rules.posts import Post
from pbem.rules.ruleset import Fight, Ruleset, Turn, WorldT
from pbem.rules.wording import counted

MAX_FIGHT_ROUND_COUNT = 50  # a fight that lasts longer counts as undecided

# The simulation stops after at least `MIN_FIGHT_COUNT` fights, once it reaches `TARGET_TOTAL_ROUND_COUNT` or
# `TARGET_ERROR_MARGIN`.
MIN_FIGHT_COUNT = 40
TARGET_TOTAL_ROUND_COUNT = 2500
TARGET_ERROR_MARGIN = 0.06

MIN_REPORTED_RISK = 0.05  # the summary omits a lower probability of going down
LOW_WIN_PROBABILITY = 0.25
VERY_LOW_WIN_PROBABILITY = 0.05


@dataclass(slots=True)
class Odds:
    """The aggregated results of the simulated fights."""

    character_names: Sequence[str]  # excludes those who are down before the simulation
    win_count: int = 0
    undecided_count: int = 0
    fight_lengths: list[int] = field(default_factory=list)  # in rounds
    # By character, the number of fights in which that character went down.
    defeat_counts: Counter[str] = field(default_factory=Counter)
    error: str = ""  # the reason why no fight was simulated

    @property
    def fight_count(self) -> int:
        return len(self.fight_lengths)

    @property
    def win_probability(self) -> float:
        """The proportion of fights that the party won, from 0 to 1."""
        return self._compute_proportion(self.win_count)

    @property
    def median_round_count(self) -> int:
        return self._compute_length_quantile(0.5)

    @property
    def defeat_probabilities(self) -> dict[str, float]:
        """By character, the proportion of fights in which that character went down, from 0 to 1."""
        return {name: self._compute_proportion(self.defeat_counts[name]) for name in self.character_names}

    @property
    def error_margin(self) -> float:
        """The largest half-width of the probabilities' 95% Agresti-Coull confidence intervals."""
        sample_size = self.fight_count + 4
        proportions = [(count + 2) / sample_size for count in (self.win_count, *self.defeat_counts.values())]
        return max(2 * sqrt(proportion * (1 - proportion) / sample_size) for proportion in proportions)

    @property
    def _is_mostly_undecided(self) -> bool:
        return self.undecided_count * 2 > self.fight_count

    def format_summary(self) -> list[str]:
        """Return a line with the win probability, the length and the highest risk, then any warning."""
        if not self.fight_count:
            reason = self.error or "This fight is too large to play out even once in the time allowed."
            return [f"The odds are unknown. {reason}"]
        line = f"The party's chance of winning is {self.win_probability:.0%}"
        if self.fight_count < MIN_FIGHT_COUNT:
            line += f" (a rough figure, from {counted(self.fight_count, 'fight')})"
        line += "."
        if self.median_round_count:
            qualifier = "over" if self._is_mostly_undecided else "about"
            line += f" Expect {qualifier} {counted(self.median_round_count, 'round')}."
        for name, defeat_count in self.defeat_counts.most_common(1):
            if (risk := self._compute_proportion(defeat_count)) >= MIN_REPORTED_RISK:
                line += f" {name} is likeliest to go down: {risk:.0%}."
        return [line, *self._format_warnings()]

    def format_report(self) -> list[str]:
        """Return the lines of the full report, which adds each character's risk and the assumptions."""
        if not self.fight_count:
            return self.format_summary()
        return [
            f"The party's chance of winning is {self.win_probability:.0%}.",
            *self._format_warnings(),
            *self._format_fight_lengths(),
            *(
                f"{name}'s risk of going down is {probability:.0%}."
                for name, probability in self.defeat_probabilities.items()
            ),
            f"This comes from {counted(self.fight_count, 'simulated fight')} on throw-away dice, and is good "
            f"to about {self.error_margin * 100:.0f} points either way. It assumes an ordinary attack from "
            f"{format_list(self.character_names)} in every round, with no retreat, clever plan, ruling or "
            "fresh enemy.",
        ]

    def _format_fight_lengths(self) -> list[str]:
        first_decile = self._compute_length_quantile(0.1)
        ninth_decile = self._compute_length_quantile(0.9)
        range_text = ""
        if first_decile != ninth_decile:
            range_text = f", and most take {first_decile} to {ninth_decile}"
        lines = [f"A fight is likely to last {counted(self.median_round_count, 'round')}{range_text}."]
        if self.undecided_count:
            proportion = self._compute_proportion(self.undecided_count)
            lines.append(f"{proportion:.0%} of fights were undecided after {MAX_FIGHT_ROUND_COUNT} rounds.")
        return lines

    def _format_warnings(self) -> list[str]:
        if self.win_probability >= LOW_WIN_PROBABILITY:
            return []
        if self._is_mostly_undecided:
            return [
                f"Warning: the party has little chance of ending this fight in {MAX_FIGHT_ROUND_COUNT} "
                "rounds."
            ]
        qualifier = "almost no" if self.win_probability < VERY_LOW_WIN_PROBABILITY else "little"
        return [f"Warning: the party has {qualifier} chance. Weaken the enemy, or leave them a way out."]

    def _compute_proportion(self, count: int) -> float:
        return count / max(self.fight_count, 1)

    def _compute_length_quantile(self, quantile: float) -> int:
        return sorted(self.fight_lengths)[int(self.fight_count * quantile)] if self.fight_lengths else 0


class _SimulationDice(Dice):
    """Dice that use a pseudo-random generator instead of HMAC, since simulated rolls are never verified."""

    def __init__(self, generator: Random) -> None:
        super().__init__("", "")
        self._generate_fraction = generator.random

    def _compute_face(self, is_public: bool, actor: str, purpose: str, index: int, sides: int) -> int:
        return int(self._generate_fraction() * sides) + 1


def simulate_fights(
    ruleset: Ruleset[WorldT],
    world: WorldT,
    character_names: Sequence[str],
    seed: str,
    should_continue: Callable[[], bool],
) -> Odds | None:
    """Simulate the current fight repeatedly on copies of `world`. Return None if no fight is in progress.

    `should_continue` is called before each round. When it returns False, the unfinished fight is discarded.
    """
    initial_fight = ruleset.fight(world)
    if initial_fight is None or not initial_fight.enemies_left or not character_names:
        return None
    if initial_fight.odds_error:
        return Odds(character_names, error=initial_fight.odds_error)
    standing_names = [name for name in character_names if name not in initial_fight.down]
    if not standing_names:
        return Odds(standing_names, error="Nobody in the party can fight.")
    odds = Odds(standing_names)
    generator = Random(seed)
    world_json = world.model_dump_json()
    while not _has_enough_samples(odds) and should_continue():
        fight = initial_fight
        round_count = 0
        defeated_names: set[str] = set()
        simulated_world = ruleset.load(world_json)
        while not _is_fight_over(fight, character_names) and round_count < MAX_FIGHT_ROUND_COUNT:
            if round_count and not should_continue():
                return odds
            simulated_world = _simulate_round(ruleset, simulated_world, character_names, generator)
            round_count += 1
            fight = ruleset.fight(simulated_world) or Fight(0, fight.down)
            defeated_names.update(fight.down)
        _record_fight(odds, fight, round_count, defeated_names, character_names)
    return odds


def _simulate_round(
    ruleset: Ruleset[WorldT], world: WorldT, character_names: Iterable[str], generator: Random
) -> WorldT:
    """Resolve one round of typical posts on `world`, and return the resulting world."""
    posts = [
        ruleset.typical_post(world, name)
        if ruleset.awaited(world, name)
        else Post(name, passed=True, absent=True)
        for name in character_names
    ]
    turn = Turn(world=world, dice=_SimulationDice(generator), posts=posts)
    ruleset.resolve(turn)
    return turn.world


def _record_fight(
    odds: Odds, final_fight: Fight, round_count: int, defeated_names: set[str], party_names: Iterable[str]
) -> None:
    odds.fight_lengths.append(round_count)
    odds.defeat_counts.update(defeated_names.intersection(odds.character_names))
    if _is_party_defeated(final_fight, party_names):
        return
    if final_fight.enemies_left:
        odds.undecided_count += 1
    else:
        odds.win_count += 1


def _is_fight_over(fight: Fight, character_names: Iterable[str]) -> bool:
    return not fight.enemies_left or _is_party_defeated(fight, character_names)


def _is_party_defeated(fight: Fight, character_names: Iterable[str]) -> bool:
    return all(name in fight.down for name in character_names)


def _has_enough_samples(odds: Odds) -> bool:
    return odds.fight_count >= MIN_FIGHT_COUNT and (
        odds.error_margin <= TARGET_ERROR_MARGIN or sum(odds.fight_lengths) >= TARGET_TOTAL_ROUND_COUNT
    )
