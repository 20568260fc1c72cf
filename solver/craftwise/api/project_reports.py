"""A project at the table, as report blocks."""

from collections import Counter

from craftwise.api.projects import Played, ProjectList, Status, turn_in_words
from craftwise.campaign.sitting import Taken
from craftwise.dice.pools import Pool
from craftwise.game import Event
from craftwise.report import (
    Bars,
    Block,
    Facts,
    Heading,
    Line,
    Table,
    counted,
    dice_text,
    house_rule_lines,
    percent,
)

MOST_TURNS_SHOWN = 8
MOST_EVENTS_SHOWN = 30


def list_report(answer: ProjectList) -> list[Block]:
    if not answer.projects:
        return [Line("There are no projects. Begin one with: craftwise project start GAME FILE")]
    rows = [
        (each.name, each.game, f"{each.turns:,}", "over" if each.over else "under way")
        for each in answer.projects
    ]
    return [Table(("Project", "Game", ">Turns", "Status"), rows)]


def played_report(answer: Played) -> list[Block]:
    return events_report(answer) + status_report(answer.project)


def events_report(answer: Played) -> list[Block]:
    blocks: list[Block] = []
    if answer.entry and (answer.entry.action != "turn"):
        blocks.append(Line(f"{answer.entry.text}.", "good"))
    if len(answer.played) <= MOST_TURNS_SHOWN:
        blocks += [line for each in answer.played for line in _turn_lines(each)]
    else:
        notable = Counter(event for each in answer.played for event in each.events if event.tone != "plain")
        earlier = len(notable) - MOST_EVENTS_SHOWN
        blocks.append(
            Line(f"The log has every roll{f', and {earlier:,} earlier events' * (earlier > 0)}.", "quiet")
        )
        blocks += [_event_line(*each) for each in list(notable.items())[-MOST_EVENTS_SHOWN:]]
    return blocks + [Line(note, "warn") for note in answer.notes]


def _turn_lines(taken: Taken) -> list[Line]:
    return [Line(f"{turn_in_words(taken)}.", "quiet"), *map(_event_line, taken.events)]


def _event_line(event: Event, times: int = 1) -> Line:
    return Line("For the GM: " * event.secret + event.text + f" (×{times:,})" * (times > 1), event.tone)


def status_report(status: Status) -> list[Block]:
    verb = "under way" if status.status == "going" else status.status
    blocks: list[Block] = [Heading(f"{status.name}: {verb}, after {counted(status.elapsed, status.unit)}")]
    if status.gauges:
        blocks.append(
            Bars(
                [
                    (e.label, e.done / e.total if e.total else 1, f"{e.done:,} of {e.total:,}")
                    for e in status.gauges
                ]
            )
        )
    facts = []
    if status.forecast:
        facts.append(
            ("Still to go", status.forecast.in_words(status.unit) + ", an estimate" * (not status.exact))
        )
    if status.chance is not None:
        facts.append(("Chance to finish", percent(status.chance)))
    blocks += [Facts(facts)] if facts else []
    blocks += [Line(note) for note in status.notes]
    blocks += [Line(f"For the GM: {secret}", "warn") for secret in status.secrets]
    if status.next:
        rows = [(each.name, pool_in_words(each.pool, status.game), each.label) for each in status.next]
        blocks += [
            Heading("Next" + " (the advised turn first)" * (len(rows) > 1)),
            Table(("Turn", "Roll", "What"), rows),
        ]
    if status.saved and status.next:
        blocks.append(Line(f"{dice_text(status.saved)} is saved for the next roll.", "warn"))
    return blocks + house_rule_lines(status.house_rules)


def pool_in_words(pool: Pool | None, game: str) -> str:
    if pool is None:
        return "–"
    dice = "a chance die" if pool.chance_die else counted(pool.size, "die", "dice")
    difficulty = f" at difficulty {pool.difficulty}" * (game == "wod")
    return dice + difficulty + f", +{pool.automatic:,}" * bool(pool.automatic)
