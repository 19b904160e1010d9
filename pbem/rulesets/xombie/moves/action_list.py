"""Splitting of a post into actions, by its labels or else with the prose reader."""

from pbem.rules import ActionMenu, ActionOption
from pbem.rules.toolkit.reader.blows import extract_narration, split_actions, summarise_action
from pbem.rules.toolkit.reader.labels import LabelledSpan, find_labelled_spans
from pbem.rulesets.xombie.mechanics.lexicon import MAX_ANALYSED_TEXT_LENGTH
from pbem.rulesets.xombie.mechanics.move import Action, Assist

MAX_ACTION_COUNT = 120
MAX_ACTION_LENGTH = 4000  # inference and grading ignore any later characters of an action

INTENTS_BY_ASSIST = {
    Assist.INJECT: "inject",
    Assist.TOSS_ITEM: "give",
    Assist.HUMAN_SHIELD: "shield",
    Assist.USE_ITEM: "operate",
}

_ASSISTS_BY_INTENT = {intent: assist for assist, intent in INTENTS_BY_ASSIST.items()}
_ANONYMOUS_MENU = ActionMenu((ActionOption("/target"),))


def parse_labelled_actions(
    text: str, max_count: int = 0, writer: str = "", menu: ActionMenu = _ANONYMOUS_MENU
) -> list[Action]:
    """Return the labelled actions of `text`, sorted by number if all of them are numbered.

    While there are fewer than `max_count`, actions are also inferred from the unlabelled paragraphs before
    and after the labelled actions, such as those from another mail of the same post.
    """
    spans = find_labelled_spans(text)[:MAX_ACTION_COUNT]
    if not spans:
        return []
    numbered_actions = [(span.number or 0, _build_labelled_action(span)) for span in spans]
    label_numbers = {number for number, _ in numbered_actions}
    if len(spans) < max_count:
        preceding_actions = enumerate(_infer_blows(text[: spans[0].start], max_count, writer, menu), 1)
        unlabelled_actions = [
            (number, action) for number, action in preceding_actions if number not in label_numbers
        ]
        numbered_actions = unlabelled_actions[: max_count - len(spans)] + numbered_actions
    if 0 not in label_numbers:
        numbered_actions.sort(key=lambda numbered_action: numbered_action[0])
    actions = [action for _, action in numbered_actions]
    addendum = text[spans[-1].end :].partition("\n\n")[2]
    return actions + _infer_blows(addendum, max_count - len(actions), writer, menu)


def infer_actions(
    text: str, max_count: int, writer: str = "", menu: ActionMenu = _ANONYMOUS_MENU
) -> list[Action]:
    """Return one action for each attack in unlabelled `text`, merging any excess into action `max_count`.

    Text without an attack is one action, unless it is only speech.
    """
    actions = _infer_blows(text, max_count, writer, menu)
    if actions or max_count <= 0:
        return actions
    narration = extract_narration(text[:MAX_ACTION_LENGTH])
    return [Action(narration)] if narration else []


def count_blows(text: str, writer: str, menu: ActionMenu) -> int:
    return len(split_actions(text[:MAX_ANALYSED_TEXT_LENGTH], writer, menu))


def find_action_with_intent(
    actions: list[Action], intent: str, writer: str, menu: ActionMenu
) -> Action | None:
    """Return the first of `actions` that expresses `intent` and is not yet an Assist, or None."""
    plain_actions = (action for action in actions if not action.assist)
    return next(
        (action for action in plain_actions if intent in summarise_action(action.text, writer, menu).intents),
        None,
    )


def _infer_blows(text: str, max_count: int, writer: str, menu: ActionMenu) -> list[Action]:
    if max_count <= 0 or not text.strip():
        return []
    segments = list(split_actions(text[:MAX_ANALYSED_TEXT_LENGTH], writer, menu))
    if len(segments) > max_count:
        segments = [*segments[: max_count - 1], " ".join(segments[max_count - 1 :])]
    return [Action(segment[:MAX_ACTION_LENGTH]) for segment in segments]


def _build_labelled_action(span: LabelledSpan) -> Action:
    return Action(span.text[:MAX_ACTION_LENGTH], span.label, _ASSISTS_BY_INTENT.get(span.assist_intent))
