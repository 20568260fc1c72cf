"""A plan's chances as report blocks."""

from craftwise.alchemy.plans.answer import Plan
from craftwise.report import Block


def gamble_blocks(answer: Plan) -> list[Block]:
    return []


def saving_blocks(answer: Plan) -> list[Block]:
    return []
