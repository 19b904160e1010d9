"""A proposal: a menu option that a post may select, with candidates for each template placeholder."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import product

from pbem.rules.actions import ActionOption, Target, Tool
from pbem.rules.posts import Order
from pbem.rules.toolkit.reader.deed import Deed

MAX_CANDIDATE_COUNT = 4  # per placeholder


@dataclass(slots=True, eq=False)
class Proposal:
    option: ActionOption
    intent: str = ""
    deed: Deed | None = None
    is_clear: bool = False  # the action is certain, although its target or tool may not be
    targets: list[str] = field(default_factory=list)  # the arguments for `{target}`, the likeliest first
    tools: list[Tool] = field(default_factory=list)
    amount: int = 1
    is_target_certain: bool = True  # the first element of `targets` is the intended target
    is_tool_certain: bool = True  # the intended tool is in `tools`
    is_target_unrecognised: bool = False
    is_tool_named: bool = False
    is_preparatory: bool = False  # the writer takes aim, and may not go on to attack
    score: float = 0  # the evidence score, if no verb states the action
    # If set, it returns a better ranking of `targets`. It is slow, and only a question needs it.
    rank_targets: Callable[[], list[str]] | None = None

    def list_ranked_targets(self) -> list[str]:
        if self.rank_targets:
            self.targets = self.rank_targets()
            self.rank_targets = None
        return self.targets

    def build_orders(self, target_count: int = MAX_CANDIDATE_COUNT) -> list[Order]:
        """Return the distinct orders for the first `target_count` targets with each of the tools."""
        tool_arguments = list(map(get_argument, self.tools[:MAX_CANDIDATE_COUNT]))
        pairs = product(self.list_ranked_targets()[:target_count] or [""], tool_arguments or [""])
        return list(dict.fromkeys([_format_order(self.option.command, self.amount, *pair) for pair in pairs]))

    def build_likeliest_order(self) -> Order:
        target = next(iter(self.list_ranked_targets()), "")
        tool = get_argument(self.tools[0]) if self.tools else ""
        return _format_order(self.option.command, self.amount, target, tool)


@lru_cache(maxsize=1024)
def _format_order(template: str, amount: int, target: str, tool: str) -> Order:
    command = template.replace("{amount}", str(amount)).replace("{tool}", tool)
    name, *arguments = command.replace("{target}", target).split()
    return Order(name.removeprefix("/"), " ".join(arguments))


def build_default_proposal(option: ActionOption) -> Proposal:
    """Return a proposal of `option` with its declared targets and its non-reserve tools."""
    targets = list(map(get_argument, option.targets[:MAX_CANDIDATE_COUNT]))
    tools = [tool for tool in option.tools if not tool.is_reserve] or list(option.tools[-1:])
    return Proposal(option, next(iter(option.intents), ""), targets=targets, tools=tools)


def get_argument(candidate: Target | Tool) -> str:
    return candidate.name if candidate.argument is None else candidate.argument
