"""Serializing the mails that share a body."""

from email import message_from_bytes, policy

from pbem.mail.compose import MailBody
from pbem.mail.tokens import generate_token


def test_token_replaces_the_placeholder_wherever_its_line_wraps():
    placeholder = generate_token()
    token = generate_token()
    text = "".join(f"{'x' * offset}{placeholder}\n" for offset in range(80))

    raw = MailBody(placeholder, text, text, [], []).compose_mail({"Subject": "Hello"}, token)

    contents = [part.get_content() for part in message_from_bytes(raw, policy=policy.default).iter_parts()]
    assert contents == [text.replace(placeholder, token).replace("\n", "\r\n")] * 2
