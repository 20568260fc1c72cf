"""The dice games' questions, one call for each command.

Each takes `tables`, `house_rules` and `campaign`, which is this folder's unless another is named. Where a
call takes a `project`, that is a path, a sample's name or the same data as a file holds.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

from craftwise.api.requests import Question
from craftwise.api.setups import open_draft
from craftwise.campaign import located
from craftwise.errors import BadInput, about
from craftwise.files.projects import Draft, GivenProject, is_a_name, sample_name, sample_source, samples
from craftwise.model import InvalidFields
from craftwise.report import listed

if TYPE_CHECKING:
    from craftwise.artifact.answer import ArtifactPlan
    from craftwise.artifact.tree import ArtifactTree
    from craftwise.overseer.answers import Offers, Reading
    from craftwise.overseer.answers import Plan as OverseerPlan
    from craftwise.overseer.quote import Quote
    from craftwise.stages.plan import Plan as StagesPlan
    from craftwise.stages.report import Presets
    from craftwise.wod.answer import Plan as WodPlan

Traits = Mapping[str, object] | None
"""What stands in for a file in a quick question. A trait of None is not given."""


def _draft(game: str, project: GivenProject | None = None, *, campaign: Any = None, **under: Any) -> Draft:
    return open_draft(game, project, campaign=located(Path(campaign) if campaign else None), **under)


def _given(traits: Traits) -> dict[str, Any]:
    return {key: value for key, value in (traits or {}).items() if value is not None}


def sample(draft: Draft, name: str) -> Draft:
    """A bundled project, and never a file of that name."""
    return draft.of(sample_source(draft.game.name, name))


def quick(draft: Draft, subject: object, traits: Traits = None) -> tuple[Draft, tuple[str, ...]]:
    """A project for one artifact's rating, Overseer price or World of Darkness item, and what it assumes."""
    if draft.game.name == "stages":
        raise BadInput("a five-stage project begins from one of its presets")
    write = import_module(f"craftwise.{draft.game.name}.quick").project
    data, assumed = write(subject, _given(traits), draft.tables)
    words = [f"{key} {value}" for key, value in assumed.items()]
    return draft.of(data), (f"This assumes {listed(words)}.",) if words else ()


def _asked(
    game: str, project: Any, traits: Traits, options: Mapping[str, Any], *, is_quick: bool
) -> tuple[Draft, tuple[str, ...]]:
    """The project, and what it assumes. If the question `is_quick`, `project` is a rating, price or item."""
    if is_quick:
        return quick(_draft(game, **options), project, traits)
    if given := list(_given(traits)):
        raise BadInput(f"give {listed(given)} in the project's file, or ask without one", given[0])
    return _draft(game, project, **options), ()


@contextmanager
def _naming(given: Mapping[str, Any]) -> Iterator[None]:
    """With no file, a fault is about the trait that was given, and not the key that it went into."""
    try:
        yield
    except BadInput as error:
        keys = ["skill" if key in ("science", "occult") and key not in given else key for key in error.path]
        if not (trait := next((key for key in reversed(keys) if key in given), None)):
            raise
        own = error.errors[error.path] if isinstance(error, InvalidFields) else error
        own.place, own.path = str(trait), (trait,)
        raise own from None


def _planned(draft: Draft, traits: Traits, time_limit: float | None, **more: int) -> Any:
    seconds = Question.of(time_limit=time_limit).time_limit
    with _naming(_given(traits)):
        return draft.game.plan(draft.setup(), time_limit=seconds, **more)


def _file_or_rating(project: GivenProject | None, rating: int | None) -> object:
    if (project is None) == (rating is None):
        raise BadInput("give either a file (or the sample, sentinel-armour) or a rating", "rating")
    return rating if project is None else project


