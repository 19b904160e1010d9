"""The traits that have no numeric effect. Each sends the GM a private cue when a scene or a post matches."""

from pbem.rulesets.xombie.mechanics.lexicon import extract_content_stems
from pbem.rulesets.xombie.mechanics.traits.base import Attribute, Defect, Skill, Trait

_NPC_PATTERN = r"survivor|stranger|guard|soldier|raider|bandit|biker|gang\b|trader|sentry|villager|refugee"


class DetailCueTrait(Trait):
    """A trait whose cue is also triggered by any content word of `entry.detail`."""

    def is_cue_triggered(self, scene_text: str, post_text: str) -> bool:
        if super().is_cue_triggered(scene_text, post_text):
            return True
        detail_stems = extract_content_stems(self.entry.detail)
        if not detail_stems:
            return False
        return bool(detail_stems & (extract_content_stems(scene_text) | extract_content_stems(post_text)))


class Intimidation(Attribute):
    name = "Intimidation"
    description = "You can cow or command anyone who is not a player's character."
    point_options = (0,)
    aliases = ("Intimidating",)
    post_cue_pattern = (
        r"intimidat|threaten|glar(?:e|ing)|stares? \w+ down|loom|growl|snarl|demand|or else|back off"
    )
    cue_text = "a non-player character is likely to back down or obey"


class Knowledgeable(DetailCueTrait, Attribute):
    name = "Knowledgeable"
    description = (
        "The GM tells you what you would know of your subject: 0 points for a general one, 1 for an expert's."
    )
    point_options = (0, 1)
    post_cue_pattern = r"recall|remember|recogni[sz]|do i know|what i know|identify"
    cue_text = "they may know something here; /whisper would tell them"


class OpenMinded(Attribute):
    name = "Open-minded"
    description = "You will hear anyone out, even the undead."
    point_options = (0,)
    scene_cue_pattern = rf"variant|{_NPC_PATTERN}"
    post_cue_pattern = r"variant|hear \w+ out"
    cue_text = "they will listen before they fight, even to the undead"


class Perceptive(Attribute):
    name = "Perceptive"
    description = "You notice what others miss, and /perceive tells you how much fight each enemy has left."
    point_options = (1,)
    command_names = ("perceive",)
    scene_cue_pattern = r"hidden|hiding|faint|distan|shadow|glint|something|seems|quiet"
    post_cue_pattern = r"look(?:s|ing)? (?:a?round|for|at)|listen|scan|watch|peer|examin|inspect|study"
    cue_text = "they would notice what the others miss; /whisper would tell them"


class Trustworthy(Attribute):
    name = "Trustworthy"
    description = "Non-player characters believe you and confide in you."
    point_options = (0,)
    scene_cue_pattern = _NPC_PATTERN
    post_cue_pattern = r"persuad|convinc|reassur|negotiat|trust|plead|promise|bargain"
    cue_text = "non-player characters tend to believe them, and to confide in them"


class DimBulb(Defect):
    name = "Dim Bulb"
    description = "You miss the obvious and take the direct way."
    point_options = (1,)
    scene_cue_pattern = r"puzzle|riddle|code\b|keypad|instructions|clue"
    post_cue_pattern = r"deduc|calculat|figures? out|works? out|decipher|analy[sz]|reali[sz]"
    cue_text = "they tend to miss the obvious"


class GoodyTwoShoes(Defect):
    name = "Goody Two-Shoes"
    description = "You keep a code: no killing the living, no vices."
    point_options = (1,)
    scene_cue_pattern = rf"{_NPC_PATTERN}|hostage|begs?\b"
    post_cue_pattern = r"steal|loot|rob\b|lie to|murder|execute|gambl|whiske?y|cigar"
    cue_text = "their code forbids vice, and killing the living"


class Obsessed(DetailCueTrait, Defect):
    name = "Obsessed"
    description = "You put one goal before anyone's safety."
    point_options = (1,)
    aliases = ("Obsession",)
    cue_text = "this touches their obsession, which comes before safety"


class Paranoid(Defect):
    name = "Paranoid"
    description = "You trust nobody, keep your secrets and resist orders."
    point_options = (1,)
    scene_cue_pattern = _NPC_PATTERN
    post_cue_pattern = r"trust|confid|obey|follow (?:\w+ )?orders"
    cue_text = "they trust nobody, and follow orders only under threat"


class Scavenger(Skill):
    name = "Scavenger"
    description = "When you say that you search somewhere, you may turn up something useful."
    point_options = (1,)
    post_cue_pattern = (
        r"search|scaveng|rummag|rifles? through|loot|ransack|forag|(?:dig|go|look|sift)\w* through"
    )
    cue_text = "they are searching, and may find something that you could /give them"
