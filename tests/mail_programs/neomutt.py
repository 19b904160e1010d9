"""NeoMutt, driven by keystrokes in a private tmux server."""

import os
import shlex
import subprocess
from urllib.parse import quote

from tests.hosting.servers import LOOPBACK, PASSWORD, require_program, wait_until


class NeoMutt:
    """Replies in plain text below the quote. The editor is Vim, which wraps lines as they are typed."""

    def __init__(self, account, directory):
        editor = f"{require_program('vim.tiny')} -u NONE -N -n -i NONE -c 'set textwidth=72 showmode'"
        self._tmux_command = [require_program("tmux"), "-f", os.devnull, "-S", directory / "tmux"]
        (directory / "signature").write_text(account.signature)
        settings = {
            "folder": f"imap://{quote(account.address)}@{LOOPBACK}:{account.imap_port}/",
            "spoolfile": "+INBOX",
            "imap_pass": PASSWORD,
            "smtp_url": f"smtp://{LOOPBACK}:{account.smtp_port}",
            "ssl_starttls": "no",
            "ssl_force_tls": "no",
            "from": account.address,
            "realname": account.name,
            "hostname": "example.org",
            "signature": directory / "signature",
            "tmpdir": directory,
            "copy": "no",
            "include": "yes",
            "fast_reply": "yes",
            "reply_to": "yes",
            "sleep_time": 0,
            "editor": editor,
        }
        config_path = directory / "neomuttrc"
        config_path.write_text("".join(f'set {name}="{value}"\n' for name, value in settings.items()))
        command = [require_program("neomutt"), "-n", "-F", str(config_path)]
        self._shell_command = shlex.join(["env", f"HOME={directory}", "LANG=C.UTF-8", *command])

    def send_reply(self, mail, text):
        self._run_tmux("new-session", "-d", "-x", "120", "-y", "40", self._shell_command)
        try:
            self._wait_for_text("Msgs:")
            # NeoMutt may not redraw its status line after a limit, so the reply key follows without a wait.
            self._type_text(f"l~i {mail.message_id.strip('<>')}\rr")
            self._wait_for_text("wrote:")
            self._type_text(f"/Reply code\ro\r{text}")
            self._run_tmux("send-keys", "Escape")
            wait_until(lambda: "-- INSERT --" not in self._read_screen(), self._read_screen)
            self._type_text(":wq\r")
            self._wait_for_text("y:Send")
            self._type_text("y")
            # The index screen, which reappears once the server has accepted the mail.
            self._wait_for_text("r:Reply")
        finally:
            self._run_tmux("kill-server")

    def _run_tmux(self, *arguments):
        command = [*self._tmux_command, "-u", *arguments]
        return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout

    def _type_text(self, text):
        self._run_tmux("send-keys", "-l", text)

    def _read_screen(self):
        return self._run_tmux("capture-pane", "-p")

    def _wait_for_text(self, text):
        wait_until(lambda: text in self._read_screen(), self._read_screen)
