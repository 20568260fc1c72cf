import io

import pytest


@pytest.fixture
def at_a_terminal(monkeypatch):
    def typing(text):
        monkeypatch.setattr("craftwise.cli.terminal.someone_is_typing", lambda: True)
        monkeypatch.setattr("sys.stdin", io.StringIO(text))

    return typing
