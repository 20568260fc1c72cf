"""An item's Rarity, with the sum that gives it."""

from dataclasses import dataclass

from craftwise.wod.project import Item
from craftwise.wod.tables import RarityNumbers


@dataclass(frozen=True)
class Rarity:
    formula_gave: int
    working: str

    @property
    def level(self) -> int:
        return max(0, self.formula_gave)


def _plus(value: int, label: str) -> str:
    return f"{'−' if value < 0 else '+'} {abs(value)} {label}"


def rarity(item: Item, numbers: RarityNumbers) -> Rarity:
    if item.rarity is not None:
        return Rarity(item.rarity, "as given")
    usual, difficulty, damage = numbers.usual_difficulty, item.difficulty or 0, item.damage or 0
    effects = _plus(item.effects, "effects")
    if item.kind == "melee":
        assert item.damage_type
        factor = numbers.damage_type[item.damage_type]
        return Rarity(
            (usual - difficulty + damage + item.effects) * factor,
            f"({usual} − {difficulty} difficulty {_plus(damage, 'damage')} {effects}) "
            f"× {factor} for {item.damage_type}",
        )
    if item.kind == "ranged":
        rate, clip = item.fire_rate or 0, (item.clip or 0) // numbers.clip_per_level
        return Rarity(
            (damage + rate + clip + item.effects) * (1 + usual - difficulty),
            f"({damage} damage + {rate} fire rate + {clip} for the clip {effects}) "
            f"× (1 + {usual} − {difficulty} difficulty)",
        )
    soak, coverage, penalty = item.soak or 0, item.coverage or 0, item.dexterity_penalty or 0
    return Rarity(
        (soak + coverage + item.effects - penalty) * numbers.armor_factor,
        f"({soak} soak + {coverage} coverage {effects} − {penalty} Dexterity penalty) "
        f"× {numbers.armor_factor}",
    )
