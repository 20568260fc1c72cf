"""Crafting by a recipe, which rolls nothing: all that is asked for is made, or nothing is."""

from craftwise.alchemy.bags import bag_changes
from craftwise.alchemy.items import as_cost
from craftwise.alchemy.moves import actions_of
from craftwise.alchemy.solve import solve
from craftwise.alchemy.solve_recipe import cheapest_steps
from craftwise.api.acting import acting
from craftwise.api.craft_request import Crafted, Followed, MakeItem
from craftwise.campaign.answers import Done
from craftwise.campaign.ledger import CampaignFile
from craftwise.campaign.moves import make_moves
from craftwise.campaign.seen import Seen
from craftwise.campaign.wording import who
from craftwise.errors import BadInput, Refused


def follow(file: CampaignFile, request: MakeItem, item: str, wanted: int) -> Crafted | None:
    """None if the item's formula is the better way, as `solve` has it."""
    with acting(file, request, write=False) as party:
        crafter, position = party.actor(request.crafter), party.ledger.position()
        bench = party.bench(crafter, house_rules=request.house_rules)
        if party.since.has_no_pieces:
            party.since.rely_on_the_rules(crafter)
        protect, exactly = request.protected(party), request.insisted_on(party)
    has_formula = item in bench.book.formulas
    if request.speaks_of_dice:
        if has_formula:
            return None
        raise BadInput(f"{item} is made by a recipe, which rolls no portent", "formula")
    answer = solve(bench, item, protect=protect, exactly=exactly, advice=not has_formula)
    if has_formula and not answer.step:
        return None
    if not answer.learnt:
        raise Refused(f'{who(crafter)} has not learnt a recipe for "{item}"', "formula")
    steps = cheapest_steps(bench, item, wanted, protect, exactly)
    count = sum(step.change[item] for step in steps)
    done = Done(
        entry=None, notes=(f"The bags have enough for only {count:,}.",) if 0 < count < wanted else ()
    )
    if count >= wanted:
        changes, loans = bag_changes(bench, steps)
        cost = as_cost(sum(bench.book.cost_of(step.all_consumed) for step in steps))
        answer = Followed(**dict(answer, cost=cost, bound=cost, borrowed=loans), steps=tuple(steps))
        if not request.confirm or request.confirm(answer):
            seen = request.seen if request.seen and request.seen.changes else Seen.of(position, changes)
            with acting(file, request, seen=seen) as party:
                done = make_moves(party, party.bench(party.actor(crafter)), actions_of(bench, steps)).record(
                    "craft"
                )
    crafts = (done.entry,) if done.entry else ()
    count = count if crafts else 0
    return Crafted(**dict(done), made=bool(crafts), count=count, formula=item, crafts=crafts, solution=answer)
