import os
import pty
import sys

from aggregator.cli.output import progress


def test_a_terminal_shows_a_clock_at_once_and_a_count_after_the_first_step(monkeypatch):
    def drawn(done):
        screen, its_end = pty.openpty()
        with os.fdopen(its_end, "w") as terminal, os.fdopen(screen, "rb", 0) as shown:
            monkeypatch.setattr(sys, "stderr", terminal)
            with progress("Grouping") as report:
                report(done, 40)
            terminal.write("The end\n")
            text = b""
            while b"The end" not in text:
                text += shown.read(4096)
        return text.decode()

    monkeypatch.setenv("TERM", "xterm")
    waiting = drawn(0)

    assert "Grouping" in waiting and "0:00:0" in waiting and "0/40" not in waiting
    assert "7/40" in drawn(7)
