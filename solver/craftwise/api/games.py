"""The dice games' questions, one call for each command.

Each takes `tables`, `house_rules` and `campaign`, which is this folder's unless another is named. Where a
call takes a `project`, that is a path, a sample's name or the same data as a file holds.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast, get_args

from craftwise import names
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
    from craftwise.overseer.quote import Kind, Quote
    from craftwise.stages.plan import Plan as StagesPlan
    from craftwise.stages.report import Presets
    from craftwise.wod.answer import Plan as WodPlan

Traits = Mapping[str, object] | None
"""What stands in for a file in a quick question. A trait of None is not given."""


def _draft(game: str, project: GivenProject | None, options: dict[str, Any]) -> Draft:
    named = options.get("campaign")
    options["campaign"] = located(Path(named) if named else None)
    return open_draft(game, project, **options)


def _given(traits: Traits) -> dict[str, Any]:
    return {key: value for key, value in (traits or {}).items() if value is not None}


def _with_a_file(game: str, project: GivenProject, traits: Traits, options: dict[str, Any]) -> Draft:
    if given := _given(traits):
        with about(next(iter(given))):
            raise BadInput(f"give {listed(list(given))} in the project's file, or ask without one")
    return _draft(game, project, options)


def quick(draft: Draft, subject: object, traits: Traits = None) -> tuple[Draft, tuple[str, ...]]:
    """A project for one artifact's rating, Overseer price or World of Darkness item, and what it assumes."""
    if draft.game.name == "stages":
        raise BadInput("a five-stage project begins from one of its presets")
    write = import_module(f"craftwise.{draft.game.name}.quick").project
    data, assumed = write(subject, _given(traits), draft.tables)
    words = [f"{key} {value}" for key, value in assumed.items()]
    return draft.of(data), (f"This assumes {listed(words)}.",) if words else ()


@contextmanager
def _naming(traits: Traits) -> Iterator[None]:
    """With no file, a fault is about the trait that was given, and not the key that it went into."""
    try:
        yield
    except BadInput as error:
        keys = [
            "skill" if key in ("science", "occult") and key not in _given(traits) else key
            for key in error.path
        ]
        if not (trait := next((key for key in reversed(keys) if key in _given(traits)), None)):
            raise
        fault = error.errors[error.path] if isinstance(error, InvalidFields) else error
        BadInput.__init__(fault, fault.cause, place=str(trait), tip=fault.tip)
        fault.path = (trait,)
        raise fault from None


def _planned(draft: Draft, traits: Traits, time_limit: float | None, **more: int) -> Any:
    with _naming(traits):
        return draft.game.plan(
            draft.setup(), time_limit=Question.of(time_limit=time_limit).time_limit, **more
        )


def sample(draft: Draft, name: str) -> Draft:
    """A bundled project, and never a file of that name."""
    return draft.of(sample_source(draft.game.name, name))


def _artifact(
    project: GivenProject | None, rating: int | None, traits: Traits, options: dict[str, Any]
) -> tuple[Draft, tuple[str, ...]]:
    if project is not None and rating is None:
        return _with_a_file("artifact", project, traits, options), ()
    with about("rating"):
        if rating is None or project is not None:
            raise BadInput("give either a file (or the sample, sentinel-armour) or a rating")
    return quick(_draft("artifact", None, options), rating, traits)


def artifact_tree(
    project: GivenProject | None = None, *, rating: int | None = None, **options: Any
) -> ArtifactTree:
    """What goes into a project or, for a `rating`, the full tree of crafted components."""
    from craftwise.artifact.tree import tree

    draft, _ = _artifact(project, rating, None, options)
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
    draft, notes = _artifact(project, rating, traits, options)
    plan: ArtifactPlan = _planned(draft, traits, time_limit)
    return plan.model_copy(update={"tree": plan.tree.model_copy(update={"notes": notes + plan.tree.notes})})


def _kind(typed: Any) -> Kind:
    from craftwise.overseer.quote import Kind

    with about("kind"):
        return cast(Kind, names.choose("kind", typed, get_args(Kind)))


def overseer_quote(price: str, kind: str = "technological", **options: Any) -> Quote:
    """What making an item of this price takes."""
    from craftwise.overseer.quote import quote

    draft, chosen = _draft("overseer", None, options), _kind(kind)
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
    notes: tuple[str, ...] = ()
    if _is_a_price(project):
        given = {"kind": "technological"} | _given(traits)
        draft, notes = quick(
            _draft("overseer", None, options), project, given | {"kind": _kind(given["kind"])}
        )
    else:
        draft = _with_a_file("overseer", project, traits, options)
    plan: OverseerPlan = _planned(draft, traits, time_limit)
    return plan.model_copy(update={"notes": notes + plan.notes, "account": draft.account})


def overseer_can(project: GivenProject, **options: Any) -> Offers:
    """Which items the character can make, and what each would save."""
    from craftwise.overseer.can import can

    draft = _draft("overseer", project, options)
    return can(draft.setup()).model_copy(update={"account": draft.account})


def overseer_read(project: GivenProject, item: str, **options: Any) -> Reading:
    """When to rest while reading this item's blueprint."""
    from craftwise.overseer.advice import read

    draft = _draft("overseer", project, options)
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
    notes: tuple[str, ...] = ()
    if isinstance(project, str) and is_a_name(project):
        draft = _draft("wod", None, options)
        if _given(traits) or sample_name(project) not in samples("wod"):
            draft, notes = quick(draft, project, traits)
        else:
            draft = draft.of(project)
    else:
        draft = _with_a_file("wod", project, traits, options)
    plan: WodPlan = _planned(draft, traits, time_limit)
    return plan.model_copy(update={"notes": notes + plan.notes})


def stages_plan(
    project: GivenProject, *, seed: int = 0, time_limit: float | None = None, **options: Any
) -> StagesPlan:
    """How long a five-stage project takes, and who should work on which stage."""
    plan: StagesPlan = _planned(_draft("stages", project, options), None, time_limit, seed=seed)
    return plan


def stages_presets(**options: Any) -> Presets:
    """The projects that a file can name as its preset."""
    from craftwise.stages.report import Presets

    return Presets(presets=_draft("stages", None, options).tables.presets)
