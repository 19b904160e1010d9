import pytest

from pbem.mail.transport.errors import MessageRejectedError, RejectionCause
from pbem.mail.transport.smtp import SmtpClient
from tests.cli.driver import GAME_ADDRESS

RAW_MESSAGE = b"Subject: Hello\n\n.A line that starts with a dot.\n"


@pytest.fixture
def smtp_client(host):
    client = SmtpClient(host.config.smtp, GAME_ADDRESS)
    yield client
    client.close()


def test_the_connection_is_reused_even_after_a_rejection(smtp_client, sink):
    sink.rejection_replies["gone@example.org"] = "550 No"
    smtp_client.send_message("sue@example.org", RAW_MESSAGE)
    with pytest.raises(MessageRejectedError):
        smtp_client.send_message("gone@example.org", RAW_MESSAGE)
    smtp_client.send_message("raj@example.org", RAW_MESSAGE)
    assert [mail.get_content() for mail in sink.mails] == [".A line that starts with a dot.\r\n"] * 2
    assert sink.login_count == 1


@pytest.mark.parametrize("accepts_data", [False, True])
def test_pipelined_replies_stay_in_order_after_a_rejected_recipient(smtp_client, sink, accepts_data):
    async def reject_recipient(server, session, envelope, address, options):
        if accepts_data or address == "raj@example.org":
            envelope.rcpt_tos.append(address)
        return "250 OK" if address == "raj@example.org" else "550 No"

    sink.stop_server()
    sink.supports_pipelining = True
    sink.handle_RCPT = reject_recipient
    sink.start_server()
    with pytest.raises(MessageRejectedError) as error:
        smtp_client.send_message("gone@example.org", RAW_MESSAGE)
    smtp_client.send_message("raj@example.org", RAW_MESSAGE)
    assert error.value.code == 550
    assert [mail.recipient for mail in sink.mails] == ["raj@example.org"]
    assert sink.login_count == (2 if accepts_data else 1)


def test_a_connection_closed_by_the_server_is_reopened(smtp_client, sink):
    smtp_client.send_message("sue@example.org", RAW_MESSAGE)
    sink.stop_server()
    sink.start_server()
    smtp_client.send_message("raj@example.org", RAW_MESSAGE)
    assert len(sink.mails) == 2


def test_non_ascii_addresses_are_delivered_and_invalid_ones_rejected(smtp_client, sink):
    smtp_client.send_message("sue@bücher.example", RAW_MESSAGE)
    smtp_client.send_message("søren@example.org", RAW_MESSAGE)
    for invalid_address in ("sue@ü..example", "sue@example.org\r\nDATA"):
        with pytest.raises(MessageRejectedError) as error:
            smtp_client.send_message(invalid_address, RAW_MESSAGE)
        assert error.value.cause is RejectionCause.RECIPIENT
    assert [mail.recipient for mail in sink.mails] == ["sue@xn--bcher-kva.example", "søren@example.org"]
