"""Whose a bag is, from an Owner cell, or from a heading, a tab or a column that names a crafter."""

import re
from collections.abc import Collection, Iterable
from functools import lru_cache

from craftwise import names
from craftwise.files.doubts import Answers
from craftwise.files.entries import NOTHING, best_spelling, singulars
from craftwise.files.patterns import pattern
from craftwise.files.spelling import slip_for

PARTY = ""
"""The owner of a row that says it is the party's. That of a row which says nothing is None."""

_PARTY_WORDS = NOTHING | {
    *("party", "shared", "common", "communal", "group", "team", "everyone", "everybody", "all", "nobody"),
    *("no one", "no-one", "noone", "unassigned", "unclaimed", "unowned", "tbd", "n.a", "--", "---", "?"),
    *("anyone", "us", "pool", "whole party", "unknown", "not assigned", "#n/a", "??", "???"),
}
_FILLER = pattern(
    r"(?:'s\b|(?<=s)'(?!\w)|\b(?:bags?|packs?|backpack|pouch|satchel|inventory|inv|loot|items?|stuff|gear|"
    r"stash|hoard|kit|purse|things|belongings|stock|share|funds?|owner|owned|carried|carries|carrying|held|holds|"
    r"has|by|character|player|pc|name|qty|quantity|count|amount|the|of)\b|[^\w\s'-])"
)
"""What a title may have around a name, as in "Ash's bag" or "Carried by: Ash"."""
_BETWEEN_PHRASES = pattern(r"[:,(|/]| [-–—] | the ")
_NOBODY_S_NAME = frozenset(re.findall(r"\w+", """
    all also ammo ammunition armor armour bank base bought camp campaign cart catalog catalogue cave chest
    cloth coin common component consumable copy crafted crafting currency current data database dungeon
    equipment extra food forest found gained gem good got group haul herb home ingredient junk leather
    ledger list log lookup magic magical main material metal mine mineral misc miscellaneous money more
    mundane my new note old ore other our overview page part party plant potion price quest rare ration raw
    reagent reference resource reward scroll session shared sheet ship shop stone storage summary supply tab
    table team tool total town treasure trinket valuable value vault wagon weapon wood workshop
    attic barrel belt boat body box cash castle cellar crate hand horse house inn keep lab locker mule pocket
    sack safe saddle saddlebag shed shelf store tavern tent tower trunk warehouse
    attuned broken cursed cut damaged equipped fine greater large lesser small superior uncut used worn
"""))  # fmt: skip


@lru_cache(maxsize=4096)
def _bare(title: str) -> str:
    return " ".join(_FILLER.sub(" ", names.key(title.replace("_", " "))).split()).strip("- ")


def is_party(text: str) -> bool:
    return names.key(text) in _PARTY_WORDS or _bare(text) in _PARTY_WORDS - {""}


def is_heading_word(title: str) -> bool:
    """Whether it is made of words like "Weapons" or "Party loot", which name no person and no one item."""
    words = re.findall(r"[^\W\d]+", _bare(title))
    return bool(re.search(r"[^\W\d]", title)) and all(_is_nobody_s_name(word) for word in words)


def _is_nobody_s_name(word: str) -> bool:
    return word == "and" or not _NOBODY_S_NAME.isdisjoint([word, *singulars(word)])


def person_in(title: str) -> str | None:
    """The name in a title that could be a person's, such as "Dee" or "Dee's bag"."""
    words = _bare(title).split()
    if not 0 < len(words) <= 3 or re.search("[0-9]", title) or any(map(_is_nobody_s_name, words)):
        return None
    as_typed = re.search(re.escape(" ".join(words)), title, re.IGNORECASE)
    return as_typed[0] if as_typed else None


def first_name_in(text: str) -> str | None:
    """More surely a person's than `person_in`: one word with a capital, and none like "Polished"."""
    person = person_in(text) or ""
    is_a_name = person.isalpha() and person.istitle() and not re.search(r"....(?:ed|ing|less|ous)$", person)
    return person if is_a_name else None


class KnownCrafters:
    """Those whom the party has, the files name as owners, or the user's answers confirm."""

    def __init__(self, known: Iterable[str], answers: Answers) -> None:
        self.known = {names.key(name): name for name in known if names.key(name) != "party"}
        self._by_bare_name = {_bare(name) or key: name for key, name in self.known.items()}
        self.answers = answers

    def meet(self, owners: Iterable[str]) -> None:
        for owner in sorted(owners):
            if not is_party(owner) and len(owner) <= names.MAX_NAME:
                self._by_bare_name.setdefault(_bare(owner) or owner, owner)

    def is_known(self, name: str) -> bool:
        return names.key(name) in self.known

    def named(self, text: str) -> str | None:
        """The crafter that is all there is to the text, as in "Ash", "Ash's bag" or "Qty (Ash)"."""
        if len(text) > names.MAX_NAME:
            return None
        if self.answers.headers("owner") and self.answers.say("owner", person := person_in(text) or text):
            self._by_bare_name.setdefault(_bare(person), person)
        if not self._by_bare_name:
            return None
        return self.known.get(names.key(text)) or self._by_bare_name.get(_bare(text))

    def named_by(self, title: str) -> str | None:
        """The same for a title, which may say more: "Ash (rogue)", "Ash's potions"."""
        if len(title) > names.MAX_NAME:
            return None
        possessors = [who for who, what in re.findall(r"^(.+?)['’]s (.+)", title) if is_heading_word(what)]
        phrases = [title, *_BETWEEN_PHRASES.split(title), *possessors]
        if named := {crafter for phrase in phrases if (crafter := self.named(phrase))}:
            return named.pop() if len(named) == 1 else None
        return title if self.answers.say("owner", title) else None

    def is_slip(self, title: str) -> bool:
        """Whether it is one letter from naming a known crafter."""
        person = first_name_in(title)
        return bool(person and self.known and slip_for(person, self.known, shortest=3))

    def of_titles(self, titles: Iterable[str]) -> str | None:
        """The nearest, which comes last, has the say."""
        for title in reversed(list(titles)):
            if crafter := self.named_by(title):
                return crafter
            if is_party(title):
                break
        return None

    def are_several(self, owner: str) -> bool:
        people = re.split(r" and |[,&+/]", owner)
        return len(people) > 1 and not self.is_known(owner) and any(map(self.named, people))

    def spellings(self, owners: Collection[str]) -> dict[str, str]:
        """Who each owner is. "ash", "Ash." and "Ash's bag" are Ash, and "Shared" or "-" is the party."""
        alike: dict[str, list[str]] = {}
        spelt = {}
        keys = {*self.known, *map(names.key, owners)}
        for owner in owners:
            unbracketed = re.sub(r"(?<=\w) ?\(.*\)$", "", owner)
            if self.is_known(owner):
                alike.setdefault(names.key(owner), []).append(owner)
            elif is_party(unbracketed):
                spelt[owner] = PARTY
            else:
                bare = _bare(unbracketed)
                key = bare if bare in keys else names.key(owner).strip(".,;:!?*@ ")
                alike.setdefault(key or owner, []).append(owner)
        for key, typed in alike.items():
            ways = [*typed, *filter(None, [self.known.get(key)])]
            spelt |= dict.fromkeys(
                typed, best_spelling(each for each in ways if len(each) == min(map(len, ways)))
            )
        return spelt
