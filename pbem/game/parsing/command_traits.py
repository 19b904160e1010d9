"""The properties of a command that code outside its handler depends on."""

from enum import Flag, auto


class Trait(Flag):
    NONE = 0

    # Syntax
    BLOCK = auto()  # takes the following lines, up to the next command
    PARAGRAPH = auto()  # takes the following lines, up to a blank one
    TAKES_LIST = auto()  # takes list items directly below it, or the paragraph below a final colon
    FOLLOWED_BY_PROSE = auto()  # the next line is never a wrapped part of its arguments
    FREE_FORM = auto()  # validates its own arguments, although its usage shows none
    SLASH_OPTIONAL = auto()  # a player's mail that is only its name is the command
    NESTS_POST = auto()  # its block is a post, which may contain orders
    NESTS_STANDING_ORDERS = auto()
    NEVER_NESTED = auto()  # below `/act`, it is the GM's own command even if an order has the same name
    TAKES_CHARACTER = auto()  # its arguments start with a character, whose group it then runs in
    TAKES_SHEET = auto()
    TAKES_PITCH = auto()  # the message's unmarked prose becomes its block

    # Meaning
    ORDER = auto()  # becomes part of a post
    CHARACTER_CHANGE = auto()  # a player's immediate change to the world, which a GM can send under `/act`
    RULING = auto()  # applies to one round's draft, so it is stale in a reply to another round's draft
    QUERY = auto()  # changes nothing
    ONCE_PER_MAIL = auto()  # a repetition without a block is ignored
    PRIVATE = auto()  # its text is not for the table
    ROUTES_PROSE = auto()  # determines the audience of the text below it
    PUBLISHES_TEXT = auto()  # its arguments and block reach the table, so they are scanned for asides
    SHOWS_ARGUMENTS = auto()  # a player may read its arguments, so they are scanned for enclosed asides
    CHANGES_WORLD = auto()
    ADMINISTRATIVE = auto()  # a GM's prose beside it is narration only if it reads as story
    CHANGES_ROSTER = auto()  # like ADMINISTRATIVE, but outside a draft's answer the prose needs `/scene`
    PER_GROUP = auto()  # while the party is split, a GM must select groups, and it runs once per group
    TARGETS_ROUND = auto()  # acts on the current round, so a reply to an earlier round needs confirmation
    DESTRUCTIVE = auto()  # removes or ends something, so it is never suggested
    NEEDS_RESUME = auto()  # can be refused because the game is paused
    REPEATS_TEXT = auto()  # its text may repeat an earlier mail, so repeated footers are not removed
    OPEN_TO_STRANGERS = auto()  # identifies a mail without a tag as a game mail
