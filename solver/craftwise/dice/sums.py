"""How a roll's successes add up, in words that a player can check against the dice."""

from collections import Counter

from craftwise.dice.pools import Pool, Roll

_NUMBERS = ("no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")


def _showing(count: int, face: int) -> str:
    if count >= len(_NUMBERS):
        return f"{count} dice showing {face}"
    return f"{_NUMBERS[count]} {face}" + ("" if count == 1 else "s")


def _from_faces(pool: Pool, roll: Roll) -> tuple[str, int]:
    """The dice that count, in words, and their successes before any 1 cancels them."""
    scoring = Counter(face for place, face in enumerate(roll.faces) if pool.hits(face, place < pool.size))
    terms, hits = [], 0
    for face, count in sorted(scoring.items()):
        worth = pool.hits(face, first=False)
        terms.append(_showing(count, face) + (" counted twice" if worth == 2 else ""))
        hits += count * worth
    words = " + ".join(terms) or "no die succeeds"
    if pool.cancels and hits and roll.ones:
        words += f" − {_showing(roll.ones, 1)}"
        if roll.ones > hits and not roll.botch:
            words += " (not below 0)"
    elif roll.botch:
        words += f", with {_showing(roll.ones, 1)}"
    return words, hits


def sum_in_words(pool: Pool, roll: Roll) -> str:
    """Such as "three 8s + 2 additional", or "one 7 + two 10s counted twice − one 1"."""
    if roll.faces:
        words, hits = _from_faces(pool, roll)
        additional = pool.additional_for(hits)
    else:
        additional = pool.additional_for(roll.successes - pool.automatic)
        words = f"{roll.successes - pool.automatic - additional} on the dice"
    if additional:
        words += f" + {additional} additional"
    if pool.automatic:
        words += f" + {pool.automatic} automatic"
    return words
