import pytest

from pbem.mail.reply_extraction.extractor import extract_reply_text
from tests.mail.builders import ATTRIBUTION, add_quote_markers, build_mail, build_raw_reply
from tests.mail.samples import DRAFT, DRAFT_HTML, NEW_TEXTS
from tests.support import GM, create_game_under_review

SENDER = "Zoë Marsh <zmarsh@example.org>"
QUOTE = f"{ATTRIBUTION}\n{add_quote_markers(DRAFT)}"


def extract_text(body):
    return extract_reply_text(build_mail(body, sender=SENDER), DRAFT)


@pytest.mark.parametrize(
    "signature",
    [
        "Zoë Marsh",
        "Zoe Marsh\nThursday club",
        "zoe marsh\nhttps://example.org/zoe",
        "Dr. Zoë A. Marsh, PhD\nReader in Geology\nTel: 020 7946 0000",
        "Zoë Marsh | Harbour Books Ltd.",
        "Kind regards,\n\nZoë Marsh\nBuyer\n\nHarbour Books\n12 Quay Street",
        "Harbour University\nZoë Marsh\nRoom 12",
        'Zoë Marsh\nBuyer\n"Never split the party."',
        "Z. Marsh\nThursday club",
        "Zoë\nThursday club",
        "---\nZoë Marsh\nSent from the late shift",
        "---\nOther Name\nThursday club",
        "________\nZoë Marsh\nMay your dice be kind.",
        "Zoë Marsh\nBuyer\n\nSent from my iPhone",
    ],
)
@pytest.mark.parametrize("new_text", ["Approve", "I bar the door.\n\n/roll 2d6"])
def test_signature_with_the_senders_name_is_removed(new_text, signature):
    assert extract_text(f"{new_text}\n\n{signature}\n\n{QUOTE}") == new_text
    assert extract_text(f"{new_text}\n\n{signature}\n") == new_text


@pytest.mark.parametrize(
    "new_text",
    [
        "I knock.\n\nZoë Marsh opens the door",
        "I knock.\n\nZoë Marsh!",
        "Zoë Marsh",
        "Zoë Marsh\nShe draws her sword.",
        "/sheet\nZoë Marsh\nBody: 2",
        "/sheet\nZoë Marsh\nHuman Rogue",
        "Zoë Marsh\nHuman Rogue\n\nBody: 2",
        "I rest.\n\nZoë Marsh\nHP 4/6",
        "The guest list reads:\n\nZoë Marsh\nLord Grey",
        "I write to the duke.\n\nYours in blood,\nZoë Marsh",
        "We line up.\n\nZoë\nRaj\nAnn",
        "The gate falls.\n\n---\nThe End",
        "The gate falls.\n\n---\nChapter Two\nThe Long Road",
        "The gate falls.\n\n---\nCaptain Grey\nHe waits at the dock.",
        "I read the card.\n\nVictor Crane\nDirector, Crane Ltd",
        *NEW_TEXTS,
    ],
)
def test_story_that_resembles_a_signature_is_kept(new_text):
    assert extract_text(f"{new_text}\n\n{QUOTE}") == new_text


def test_text_below_a_signature_is_kept():
    signature = "Zoë Marsh\nThursday club"
    assert extract_text(f"\n{signature}\n\n{QUOTE}\n\nI duck.") == "I duck."
    assert extract_text(f"I duck.\n\n{signature}\n\nPS I am away on Friday.") == (
        "I duck.\n\nPS I am away on Friday."
    )


def test_roundcube_signature_needs_no_name():
    quote = f"On 2027-01-04 09:14, Mall wrote:\n{add_quote_markers(DRAFT)}"
    assert extract_text(f"Approve\n\n---\nGames on Thursdays\n\n{quote}") == "Approve"


@pytest.mark.parametrize(
    "element",
    [
        '<div dir="ltr" class="gmail_signature" data-smartmail="gmail_signature">{}</div>',
        '<pre class="moz-signature" cols="72">{}</pre>',
        '<div id="Signature"><div>{}</div></div>',
    ],
)
def test_html_signature_element_is_removed_unless_the_sender_typed_in_it(element):
    def extract_html_text(html):
        plain = f"Lossy\n\n{QUOTE}"
        quote = f'<div>{ATTRIBUTION}</div><blockquote type="cite">{DRAFT_HTML}</blockquote>'
        return extract_reply_text(build_mail(plain, html + quote), DRAFT)

    assert extract_html_text("<p>Approve</p>" + element.format("Never split the party.")) == "Approve"
    assert extract_html_text(element.format("I bar the door.")) == "I bar the door."
    assert extract_html_text("<p>I run.</p>" + element.format("/roll 2d6")) == "I run.\n\n/roll 2d6"


def test_signature_under_an_approval_is_not_published():
    game = create_game_under_review()
    draft = game.get_mailbox(GM).find_one(kind="draft")
    body = f"Approve\n\nZoë Marsh\nThursday club\n\n{ATTRIBUTION}\n{add_quote_markers(draft.text)}"
    mails = game.receive_mail(build_raw_reply(draft, body, name="Zoë Marsh"))
    assert game.state["round"] == 2
    assert not mails.find_all(has="Thursday club")


@pytest.mark.parametrize(
    ("line", "is_signature"),
    [
        ("Erin Walsh | Accounts | 01632 960123", True),
        ("Erin Walsh | Accounts", True),
        ("Erin Walsh, Accounts, 01632 960123", True),
        ("Erin Walsh · Harbour Books Ltd · erin@example.org", True),
        ("Erin Walsh | HP 9", False),
        ("Erin Walsh, Queen of Thieves", False),
        ("Silas Crane | Undertaker | 01632 960123", False),
    ],
)
def test_one_line_signature_needs_the_senders_name_and_work_details(line, is_signature):
    new_text = "Odile fires her pistol in the air"
    body = f"{new_text}\n\n{line}"
    text = extract_reply_text(build_mail(body, sender="erin@example.org"), DRAFT)
    assert text == (new_text if is_signature else body)
