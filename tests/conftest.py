import json
from dataclasses import dataclass

import pytest
from hypothesis import HealthCheck, settings

from craftwise.cli.main import main

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=50,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@dataclass
class Ran:
    code: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    """No test sees the developer's own campaign."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("CRAFTWISE_CAMPAIGN", raising=False)
    monkeypatch.setenv("COLUMNS", "100")


@pytest.fixture
def craftwise(capsys):
    """Runs the command in this process: `craftwise("can", "--json").json`."""

    def run(*args):
        with pytest.raises(SystemExit) as stopped:
            main([str(arg) for arg in args])
        return Ran(stopped.value.code, *capsys.readouterr())

    return run
