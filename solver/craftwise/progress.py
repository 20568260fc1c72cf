"""Long work reports here. Whoever is watching may show it, or stop the work by raising."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

Watcher = Callable[[str, float, float | None], None]
_watcher: ContextVar[Watcher | None] = ContextVar("watcher", default=None)


def tick(label: str, done: float = 0, total: float | None = None) -> None:
    """Say how far the work called `label` has come. Call it at least a few times a second."""
    if watcher := _watcher.get():
        watcher(label, done, total)


@contextmanager
def watched(watcher: Watcher) -> Iterator[None]:
    token = _watcher.set(watcher)
    try:
        yield
    finally:
        _watcher.reset(token)
