"""A project at the table, as report blocks."""

from collections import Counter

from craftwise.api.project_answers import Played, ProjectList, Status
from craftwise.campaign.sitting import Taken
from craftwise.dice.pools import Pool
from craftwise.game import time_in_words
from craftwise.play import Event, Turn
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
    listed,
    percent,
    times,
)

MOST_TURNS_SHOWN = 8
MOST_EVENTS_SHOWN = 30
STATUS_WORDS = {"going": "under way", "finished": "finished", "failed": "destroyed"}


def list_report(answer: ProjectList) -> list[Block]:
    if not answer.projects:
        return [Line("There are no projects. Begin one with: craftwise project start GAME FILE")]
    rows = [(each.name, each.game, f"{each.turns:,}", STATUS_WORDS[each.status]) for each in answer.projects]
    return [Table(("Project", "Game", ">Turns", "Status"), rows)]


def played_report(answer: Played) -> list[Block]:
    return [*events_report(answer), *status_report(answer.project)]


def events_report(answer: Played) -> list[Line]:
    lines = []
    if (entry := answer.entry) and entry.action != "turn":
        lines.append(Line(f"{entry.text}.", "good"))
        if entry.action == "edit":
            lines += [Line(each) for each in entry.details[: len(entry.details) - len(answer.bags)]]
    if len(answer.played) <= MOST_TURNS_SHOWN:
        for taken in answer.played:
            lines += [Line(f"{_turn_in_words(taken)}.", "quiet"), *map(_event_line, taken.events)]
    else:
        notable = Counter(event for each in answer.played for event in each.events if event.tone != "plain")
        earlier = len(notable) - MOST_EVENTS_SHOWN
        also = f", and {earlier:,} earlier events" if earlier > 0 else ""
        lines.append(Line(f"The log has every roll{also}.", "quiet"))
        lines += [_event_line(*each) for each in list(notable.items())[-MOST_EVENTS_SHOWN:]]
    return [*lines, *(Line(each, "good") for each in answer.bags), *(Line(e, "warn") for e in answer.notes)]


def taken_lines(taken: Taken, rolled: str) -> list[str]:
    """A turn, for the journal. `rolled` is how that marks the dice that Craftwise rolls."""
    return [_turn_in_words(taken, rolled), *(event.text for event in taken.events if not event.secret)]


def _turn_in_words(taken: Taken, rolled: str = "rolled") -> str:
    label = f"{taken.label}, for {taken.intervals:,} periods" if taken.intervals > 1 else taken.label
    if not (roll := taken.roll):
        return label
    result = "a botch" if roll.botch else counted(roll.successes, "success", "successes")
    if taken.dice_were == "counted":
        ones = f", with {counted(roll.ones, 'die', 'dice')} showing 1" if roll.ones and not roll.botch else ""
        summed = f" ({taken.sum})" if "+" in (taken.sum or "") else ""
        return f"{label}: counted at the table{ones}, {result}{summed}"
    how = rolled if taken.dice_were == "rolled" else taken.dice_were
    return f"{label}: {dice_text(roll.faces) or 'no dice'} ({how}), {result} ({taken.sum})"


def _event_line(event: Event, count: int = 1) -> Line:
    text = f"For the GM: {event.text}" if event.secret else event.text
    return Line(f"{text.removesuffix('.')}, {count:,} times." if count > 1 else text, event.tone)


def elapsed_in_words(status: Status) -> str:
    long = status.calendar.in_words(status.elapsed / status.units_a_day)
    return time_in_words(status.elapsed, status.unit) + (f" ({long})" if long else "")


def status_report(status: Status) -> list[Block]:
    heading = f"{status.name}: {STATUS_WORDS[status.status]}, after {elapsed_in_words(status)}"
    blocks: list[Block] = [Heading(heading), *progress_report(status)]
    if status.next:
        rows = [(each.name, pool_in_words(each.pool, status.game), each.label) for each in status.next]
        blocks += [
            Heading("Next (the advised turn first)" if len(rows) > 1 else "Next"),
            Table(("Turn", "Roll", "What"), rows),
            *(Line(each, "quiet") for each in dict.fromkeys(map(sum_in_words, status.next)) if each),
        ]
    if status.saved and status.next:
        blocks.append(Line(f"{dice_text(status.saved)} is saved for the next roll.", "warn"))
    return blocks


def progress_report(status: Status) -> list[Block]:
    blocks: list[Block] = []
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
    if status.forecast and status.forecast.mean:
        to_go = status.calendar.duration_in_words(status.forecast, status.unit, status.units_a_day)
        facts.append(("Still to go", to_go if status.exact else f"{to_go}; an estimate"))
    if status.chance is not None:
        facts.append(("Chance to finish", percent(status.chance)))
    if status.taken and status.status == "going":
        facts.append(("From the bags", listed([times(*each) for each in status.taken.items()])))
    blocks += [Facts(facts)] if facts else []
    blocks += [Line(note) for note in status.notes]
    blocks += [Line(f"For the GM: {secret}", "warn") for secret in status.secrets]
    return blocks + house_rule_lines(status.house_rules)


def _dice(pool: Pool) -> str:
    return "a chance die" if pool.chance_die else counted(pool.size, "die", "dice")


def pool_in_words(pool: Pool | None, game: str) -> str:
    if pool is None:
        return "–"
    difficulty = f" at difficulty {pool.difficulty}" if game == "wod" else ""
    return _dice(pool) + difficulty + (f", +{pool.automatic:,}" if pool.automatic else "")


def sum_in_words(turn: Turn) -> str:
    """Such as "9 dice = Intelligence 3 + Crafts 4 + workshop 2."."""
    if not turn.pool or not turn.sum:
        return ""
    return f"{_dice(turn.pool).capitalize()} = {'; '.join(filter(None, [turn.sum, turn.bonus]))}."
