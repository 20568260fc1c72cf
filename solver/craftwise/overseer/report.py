"""Overseer's answers as blocks to draw."""

from collections.abc import Sequence

from craftwise.game import Calendar, time_in_words
from craftwise.overseer.answers import ItemPlan, Offer, Offers, Plan, Reading, Shortfall
from craftwise.overseer.designs import Furnace
from craftwise.overseer.prices import TRADE, Cost, Price, ranks_in_words, read_price
from craftwise.overseer.quote import REFINED, Quote
from craftwise.overseer.steps import HOURS_IN_A_DAY
from craftwise.report import (
    Block,
    Curve,
    Facts,
    Heading,
    Items,
    Line,
    Table,
    counted,
    house_rule_lines,
    listed,
    number,
    percent,
)


def quote_report(quote: Quote) -> list[Block]:
    rank = quote.rank if quote.rank == "Unranked" else f"{'double ' if quote.double else ''}{quote.rank}-Rank"
    heading = Heading(f"{quote.price}: {rank}, {quote.kind}")
    needs = quote.prerequisites
    if needs is None:
        return [heading, Line("S-Rank items cannot be made.", "bad")]
    specialties = counted(needs.specialties, "key specialty", "key specialties")
    including = f" (with {listed(needs.including)})" if needs.including else ""
    refining = f"{counted(quote.refining_days or 0, 'day')}, {counted(quote.refining_rolls or 0, 'roll')}"
    batch = f"; {quote.per_batch} can share a day" if (quote.per_batch or 0) > 1 else ""
    facts = [
        ("Blueprint", counted(quote.blueprint_price or 0, "point")),
        ("Reading", f"DC {quote.reading_dc}, one roll an hour"),
        ("Making", f"DC {quote.making_dc}, one roll a day{batch}"),
        ("Materials", read_price(quote.materials or "0").in_words()),
        ("Needs", f"Intelligence {needs.intelligence}, {needs.skill} {needs.dots}, {specialties}{including}"),
        ("Tools", f"{quote.rank}-Rank or better, from {quote.tools}" if quote.tools else "free"),
        ("Refining", refining if quote.kind in REFINED else f"{refining}, if it is an elixir or treasure"),
    ]
    return [heading, Facts(facts), *house_rule_lines(quote.house_rules)]


def plan_report(plan: Plan) -> list[Block]:
    blocks = _summary(plan) if plan.works else _no_plan(plan)
    if plan.works and not plan.proven:
        bound = plan.bound or 0
        what = ranks_in_words(bound) if plan.d_worth is None else f"{number(bound)} points' worth"
        least = f" No plan costs less than {what} on average." if bound else ""
        blocks.append(Line(f"The search was cut short, so there may be a better plan.{least}", "warn"))
    blocks += [Line(note, "warn") for note in plan.notes]
    if plan.works:
        if rows := [_item_row(item) for item in plan.items if item.role != "repaired"]:
            blocks.append(Table(_ITEM_HEADER, rows))
        if furnaces := [_furnace(item, item.furnace) for item in plan.items if item.furnace]:
            blocks += [Heading("The furnace"), Items(furnaces)]
        if reasons := [f"{item.item}: {'; '.join(item.why_not)}" for item in plan.items if item.why_not]:
            blocks += [Heading("Cannot be made"), Items(reasons)]
        blocks += [Heading("Steps"), Items([step.text for step in plan.steps], numbered=True)]
        blocks += [Heading("Tree"), *plan.tree]
    if len(plan.curve) > 2:
        blocks += [Heading("Chance of being finished"), Curve("day", plan.curve)]
    return blocks + house_rule_lines(plan.house_rules)


def _summary(plan: Plan) -> list[Block]:
    bill = Price(round((plan.rank_cost or 0) * TRADE), plan.points or 0).in_words()
    facts = [("Bill", bill)]
    if any(item.make for item in plan.items):
        facts = [("Bill", f"{bill} if no roll fails"), ("Mean bill", f"{plan.mean}, with retries")]
        if plan.saving:
            facts += [("Buying instead", str(plan.buying)), ("Mean saving", _saving(plan.saving))]
    if plan.days is None:
        facts.append(("Time", f"{_time(plan.mean_days or 0)} on average, nearly all of it retries"))
    elif plan.days.mean:
        mean, median, p90 = map(_time, (plan.days.mean, plan.days.median, plan.days.p90))
        long = Calendar().in_words(plan.days.mean)
        facts += [
            ("Time", f"{mean} on average" + (f", or {long}" if long else "")),
            ("", f"median {median}, 9 times in 10 within {p90}"),
        ]
    if plan.on_time is not None:
        facts.append(("On time", f"{percent(plan.on_time)} within the budget of days"))
    return [Heading(_headline(plan)), Facts(facts)]


def _headline(plan: Plan) -> str:
    """Such as "Make 3 items and 1 set of tools; buy 1 item"."""
    work = {}
    for way in ("make", "buy"):
        tools = sum(getattr(item, way) for item in plan.items if item.role == "tools")
        items = sum(getattr(item, way) for item in plan.items) - tools
        sets = counted(tools, "set of tools", "sets of tools")
        work[way] = listed(
            [words for words, count in ((counted(items, "item"), items), (sets, tools)) if count]
        )
    work["repair"] = counted(len(plan.repairs), "item") if plan.repairs else ""
    return "; ".join(f"{verb} {what}" for verb, what in work.items() if what).capitalize()


