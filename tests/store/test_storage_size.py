"""What the database keeps of sent and received mail, and for how long."""

import random
from datetime import UTC, datetime, timedelta

import pytest
from sqlalchemy import func, select, update

from pbem.engine.erasure.person_removal import remove_person
from pbem.game.model import HeldMessage, IncomingMessage, MessageKind, ReplyContext
from pbem.mail.parsing.parser import parse_mail
from pbem.mail.reply_extraction.quote_removal import remove_sent_text
from pbem.mail.tokens import extract_own_token
from pbem.play.mailbox import compose_step_mail
from pbem.play.schema import Step
from pbem.store import compression, schema
from pbem.store.database import create_memory_database
from pbem.store.repositories import deliveries, outbox, tokens
from tests.support import GM, RAJ, SUE, create_seated_game


def select_values(game, query):
    with game.runner.database.begin() as connection:
        return connection.scalars(query).all()


def get_sent_text(game, mail):
    with game.runner.database.begin() as connection:
        return tokens.get_sent_text(connection, tokens.get_token(connection, extract_own_token(mail.raw)))


def publish_rounds(game, round_count):
    for _ in range(round_count):
        game.send_mail(GM, "/close", reply="round")
        game.send_mail(GM, "Approve", reply="draft")


def build_reply(game, original, body):
    runner = game.runner
    step = Step(sender=original.to, body=body)
    return compose_step_mail(step, original, runner.site.address, runner.tag, runner.now)


def test_the_copies_of_a_post_are_stored_in_less_space_than_one_of_them():
    game = create_seated_game()
    post = " ".join(f"{number:x}" for number in random.Random(1).sample(range(10**6), 500))
    mails = game.send_mail(SUE, post, reply="round")
    assert len(mails) == 4
    for mail in mails:
        assert get_sent_text(game, mail).split()[:400] == mail.text.split()[:400]
    newest_size = select(func.length(schema.sent_texts.c.texts)).order_by(schema.sent_texts.c.id.desc())
    assert select_values(game, newest_size)[0] < len(post)


def test_each_token_finds_its_text_when_the_mails_fill_several_batches(monkeypatch):
    monkeypatch.setattr(compression, "MAX_BATCH_LENGTH", 1000)
    game = create_seated_game()
    for mail in game.send_mail(SUE, "I walk on and on. " * 10, reply="round"):
        assert extract_own_token(mail.raw) in get_sent_text(game, mail)


def test_a_sent_text_is_kept_exactly_as_long_as_its_token_is_valid():
    game = create_seated_game()
    round_mail = game.get_mailbox(SUE).find_one(kind="round")
    publish_rounds(game, tokens.TOKEN_LIFETIME_ROUNDS - 1)
    assert "The gate is open." in get_sent_text(game, round_mail)
    publish_rounds(game, 1)
    assert get_sent_text(game, round_mail) == ""
    assert get_sent_text(game, game.get_mailbox(SUE).find_one(kind="welcome"))

    game.send_mail(GM, "/undo", reply="round")
    assert game.state["round"] == tokens.TOKEN_LIFETIME_ROUNDS
    game.receive_mail(build_reply(game, round_mail, "/status")).find_one(to=SUE, kind="confirm")
    game.send_mail(SUE, "Yes", reply="confirm").find_one(to=SUE, kind="status")


def test_a_reply_to_an_expired_whisper_stays_private():
    game = create_seated_game()
    game.send_mail(SUE, "/whisper Raj The key is under the mat.", reply="round")
    publish_rounds(game, tokens.TOKEN_LIFETIME_ROUNDS)
    game.send_mail(RAJ, "I have found it at last.", reply="whisper").find_one(to=RAJ, kind="confirm")
    mails = game.send_mail(RAJ, "Yes", reply="confirm")
    mails.find_one(to=SUE, kind="whisper", has="I have found it at last.")
    assert not mails.find_all(kind="post")


