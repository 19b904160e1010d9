"""A loaded game is freed by reference counting. Cyclic garbage would make the daemon's heap grow."""

import gc
import weakref

from pbem.game.session.session import GameSession
from tests.support import GM, SUE, create_seated_game


def test_no_session_outlives_an_accepted_mail_or_a_timer(monkeypatch):
    game = create_seated_game()
    sessions = []
    initialize_session = GameSession.__init__

    def record_session(session, *arguments):
        sessions.append(weakref.ref(session))
        initialize_session(session, *arguments)

    monkeypatch.setattr(GameSession, "__init__", record_session)
    gc.disable()
    try:
        game.send_mail(SUE, "I slip through the gate.", reply="round")
        game.advance_time("8d")
        game.send_mail(GM, "Approve", reply="draft").find_one(to=SUE, kind="round")
        assert {session() for session in sessions} == {None}
    finally:
        gc.enable()
