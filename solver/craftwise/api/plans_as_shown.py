"""Whether a plan can still be carried out as it was shown."""

from dataclasses import replace

from craftwise.alchemy.bench import Bench
from craftwise.alchemy.moves import actions_of
from craftwise.alchemy.plans.answer import Plan
from craftwise.alchemy.plans.replay import replay
from craftwise.api.portents import incense_to_burn
from craftwise.campaign.answers import OutOfDate
from craftwise.campaign.moves import must_be_in_the_book
from craftwise.campaign.party import Party
from craftwise.campaign.wording import in_words
from craftwise.errors import BadInput, Refused
from craftwise.report import listed


def refuse_if_overtaken(party: Party, bench: Bench, plan: Plan) -> None:
    """The plan's steps must still come out of the bags that it showed, under the dice that it showed."""
    named = [name for step in plan.steps or () for name in (step.item, *step.used)]
    must_be_in_the_book(party, bench, [*plan.goals, *named])
    try:
        now = replay(bench, plan.goals, actions_of(bench, plan.steps or ()))
    except KeyError:
        raise OutOfDate("one of the plan's formulas is gone", tip="plan again") from None
    except (Refused, BadInput) as error:
        raise OutOfDate(f"the plan no longer fits ({error})", tip="plan again") from None
    if now.changes != plan.changes:
        raise OutOfDate("the pieces that the plan showed can no longer all be used", tip="plan again")
    for shown, step in zip(plan.steps or (), now.steps or (), strict=True):
        if shown.craft and step.craft and shown.craft.dice not in (None, step.craft.dice):
            raise OutOfDate(f"the portent that the plan showed for {step.item} is gone", tip="plan again")


def refuse_other_choices(party: Party, bench: Bench, plan: Plan) -> None:
    """A gamble rests on every piece, portent and rule. A sure plan need only take none that came later."""
    if not plan.works:
        party.since.rely_on_the_rules(bench.crafter)
        party.rely_on_the_portents(bench.crafter)
    book = bench.book
    mentioned = [name for formula in book.formulas.values() for name in formula.mentions]
    mentioned += [name for recipe, _ in bench.recipes for name in recipe.mentions]
    named = {*book.parts, *(each for name in mentioned for each in book.members(name))}
    more = party.more_since(bench.is_own if plan.works else lambda _: True)
    changed = [name for name, count in more.items() if count > 0 or (count and not plan.works)]
    if changed := [
        name for name in changed if name in named or (name in book.items and any(book.items[name].values))
    ]:
        party.since.concerns(*changed)
        raise OutOfDate(
            f"the plan that was shown counted on {listed(changed[:3])} as it was", tip="plan again"
        )


def refuse_other_incense(party: Party, bench: Bench, rolls: int) -> None:
    if item := bench.incense:
        party.since.concerns(item)
        party.since.rely_on("the list of house rules", "settings", "house_rules")
        shown = incense_to_burn(replace(bench, stock=party.holdings_then(item)), rolls)
        if shown != incense_to_burn(bench, rolls):
            raise OutOfDate(f"the plan was shown to burn {shown}", "incense")


def refuse_if_short_of_incense(bench: Bench, plan: Plan, rolls: int) -> None:
    """It may be a material too."""
    if item := bench.incense:
        used = (plan.spent or (plan.luck.at_stake if plan.luck else {})).get(item, 0)
        if (usable := max(0, bench.usable[item] - used)) < rolls:
            cause = f"this plan may burn {in_words({item: rolls})}, and {usable or 'none'} can be used"
            raise Refused(
                cause + (" beside its own pieces" if used else ""), "incense", tip="plan without --incense"
            )
