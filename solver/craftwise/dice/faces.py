"""Dice as players type them, for d10s and for portents alike."""

import re

from craftwise.errors import BadInput

_BETWEEN_DICE = re.compile(r"\s*[,;/-]\s*|\s+")


def read_faces(typed: str, sides: int = 10) -> tuple[int, ...]:
    """The faces in "8,0,3", "[4 5 6]" or "456". On a d10, a 0 is a 10.

    Digits that run together are a die each only if nothing at all stands between the dice, so "4,5,66"
    is a slip, and not four dice.
    """
    words = _BETWEEN_DICE.split(typed.strip().lstrip("[(").rstrip("])").strip().removesuffix(",").strip())
    if not all(re.fullmatch("[0-9]+", word) for word in words):
        raise BadInput(f'dice are written as numbers with commas between them, such as 4,5,6, not "{typed}"')
    if len(words) == 1 and words != ["10"]:
        if sides == 10 and "10" in words[0]:
            raise BadInput(f'the "10" in "{typed}" could be one die or two: put commas between the dice')
        words = list(words[0])
    faces = {str(face): face for face in range(1, sides + 1)}
    if sides == 10:
        faces["0"] = 10
    for word in words:
        if word not in faces:
            zero = " (or 0 for 10)" if "0" in faces else ""
            raise BadInput(f"each die is from 1 to {sides}{zero}, not {word}")
    return tuple(faces[word] for word in words)