def artifact_tree(
    project: GivenProject | None = None, *, rating: int | None = None, **options: Any
) -> ArtifactTree:
    """What goes into a project or, for a `rating`, the full tree of crafted components."""
    from craftwise.artifact.tree import tree

    draft, _ = _asked("artifact", _file_or_rating(project, rating), None, options, is_quick=project is None)
    if rating is not None:
        draft = draft.of({**draft.data, "crew": [], "unnamed": "craft"})
    return tree(draft.setup())


def artifact_plan(
    project: GivenProject | None = None,
    *,
    rating: int | None = None,
    traits: Traits = None,
    time_limit: float | None = None,
    **options: Any,
) -> ArtifactPlan:
    """Who works on what, and when it is done. With a `rating`, `traits` has the artificer's and its keys."""
    subject = _file_or_rating(project, rating)
    draft, notes = _asked("artifact", subject, traits, options, is_quick=project is None)
    plan: ArtifactPlan = _planned(draft, traits, time_limit)
    return plan.model_copy(update={"tree": plan.tree.model_copy(update={"notes": notes + plan.tree.notes})})


def overseer_quote(price: str, kind: str = "technological", **options: Any) -> Quote:
    """What making an item of this price takes."""
    from craftwise.overseer.quote import kind_named, quote

    draft, chosen = _draft("overseer", **options), kind_named(kind)
    with about("price"):
        return quote(str(price), draft.tables, draft.rules, chosen)


def _is_a_price(project: GivenProject) -> bool:
    from craftwise.overseer.prices import read_price

    if not isinstance(project, str) or not is_a_name(project):
        return False
    try:
        read_price(project)
    except BadInput:
        return "+" in project  # A slip in a price is told as one, and not as a missing file.
    return True


def overseer_plan(
    project: GivenProject,
    *,
    traits: Traits = None,
    time_limit: float | None = None,
    **options: Any,
) -> OverseerPlan:
    """What to buy and what to make. In place of a project it takes a price, with the character's `traits`."""
    draft, notes = _asked("overseer", project, traits, options, is_quick=_is_a_price(project))
    plan: OverseerPlan = _planned(draft, traits, time_limit)
    return plan.model_copy(update={"notes": notes + plan.notes, "account": draft.account})


def overseer_can(project: GivenProject, **options: Any) -> Offers:
    """Which items the character can make, and what each would save."""
    from craftwise.overseer.can import can

    draft = _draft("overseer", project, **options)
    return can(draft.setup()).model_copy(update={"account": draft.account})


def overseer_read(project: GivenProject, item: str, **options: Any) -> Reading:
    """When to rest while reading this item's blueprint."""
    from craftwise.overseer.advice import read

    draft = _draft("overseer", project, **options)
    return read(draft.setup(), item).model_copy(update={"account": draft.account})


def wod_plan(
    project: GivenProject,
    *,
    traits: Traits = None,
    time_limit: float | None = None,
    **options: Any,
) -> WodPlan:
    """An item's days and odds. In place of a project it takes an item's name, with the artisan's `traits`.

    Four of the items are samples too. Such a name means the sample, unless there are traits.
    """
    is_named = isinstance(project, str) and is_a_name(project)
    is_an_item = is_named and (bool(_given(traits)) or sample_name(str(project)) not in samples("wod"))
    draft, notes = _asked("wod", project, traits, options, is_quick=is_an_item)
    plan: WodPlan = _planned(draft, traits, time_limit)
    return plan.model_copy(update={"notes": notes + plan.notes})


def stages_plan(
    project: GivenProject, *, seed: int = 0, time_limit: float | None = None, **options: Any
) -> StagesPlan:
    """How long a five-stage project takes, and who should work on which stage."""
    plan: StagesPlan = _planned(_draft("stages", project, **options), None, time_limit, seed=seed)
    return plan


def stages_presets(**options: Any) -> Presets:
    """The projects that a file can name as its preset."""
    from craftwise.stages.report import Presets

    return Presets(presets=_draft("stages", **options).tables.presets)
