"""Applying a whole plan as one action.

Its dice are rolled in memory and written with the pieces, so nobody sees a die that is not in the file.
"""

from collections import deque

from craftwise.alchemy.moves import Break
from craftwise.alchemy.plans.answer import Plan
from craftwise.alchemy.plans.carry_out import Broken, carry_out
from craftwise.alchemy.portents import hand
from craftwise.api.acting import Play, acting
from craftwise.api.crafting import how_made
from craftwise.api.portents import save
from craftwise.campaign.answers import Done, OutOfDate
from craftwise.campaign.ledger import CampaignFile
from craftwise.campaign.moves import make_moves
from craftwise.campaign.wording import in_words, who
from craftwise.dice.hands import Hand
from craftwise.dice.pools import throw
from craftwise.errors import Refused


def apply(file: CampaignFile, plan: Plan, crafter: str | None, token: str | None) -> Done:
    if not plan.works or not plan.steps:
        raise Refused("there is no plan to apply")
    with acting(file, Play(token=token), write=False) as party:
        crafter, position = party.actor(crafter), party.ledger.position()
        bench = party.bench(crafter)
        queues = {formula: deque(queue) for formula, queue in party.waiting(crafter).items()}
    fresh = []

    def roll(formula: str) -> Hand:
        if queues.get(formula):
            return queues[formula].popleft().dice
        fresh.append((formula, hand(throw(3, 6, file.rng))))
        return fresh[-1][1]

    try:
        steps = carry_out(bench, plan, roll)
    except Refused as refusal:
        raise OutOfDate(str(refusal)) from None
    actions = [
        (Break(each.item), each.count) if isinstance(each, Broken) else (each.move, 1) for each in steps
    ]
    with acting(file, Play.of(token=token, seen=position)) as party:
        thrown = {save(party, crafter, formula, dice, thrown=True).id for formula, dice in fresh}
        made = make_moves(party, party.bench(crafter), actions)
        portents, details = iter(made.portents), []
        for step in made.steps:
            if step.craft:
                saved = next(portents)
                how = file.rolled if saved.id in thrown else "saved"
                details.append(f"Made {how_made(step.craft, saved.dice, how)}.")
            else:
                details.append(f"Broke down {in_words({step.item: step.times})}.")
        text = "; ".join([f"{who(crafter)} carried out a plan for {in_words(plan.goals)}", *made.lent])
        dice = [saved.dice for saved in made.portents]
        return party.ledger.record("plan", text, crafter=crafter, details=details, dice=dice, uses=made.uses)
