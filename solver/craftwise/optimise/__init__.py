"""The one owner of OR-Tools: a file for each of its solvers.

Each imports its solver on first use, because importing one outlasts most questions.
"""
