"""Long solves. A `slow` view runs in a thread of its own; if it takes a while, its visitor sees progress."""

import secrets
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import wraps
from threading import Event, Lock, Thread
from typing import Any

from flask import (
    Blueprint,
    Response,
    abort,
    copy_current_request_context,
    current_app,
    render_template,
    request,
    url_for,
)
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import InternalServerError

from craftwise import progress
from craftwise.web.guards import View, is_gm
from craftwise.web.live import bar_alone, give_way, is_refresh
from craftwise.web.mistakes import tell_the_rest
from craftwise.web.notices import reader
from craftwise.web.visit import ADDRESS, here, see, tell

MAX_RUNNING = 8
MAX_SECONDS = 300
MAX_KEPT = 40
PATIENCE_SECONDS = 1.0
UNWATCHED_SECONDS = 90
MAX_REFRESH_SECONDS = 10

blueprint = Blueprint("jobs", __name__)


class Stopped(Exception):
    """Raised inside a solve, out of `progress.tick`, to end it."""


@dataclass
class SlowAnswer:
    title: str
    back: str
    address: str | None
    """Where its page belongs, unless that answers a form."""
    gm: bool
    id: str = field(default_factory=lambda: secrets.token_urlsafe(9))
    started: float = field(default_factory=time.monotonic)
    watched: float = field(default_factory=time.monotonic)
    step: tuple[str, float, float | None] = ("", 0, None)
    stop: str = ""
    """Why it is to end at its next tick."""
    response: Response | None = None
    ended: Event = field(default_factory=Event)

    @property
    def seconds(self) -> float:
        return time.monotonic() - self.started

    def tick(self, label: str, done: float, total: float | None) -> None:
        self.step = (label, done, total)
        if self.stop:
            raise Stopped(self.stop)
        if self.seconds > MAX_SECONDS:
            raise Stopped(f"Stopped at the page's limit of {MAX_SECONDS} seconds.")
        if time.monotonic() - self.watched > UNWATCHED_SECONDS:
            raise Stopped("Stopped, as its page was closed.")


@dataclass
class Jobs:
    by_id: dict[str, SlowAnswer] = field(default_factory=dict)
    lock: Lock = field(default_factory=Lock)

    def add(self, job: SlowAnswer) -> None:
        """Keep a job that has turned out to be long, if there is room for another."""
        with self.lock:
            if sum(not (each.ended.is_set() or each.stop) for each in self.by_id.values()) >= MAX_RUNNING:
                job.stop = f"{MAX_RUNNING} long solves are running already. Try again when one has ended."
            for old in [each for each in self.by_id.values() if each.ended.is_set()][:-MAX_KEPT]:
                del self.by_id[old.id]
            self.by_id[job.id] = job

    def stop(self, seconds: float) -> None:
        """Cancel every job, and wait this long for each."""
        with self.lock:
            jobs = list(self.by_id.values())
        for job in jobs:
            job.stop = "Craftwise was stopped."
        for job in jobs:
            job.ended.wait(seconds)


def _jobs() -> Jobs:
    jobs: Jobs = current_app.extensions["jobs"]
    return jobs


def slow(title: str, back: str = "/", *, live: bool = True) -> Callable[[View], View]:
    """For a view that may take long. Its page may show at another address, so its forms need an `action`.

    One that is not `live` is not worked out again when the campaign changes.
    """

    def decorate(view: View) -> View:
        @wraps(view)
        def start(**arguments: Any) -> ResponseReturnValue:
            if is_refresh():
                return _refreshed(lambda: view(**arguments)) if live else bar_alone()
            _ = request.form, reader()  # Read now: the thread may outlive the connection.
            job = SlowAnswer(title, back, here() if request.method == "GET" else None, is_gm())
            work = copy_current_request_context(lambda: _work(job, lambda: view(**arguments)))
            Thread(target=work, daemon=True).start()
            if job.ended.wait(PATIENCE_SECONDS) and job.response:
                return job.response
            _jobs().add(job)
            return see(url_for("jobs.watch", id=job.id))

        return start

    return decorate


def _refreshed(view: Callable[[], ResponseReturnValue]) -> ResponseReturnValue:
    """Nobody watches a refresh, or can cancel it, so a long one is given up."""
    deadline = time.monotonic() + MAX_REFRESH_SECONDS

    def tick(*_: object) -> None:
        if time.monotonic() > deadline:
            raise Stopped
        give_way()

    try:
        with progress.watched(tick):
            return view()
    except Stopped:
        return bar_alone()


def _work(job: SlowAnswer, view: Callable[[], ResponseReturnValue]) -> None:
    try:
        try:
            with progress.watched(job.tick):
                answer = view()
        except Stopped as stopped:
            tell(str(stopped), "quiet")
            answer = see(job.back)
        except Exception as error:
            answer = current_app.handle_user_exception(error)
        response = current_app.make_response(answer)
        if response.status_code == 400:
            tell_the_rest(response.get_data(as_text=True))
        job.response = response
    except Exception:
        current_app.logger.exception("%s failed", job.title)
        job.response = current_app.make_response(current_app.handle_http_exception(InternalServerError()))
    finally:
        job.ended.set()


def _job(id: str) -> SlowAnswer:
    """Whoever asks after a job is still watching it."""
    job = _jobs().by_id.get(id)
    if not job or (job.gm and not is_gm()):
        abort(404, "This answer is no longer kept. Ask again.")
    job.watched = time.monotonic()
    return job


@blueprint.get("/working/<id>")
def watch(id: str) -> ResponseReturnValue:
    job = _job(id)
    if job.response is None:
        return render_template("working.html", job=job)
    request.environ[ADDRESS] = job.address
    return Response(job.response.get_data(), job.response.status, job.response.headers.copy())


@blueprint.get("/working/<id>/progress")
def step(id: str) -> ResponseReturnValue:
    job = _job(id)
    label, done, total = job.step
    return {"ended": job.ended.is_set(), "label": label, "done": done, "total": total, "seconds": job.seconds}


@blueprint.post("/working/<id>/cancel")
def cancel(id: str) -> ResponseReturnValue:
    job = _job(id)
    job.stop = "Cancelled."
    job.ended.wait(PATIENCE_SECONDS)
    return see(url_for("jobs.watch", id=id))
