"""Tells the user which of a sheet's columns were read, and as what."""

from collections.abc import Mapping
from pathlib import PurePath


def columns_in_words(columns: Mapping[str, Mapping[str, str]]) -> list[str]:
    def column(field: str, header: str) -> str:
        return header if header.lower() == field.lower() else f"{header} (as {field})"

    return [
        f"Columns read from {PurePath(sheet).name}: {', '.join(column(*each) for each in used.items())}."
        for sheet, used in columns.items()
    ]
