"""Measures the CPU time to read a post as an action. Run: python benchmarks/prose_reading.py"""

import random
import statistics
import time

from speed.player_mail import generate_post

from pbem.rules import ActionMenu, ActionOption, Target, Tool
from pbem.rules.toolkit.reader.reading import read_prose

SCENE = "Z1, a postman with no jaw, is on top of you. A nurse lurches out of the pharmacy, and a cop."
ENEMIES = [Target(name, ("zombie",)) for name in ("Z1", "Nurse", "Cop")]
ATTACK_OPTION = ActionOption(
    "/attack {target} with {tool}", ("attack",), targets=ENEMIES, tools=[Tool("shotgun"), Tool("axe")]
)
MENU = ActionMenu(
    [ATTACK_OPTION, ActionOption("/flee", ("flee",)), ActionOption("/reload", ("reload",))],
    ENEMIES,
    ["Bob"],
    is_fight=True,
)
PARAGRAPH = (
    "The rain has not let up since the bridge, and the gutters are running pink under the pharmacy's sign. "
    "Three weeks ago I was selling insurance here, and the nurse used to wave to me from that door. "
    '"Stay behind me, Bob, and watch the alley," I say, although my voice is not as steady as I would like. '
    "If the cop comes any closer we will have to run for the river. My hands are cold and wet.\n\n"
)
ENDING = "I raise the shotgun, line up on the postman, and pull the trigger."
ACTIONS = (
    ENDING,
    "Ann sighs, steps over the kerb and buries the axe in the nurse's shoulder.",
    "The cop is nearly on Bob. I shoot him in the knee.",
    "i kick z1 as hard as i can",
    "That is enough for one day. I turn and run for the alley.",
    "Crouching by the door, I thumb two fresh shells into the shotgun.",
    "I swing at the big one.",
    "The shotgun roars, a yard from the nurse's face.",
)
CLAUSES = ("I shoot the cop in the knee", "I kick Z1 again", "I swing the axe at the nurse")
POST_SIZES_KB = (2, 8, 32, 96)
POST_COUNT = 80  # of each kind; more than any of the reader's caches holds
REPEAT_COUNT = 15


def build_post(size_kb: int) -> str:
    body_length = size_kb * 1024 - len(ENDING)
    return (PARAGRAPH * (body_length // len(PARAGRAPH) + 1))[-body_length:] + ENDING


def generate_story(seed: int) -> str:
    """Return the paragraphs of `generate_post(seed)` before its numbered actions."""
    return generate_post(seed).rpartition("\n\n1. ")[0]


def generate_varied_posts(seed: int) -> dict[str, str]:
    """Return one post of about 2 KB for each kind."""
    generator = random.Random(seed)
    return {
        "story, then one action": f"{generate_story(seed)}\n\n{generator.choice(ACTIONS)}",
        "one action, then story": f"{generator.choice(ACTIONS)}\n\n{generate_story(seed)}",
        "story only": generate_story(seed),
        "story, then attacks on unknown enemies": generate_post(seed),
        "every sentence an action": " ".join(generator.choices(ACTIONS, k=38)),
        "story, then four actions": " ".join([generate_story(seed)[250:], *generator.choices(ACTIONS, k=4)]),
        "one sentence of actions": " and ".join(generator.choices(CLAUSES, k=75)),
    }


def measure_posts(posts: list[str]) -> list[float]:
    """Return the least CPU time, in milliseconds, of `REPEAT_COUNT` readings of each of `posts`."""
    durations: list[list[float]] = [[] for _ in posts]
    for _ in range(REPEAT_COUNT):
        for post, post_durations in zip(posts, durations, strict=True):
            start_time = time.process_time()
            read_prose(post, "Ann", MENU, SCENE)
            post_durations.append((time.process_time() - start_time) * 1000)
    return list(map(min, durations))


def main() -> None:
    for size_kb in POST_SIZES_KB:
        post = build_post(size_kb)
        (order,) = read_prose(post, "Ann", MENU, SCENE).orders
        durations = measure_posts([" " * index + post for index in range(POST_COUNT // size_kb + 1)])
        print(f"{size_kb:3} KB: {statistics.median(durations):6.2f} ms of CPU, read as {order}")
    post_sets = list(map(generate_varied_posts, range(POST_COUNT)))
    for kind in post_sets[0]:
        durations = measure_posts([posts[kind] for posts in post_sets])
        median = statistics.median(durations)
        print(f"  2 KB: {median:6.2f} ms median, {max(durations):5.2f} ms at most, for {kind}")


if __name__ == "__main__":
    main()
