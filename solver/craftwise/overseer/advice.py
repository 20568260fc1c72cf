"""When to rest while reading a blueprint, as a rule of thumb and as the exact table."""

from itertools import groupby

from craftwise.game import names_its_file
from craftwise.overseer.answers import Reading, Rests
from craftwise.overseer.designs import OverseerSetup, Workshop
from craftwise.overseer.reading import Place, Study, study


def rule_of_thumb(table: Study, dc: int) -> str:
    rule = table.simple_rule(dc)
    if rule.seldom_applies:
        return f"a rest is seldom needed; take one if the penalty reaches {rule.penalty}"
    if rule.penalty >= table.reader.pool.dice:
        return f"rest only once the penalty reaches {rule.penalty}, your whole pool"
    return f"rest once the penalty reaches {rule.penalty}"


@names_its_file
def read(setup: OverseerSetup, item: str) -> Reading:
    shop = setup.prepared(Workshop)
    tools = {name.lower(): name for name in shop.tool_sets}
    design = shop[tools.get(item.lower()) or shop.named(item)]
    known = Reading(item=design.name, why_not=design.why_not, house_rules=shop.rules.changed())
    if design.why_not:
        return known
    dc = design.reading_dc
    table = study(design.reader, dc)
    rests = []
    for penalties, run in groupby(range(dc, 0, -1), lambda left: _shortened(table.rest_penalties(left))):
        lefts = list(run)
        rests.append(Rests(least=lefts[-1], most=lefts[0], penalties=penalties))
    return known.model_copy(
        update={
            "reading_dc": dc,
            "dice": design.reader.pool.dice,
            "sum": shop.reading_sum(design).dice,
            "bonus": shop.reading_sum(design).additional,
            "hours": table.times([Place(dc)])[0].duration(),
            "advice": rule_of_thumb(table, dc),
            "advice_hours": table.simple_rule(dc).hours,
            "rests": tuple(rests),
        }
    )


def _shortened(penalties: tuple[int | None, ...]) -> tuple[int | None, ...]:
    while len(penalties) > 1 and penalties[-1] == penalties[-2]:
        penalties = penalties[:-1]
    return penalties