def _time(in_days: float) -> str:
    return time_in_words(round(in_days * HOURS_IN_A_DAY) / HOURS_IN_A_DAY, "day")


def _saving(saving: Cost) -> str:
    """A negative saving is spelt out, so that it cannot be read as a gain."""
    saved = Cost(rank_cost=max(0, saving.rank_cost), points=max(0, saving.points))
    more = str(saved - saving)
    return str(saved) if more == str(Cost()) else f"{saved}, but it costs {more} more"


def _why_no_plan(plan: Plan) -> tuple[str, Sequence[str]]:
    if plan.works is None:
        return "The search was cut short before it found a plan. Try a longer time limit.", []
    if plan.why_not:
        return "There is no plan:", plan.why_not
    alone = all(short.alone for short in plan.shortfalls)
    remedy = " Any one of these would do:" if alone else " The cheapest needs:"
    return f"No plan fits the budget.{remedy if plan.shortfalls else ''}", [
        _short(short) for short in plan.shortfalls
    ]


def _no_plan(plan: Plan) -> list[Block]:
    verdict, reasons = _why_no_plan(plan)
    return [Line(verdict, "warn" if plan.works is None else "bad"), *([Items(reasons)] if reasons else [])]


def refusal(plan: Plan) -> str:
    """Why a plan does not work, as one message."""
    verdict, reasons = _why_no_plan(plan)
    return f"{verdict} {'; '.join(reasons)}".strip()


def _short(short: Shortfall) -> str:
    needed, more = f"{number(short.needed)} points", number(short.needed - short.have)
    if short.budget == "ranks":
        needed, more = f"{ranks_in_words(short.needed)} in Ranks", ranks_in_words(short.needed - short.have)
    elif short.budget == "days":
        needed = f"{number(short.needed)} days on average"
    doubt = "" if short.proven else " (the search was cut short, so less may do)"
    return f"{needed}, {more} more than the budget{doubt}"


_ITEM_HEADER = ["Item", "Price", ">Make", ">Buy", ">Reading hours", ">Making days", ">Chance"]


def _odds_cells(item: ItemPlan | Offer) -> list[str]:
    times = ["" if time is None else number(time, 1) for time in (item.reading_hours, item.making_days)]
    return [*times, "" if item.chance is None else percent(item.chance)]


def _item_row(item: ItemPlan) -> list[str]:
    return [item.item, item.price, number(item.make), number(item.buy), *_odds_cells(item)]


def _furnace(item: ItemPlan, furnace: Furnace) -> str:
    return (
        f"{item.item}: {percent(item.furnace_lost or 0)} of tries blow up the "
        f"{furnace.tools or 'free tools'}, for {furnace.damage} lethal damage within {furnace.radius} m."
    )


def can_report(offers: Offers) -> list[Block]:
    made = [offer for offer in offers.items if offer.can_make]
    blocks: list[Block] = [Heading(f"Can make {len(made):,} of {counted(len(offers.items), 'item')}")]
    if made:
        header = ["Item", "Price", ">Saves Ranks", ">Saves points", ">Read", ">Make", ">Chance", "Get first"]
        blocks.append(Table(header, [_offer_row(offer) for offer in made]))
        legend = "Means for one copy, after its blueprint, parts and tools. Read is in hours, Make in days."
        blocks.append(Line(legend, "quiet"))
    if not offers.proven:
        blocks.append(Line("A search was cut short, so some savings may be greater.", "warn"))
    if rest := [
        [each.item, each.price, "; ".join(each.why_not)] for each in offers.items if not each.can_make
    ]:
        blocks += [Heading("Cannot make"), Table(["Item", "Price", "Why not"], rest)]
    return blocks + house_rule_lines(offers.house_rules)


def _offer_row(offer: Offer) -> list[str]:
    saving = offer.saving
    saves = [ranks_in_words(saving.rank_cost), number(round(saving.points))] if saving else ["", ""]
    name = offer.item if offer.for_sale else f"{offer.item} (not for sale)"
    return [name, offer.price, *saves, *_odds_cells(offer), ", ".join(offer.first)]


def reading_report(reading: Reading) -> list[Block]:
    if reading.hours is None:
        return [Line(f"The blueprint of {reading.item} is of no use:", "bad"), Items(reading.why_not)]
    facts = [
        ("Dice", "; ".join(filter(None, [reading.sum, reading.bonus]))),
        ("Best rests", reading.hours.in_words("hour")),
        ("Rule of thumb", reading.advice or ""),
        ("By that rule", f"{counted(round(reading.advice_hours or 0, 2), 'hour')} on average"),
    ]
    columns = max(len(row.penalties) for row in reading.rests)
    header = [
        ">Successes left",
        *(f">{hour}{'+' if hour == columns else ''} h" for hour in range(1, columns + 1)),
    ]
    rows = [
        [
            f"{row.most}–{row.least}" if row.most > row.least else str(row.most),
            *(str(row.penalties[min(hour, len(row.penalties) - 1)] or "never") for hour in range(columns)),
        ]
        for row in reading.rests
    ]
    return [
        Heading(f"{reading.item}: DC {reading.reading_dc}, {counted(reading.dice or 0, 'die', 'dice')}"),
        Facts(facts),
        Line("For the best rests, rest once the penalty reaches this, by the hours since the last rest:"),
        Table(header, rows),
        *house_rule_lines(reading.house_rules),
    ]