def test_the_outbox_keeps_only_the_number_of_a_past_rounds_mails_while_a_sending_limit_counts_them():
    game = create_seated_game()
    started_at = game.runner.now
    game.send_mail(GM, "/close", reply="round")
    sent_count = len(select_values(game, select(schema.outbox.c.id)))
    sent_count += len(game.send_mail(GM, "Approve", reply="draft"))
    assert set(select_values(game, select(schema.outbox.c.round))) == {2}
    with game.runner.database.begin() as connection:
        assert len(deliveries.list_sends(connection, started_at - timedelta(hours=1))) == sent_count
    game.advance_time("25h")
    publish_rounds(game, 1)
    assert min(select_values(game, select(schema.send_counts.c.sent))) > started_at + timedelta(hours=1)


def test_tokens_share_a_context_unless_it_has_a_held_message():
    context = ReplyContext(kind=MessageKind.DRAFT, round=3)
    message = IncomingMessage(sender=GM, subject="", text="Private", arrived_at=datetime.now(UTC))
    contexts = [context, context.with_held(HeldMessage(message=message))] * 10
    new_tokens = [
        tokens.NewToken(str(index), "mall", index, SUE, context, "") for index, context in enumerate(contexts)
    ]
    with create_memory_database().begin() as connection:
        tokens.add_tokens(connection, new_tokens, 3)
        assert [tokens.get_token(connection, str(index)).parse_context() for index in range(20)] == contexts
        assert connection.scalars(select(schema.shared_contexts.c.context)).all() == [
            '{"kind":"draft","round":3}'
        ]


def test_a_processed_mail_keeps_its_own_text_and_stays_a_duplicate():
    game = create_seated_game()
    round_mail = game.get_mailbox(SUE).find_one(kind="round")
    raw = build_reply(game, round_mail, "I slip through.\n\n-- \nSue of the Hills")
    game.receive_mail(raw).find_one(to=RAJ, kind="post")
    stored_mail = parse_mail(select_values(game, select(schema.inbox.c.raw).order_by(schema.inbox.c.id))[-1])
    assert stored_mail.sender == SUE
    assert "I slip through." in stored_mail.body
    assert "Sue of the Hills" in stored_mail.body
    assert "The gate is open." not in stored_mail.body
    assert game.receive_mail(raw) == []
    with game.runner.engine.begin_unit(game.runner.now) as unit:
        remove_person(unit, SUE)
    assert not game.runner.engine.is_game_message(raw, game_only=True)


@pytest.mark.parametrize("seed", range(20))
def test_quote_removal_drops_a_rewrapped_quote_and_keeps_every_other_line(seed):
    generator = random.Random(seed)
    sent_words = [f"sent{index}" for index in range(60)]
    width = generator.randint(2, 12)
    lines = [f"> {' '.join(sent_words[start : start + width])}" for start in range(0, 60, width)]
    own_lines = [f"{generator.choice(sent_words)} own{index}" for index in range(3)]
    for own_line in own_lines:
        lines.insert(generator.randrange(len(lines)), generator.choice(["", "> "]) + own_line)
    mail = parse_mail("\n".join([f"From: {SUE}", "", "Hello", *lines]).encode())
    body = parse_mail(remove_sent_text(mail, "Hello", " ".join(sent_words))).body
    assert {line.removeprefix("> ") for line in body.splitlines()} == {"Hello", "", *own_lines}


def test_a_search_of_a_compressed_column_in_sql_raises():
    with pytest.raises(TypeError, match="compressed column"):
        schema.posts.c.post.contains("gate")


def test_erased_outbox_entries_share_their_pages():
    database = create_memory_database()
    now = datetime(2027, 1, 4, tzinfo=UTC)
    entry = outbox.NewOutboxEntry("mall", 1, "post", SUE, random.Random(1).randbytes(3000), 0)
    for _ in range(100):
        with database.begin() as connection:
            outbox.add_entries(connection, [entry] * 10, now)
            connection.execute(update(schema.outbox).filter_by(sent=None).values(state="accepted", sent=now))
            deliveries.erase_accepted_entries(connection, now)
    with database.begin() as connection:
        assert len(deliveries.list_sends(connection, now - timedelta(days=1))) == 1000
        page_count = connection.exec_driver_sql("PRAGMA page_count").scalar()
    assert page_count < 2 * deliveries.MAX_RETAINED_ENTRY_COUNT
