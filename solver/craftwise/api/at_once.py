"""A sure plan with Craftwise's dice, as one action.

Its dice are rolled in memory and written with the pieces, so nobody sees a die that is not in the file.
"""

from collections import deque
from dataclasses import replace

from craftwise.alchemy.bench import Bench
from craftwise.alchemy.plans.answer import Plan
from craftwise.alchemy.plans.carry_out import roll_through
from craftwise.alchemy.plans.replay import replay
from craftwise.alchemy.portents import hand
from craftwise.api.acting import PartyAction, acting
from craftwise.api.plans_as_shown import refuse_if_overtaken
from craftwise.api.portents import save
from craftwise.campaign.answers import Done
from craftwise.campaign.ledger import CampaignFile
from craftwise.campaign.moves import make_moves
from craftwise.campaign.seen import Seen
from craftwise.campaign.wording import did, in_words, who
from craftwise.dice.hands import Hand
from craftwise.dice.pools import throw


def apply_at_once(file: CampaignFile, plan: Plan, typed: str | None, request: PartyAction) -> Done:
    """Lucky dice may spare pieces, or use cheaper ones, but borrow no more and take none that came later."""
    with acting(file, request, write=False) as party:
        crafter = party.actor(typed)
        position = request.seen.position if request.seen else party.ledger.position()
        bench, waiting = party.bench(crafter), party.waiting(crafter)
        refuse_if_overtaken(party, bench, plan)
    bench = bench.borrowing_only(plan.loans)
    queues = {formula: deque(saved.dice for saved in queue) for formula, queue in waiting.items()}
    fresh: list[tuple[str, Hand]] = []

    def next_dice(formula: str) -> Hand:
        if not queues.setdefault(formula, deque()):
            fresh.append((formula, hand(throw(3, 6, file.rng))))
            queues[formula].append(fresh[-1][1])
        return queues[formula][0]

    def take_dice(formula: str) -> Hand:
        next_dice(formula)
        return queues[formula].popleft()

    if plan.roll_first:
        bench, plan = _after_rolling_first(bench, plan, {name: next_dice(name) for name in plan.roll_first})
    actions = roll_through(bench, plan, take_dice)
    with acting(file, request, seen=Seen(position=position)) as party:
        thrown = {save(party, crafter, formula, dice, thrown=True).id for formula, dice in fresh}
        made = make_moves(party, party.bench(crafter), actions)
        deeds = made.in_words(lambda saved: file.rolled if saved.id in thrown else "saved")
        text = f"{who(crafter)} carried out a plan for {in_words(plan.goals)}"
        return made.record("plan", text, details=[f"{did(None, deed)}." for deed in deeds])


def _after_rolling_first(bench: Bench, plan: Plan, rolled: dict[str, Hand]) -> tuple[Bench, Plan]:
    """The cheapest sure plan under these dice, if it is cheaper than the one that was shown."""
    from craftwise.alchemy.luck import play

    lucky = replace(bench, saved={**bench.saved, **rolled})
    step = play.next_step(lucky, play.Progress.begin(lucky, plan.goals))
    if isinstance(step, play.Make) and step.sure:
        better = replay(lucky, plan.goals, step.sure)
        if (better.cost or 0) <= (plan.cost or 0):
            return lucky, better
    return bench, plan
