from craftwise.dice.increment import Increment as Step

__all__ = ["Step"]
