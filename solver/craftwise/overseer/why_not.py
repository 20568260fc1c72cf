"""Why a character cannot make or repair an item: every reason, by name."""

from craftwise import names
from craftwise.overseer.project import Character, Essence, Item, craft_key
from craftwise.overseer.quote import Prerequisites, Quote
from craftwise.overseer.tables import Tables
from craftwise.report import counted


def why_not(item: Item, essence: Essence, quote: Quote, who: Character, tables: Tables) -> tuple[str, ...]:
    never = []
    if quote.prerequisites is None:
        never.append("S-Rank items cannot be made")
    if essence in ("anomalous", "natural"):
        never.append(f"{essence.title()} items cannot be made")
    if never or quote.prerequisites is None:
        return tuple(never)
    if item.craft is None:
        return ("no craft is given for it",)

    reasons = []
    if essence == "magical" and not who.magical_crafting:
        reasons.append("needs an ability that allows making magical items")
    reasons += _unmet(quote.prerequisites, item, who, tables)
    if craft_key(item.craft) not in map(craft_key, who.crafts):
        reasons.append(f"needs the {item.craft} craft")
    if not item.for_sale and item.blueprint == "buy":
        reasons.append("its blueprint must be found, as the Overseer does not sell it")
    return tuple(reasons)


def _unmet(needs: Prerequisites, item: Item, who: Character, tables: Tables) -> list[str]:
    other_names = {names.key(other): names.key(name) for other, name in tables.other_names.items()}

    def key(specialty: str) -> str:
        return other_names.get(names.key(specialty), names.key(specialty))

    science = needs.skill == "Science"
    dots = who.science if science else who.occult
    held = set(map(key, who.specialties.science if science else who.specialties.occult))
    named = {key(specialty): specialty for specialty in (*needs.including, *item.specialties)}
    reasons = []
    if who.intelligence < needs.intelligence:
        reasons.append(f"needs Intelligence {needs.intelligence} (has {who.intelligence})")
    if dots < needs.dots:
        reasons.append(f"needs {needs.skill} {needs.dots} (has {dots})")
    reasons += [f"needs the {name} specialty" for each, name in named.items() if each not in held]
    if len(held) < needs.specialties:
        wanted = counted(needs.specialties, f"{needs.skill} specialty", f"{needs.skill} specialties")
        reasons.append(f"needs {wanted} (has {len(held)})")
    return reasons
