"""A person at Hermes's interactive CLI, through a pseudo-terminal."""

import os
import pty
import re
import subprocess
import termios
import threading
from contextlib import suppress

ESCAPES = re.compile(r"\x1b\[[0-?]*[ -/]*[@-~]")
PROMPT = "\N{HEAVY RIGHT-POINTING ANGLE QUOTATION MARK ORNAMENT}"
PATIENCE_SECONDS = 30


class Terminal:
    def __init__(self, command, folder, environment, greeting=PROMPT):
        self._greeting = greeting
        self._keyboard, screen = pty.openpty()
        termios.tcsetwinsize(screen, (60, 200))
        self._process = subprocess.Popen(
            command,
            cwd=folder,
            env=environment,
            stdin=screen,
            stdout=screen,
            stderr=screen,
            start_new_session=True,
        )
        os.close(screen)
        self._shown = b""
        self._changed = threading.Condition()
        self._watcher = threading.Thread(target=self._watch, daemon=True)
        self._watcher.start()

    def __enter__(self):
        self.expect(self._greeting)
        return self

    def __exit__(self, *_):
        self._process.kill()
        self._process.wait()
        self._watcher.join(5)
        os.close(self._keyboard)

    def expect(self, text):
        """Wait until the text has been shown since the last key, and return all that has."""
        with self._changed:
            assert self._changed.wait_for(lambda: text in self._text(), PATIENCE_SECONDS), self._text()[
                -3000:
            ]
            return self._text()

    def press(self, keys):
        with self._changed:
            self._shown = b""
        os.write(self._keyboard, keys.encode())

    def say(self, words):
        self.press(f"\x1b[200~{words}\x1b[201~")  # as a paste, which is drawn all at once
        self.expect(words)
        self.press("\r")

    def _text(self):
        return ESCAPES.sub("", self._shown.decode(errors="replace"))

    def _watch(self):
        with suppress(OSError):
            while chunk := os.read(self._keyboard, 65536):
                with self._changed:
                    self._shown += chunk
                    self._changed.notify_all()
