"""The buttons that more than one message has."""

from pbem.rules import Offer

APPROVE_BUTTON = Offer("Approve", "/approve")
NEW_CHARACTER_BUTTON = Offer("Make a new character", "/join")
POST_BUTTON = Offer("Post", "Post")
SPLIT_BUTTON = Offer("Split", "Split")
YES_NO_BUTTONS = (Offer("Yes", "Yes"), Offer("No", "No"))


def create_act_button(character: str) -> Offer:
    return Offer(f"Post for {character}", f"/act {character}")


def create_admit_button(character: str) -> Offer:
    return Offer(f"Admit {character}'s post", f"/admit {character}")
