"""A Foundry VTT actor, as "Export Data" saves it: the items that have a quantity, and the coins."""

import json
from collections.abc import Iterator, Mapping
from typing import Any

from craftwise import names
from craftwise.alchemy.items import MAX_COUNT
from craftwise.errors import BadInput
from craftwise.files.account import Account
from craftwise.files.doubts import errors_at
from craftwise.files.entries import Entry, checked_name
from craftwise.files.numbers import read_whole
from craftwise.files.text import Source, visible
from craftwise.report import counted


def read_actors(source: Source, account: Account) -> list[Entry]:
    try:
        data = json.loads(source.text())
    except json.JSONDecodeError as error:
        raise BadInput(
            f"this is not valid JSON ({error.msg})", place=f"{source.name}, row {error.lineno}"
        ) from None
    except (RecursionError, ValueError):
        raise BadInput(
            "this JSON is nested too deeply, or has too long a number", place=source.name
        ) from None
    actors = data if isinstance(data, list) else [data]
    if not actors or not all(map(_is_actor, actors)):
        raise BadInput(
            "this is JSON, but no Foundry VTT actor, which is the only JSON that is read. In Foundry, "
            'right-click the actor and choose "Export Data"; or else give a list or a sheet',
            place=source.name,
        )
    return [entry for actor in actors for entry in _bag(actor, source.name, account)]


def _is_actor(data: Any) -> bool:
    items = data.get("items") if isinstance(data, dict) and isinstance(data.get("name"), str) else None
    if not isinstance(items, list) or not all(isinstance(each, dict) for each in items):
        return False
    return any("system" in each or "data" in each for each in items or [data])


def _fields(document: Mapping[str, Any]) -> Mapping[str, Any]:
    """Before version 10, Foundry called them `data`."""
    fields = document.get("system") or document.get("data")
    return fields if isinstance(fields, dict) else {}


def _bag(actor: Mapping[str, Any], file: str, account: Account) -> list[Entry]:
    entries = []
    with errors_at(file) as at:
        owner = _name(actor["name"], "the actor's name")
        for number, item in enumerate(actor["items"], 1):
            at.place = f"{file}, item {number}"
            name = _name(item.get("name"), "its name")
            if (quantity := _value(_fields(item).get("quantity"))) is None:
                account.pass_over(file, "uncounted item", name)
            else:
                entries.append(Entry(name, at.place, count=_count(quantity, name), owner=owner))
        items, at.place = len(entries), f"{file}, currency"
        for coin, count in (each for holder in (actor, *actor["items"]) for each in _coins(holder)):
            entries.append(Entry(coin, at.place, count=count, owner=owner))
    coins = ", and the coins" if len(entries) > items else ""
    account.remark(file, f"read {counted(items, 'item')} with a quantity{coins}, into the bag of {owner}")
    return entries


def _coins(holder: Mapping[str, Any]) -> Iterator[tuple[str, int]]:
    """An actor has a purse, and so may a container."""
    purse = _fields(holder).get("currency")
    for coin, amount in purse.items() if isinstance(purse, dict) else ():
        amount = _value(amount)
        is_remark = isinstance(amount, str) and not amount.strip()[:1].isdigit()
        if amount and not is_remark and (count := _count(amount, coin)):
            yield _name(coin, "a coin's name"), count


def _value(field: Any) -> Any:
    """Some games' systems wrap a figure as `{"value": 3}`."""
    return field.get("value") if isinstance(field, dict) else field


def _count(quantity: Any, name: str) -> int:
    return read_whole(str(quantity).strip(), f'the quantity of "{name}"', MAX_COUNT, ".")


def _name(name: Any, what: str) -> str:
    text = name.encode(errors="replace").decode() if isinstance(name, str) else ""
    return checked_name(names.tidy(visible(text)), what)
