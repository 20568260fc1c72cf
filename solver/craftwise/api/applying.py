"""Applying a whole plan as one action.

Its dice are rolled in memory and written with the pieces, so nobody sees a die that is not in the file.
"""

from collections import Counter, deque
from collections.abc import Sequence

from craftwise.alchemy.bench import Bench
from craftwise.alchemy.plans.answer import Plan
from craftwise.alchemy.plans.carry_out import Broken, Crafted, carry_out
from craftwise.alchemy.portents import hand
from craftwise.api.bags import in_words
from craftwise.api.crafting import Overtaken, how_made, judged, pay
from craftwise.api.portents import save, use_up
from craftwise.campaign.answers import Done, OutOfDate
from craftwise.campaign.ledger import CampaignFile
from craftwise.campaign.party import Party, Saved, Slot, who
from craftwise.dice.hands import Hand
from craftwise.dice.pools import throw
from craftwise.errors import Refused

Queues = dict[str, deque[Saved]]


def apply(file: CampaignFile, plan: Plan, crafter: str | None, token: str | None) -> Done:
    if not plan.works or not plan.steps:
        raise Refused("there is no plan to apply")
    while True:
        with file.reading(token) as ledger:
            party = Party(ledger)
            crafter = party.actor(crafter)
            bench, waiting = party.bench(crafter), _queues(party, crafter)
        steps, taken = _rolled(file, bench, plan, waiting)
        try:
            with file.acting(token) as ledger:
                return _written(file, Party(ledger), crafter, plan, steps, taken)
        except Overtaken:
            with file.reading(token) as ledger:
                party = Party(ledger)
                if (party.bench(crafter), _queues(party, crafter)) == (bench, waiting):
                    raise OutOfDate("the campaign does not allow this plan; plan again") from None


def _queues(party: Party, crafter: str | None) -> Queues:
    return {formula: deque(queue) for formula, queue in party.waiting(crafter).items()}


def _rolled(
    file: CampaignFile, bench: Bench, plan: Plan, waiting: Queues
) -> tuple[Sequence[Broken | Crafted], list[Saved | None]]:
    """The plan's steps under their dice, and the saved portent, if any, that each craft took."""
    queues = {formula: queue.copy() for formula, queue in waiting.items()}
    taken: list[Saved | None] = []

    def roll(formula: str) -> Hand:
        saved = queues[formula].popleft() if queues.get(formula) else None
        taken.append(saved)
        return saved.dice if saved else hand(throw(3, 6, file.rng))

    try:
        return carry_out(bench, plan, roll), taken
    except Refused as refusal:
        raise OutOfDate(str(refusal)) from None


def _written(
    file: CampaignFile,
    party: Party,
    crafter: str | None,
    plan: Plan,
    steps: Sequence[Broken | Crafted],
    taken: list[Saved | None],
) -> Done:
    bench, queues, portents = party.bench(crafter), _queues(party, crafter), iter(taken)
    held, lowest = Counter(bench.usable), Counter(bench.usable)
    details, dice, soulbound = [], [], Counter[str]()
    for step in steps:
        if isinstance(step, Broken):
            item = bench.book.items.get(step.item)
            if not item or not item.parts or held[step.item] < step.count:
                raise Overtaken
            spent, gained = (
                {step.item: step.count},
                {part.item: part.count * step.count for part in item.parts},
            )
            details.append(f"Broke down {in_words(spent)}.")
        else:
            formula = step.move.formula
            saved = queues[formula].popleft() if queues.get(formula) else None
            if saved != next(portents):
                raise Overtaken
            craft = judged(bench, step.move, step.dice, held)
            use_up(party, saved or save(party, crafter, formula, step.dice, thrown=True))
            spent, gained = craft.consumed, {formula: 1}
            soulbound[formula] += craft.soulbound
            details.append(f"Made {how_made(craft, step.dice, 'saved' if saved else file.rolled)}.")
            dice.append(step.dice)
        for name, count in spent.items():
            held[name] -= count
            lowest[name] = min(lowest[name], held[name])
        held.update(gained)
    # What a step gives goes into the crafter's bag, and so is used before anyone else's pieces.
    pay(party, bench, bench.usable - lowest)
    for name, count in (held - lowest).items():
        bound = min(count, soulbound[name])
        party.add(Slot(name, crafter), count - bound)
        party.add(Slot(name, crafter, soulbound=True), bound)
    text = f"{who(crafter)} carried out a plan for {in_words(plan.goals)}"
    return party.ledger.record("plan", text, crafter=crafter, details=details, dice=dice)
