"""The search for single crafts: many formulas under many portents, in one batch of NumPy operations.

| File | Its job |
|---|---|
| asks.py | What is asked |
| cases.py | Each ask under each effect, as plain cases: so much of each element, from so many pieces |
| supplies.py, knapsack.py, tables.py | One element at a time: the lightest pieces that reach an amount |
| branching.py | The five elements together, by branch and bound |
| model.py | CP-SAT, for what is too large for those |
| engine.py | `Search`, which runs them all |
| moves.py | From a bench to a `Search`, and back to moves |

Arrays name their axes in their docstrings, as in `[case, element]`.
"""
