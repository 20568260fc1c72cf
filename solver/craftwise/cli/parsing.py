"""What every command does alike: its help, refusing an option given twice, and mending a slip in a name."""

import re
from collections import Counter
from typing import Any

from typer.core import TyperCommand, TyperOption

from craftwise.cli import terminal
from craftwise.errors import BadInput, Unknown


class Command(TyperCommand):
    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        """Left to itself, the parser keeps the last of `--to Ash --to Bo`."""
        self._typed = list(args)
        *_, given = self.make_parser(ctx).parse_args(list(args))
        for option, times in Counter(given).items():
            takes_one = isinstance(option, TyperOption) and not option.multiple
            if takes_one and times > 1 and (option.secondary_opts or not option.is_flag):  # type: ignore[attr-defined]
                raise BadInput(f"{' or '.join(option.opts + option.secondary_opts)} can be given only once")
        return super().parse_args(ctx, args)

    def invoke(self, ctx: Any) -> Any:
        """A request is checked before anything is written, so one with a slip can safely be made again."""
        try:
            return super().invoke(ctx)
        except Unknown as error:
            mended = _mended(self._typed, error)
            may_ask = terminal.someone_is_typing() and not {"--json", "--yes", "-y"} & set(self._typed)
            if not (mended and may_ask and terminal.confirm(f'Did you mean "{error.meant}"?', default=False)):
                raise
        with self.make_context(ctx.info_name, mended, parent=ctx.parent) as again:
            return self.invoke(again)

    def format_options(self, ctx: Any, formatter: Any) -> None:
        """Typer's own listing names Python's types, such as <int range>."""
        sections: dict[str, list[tuple[str, str]]] = {"Arguments": [], "Options": []}
        for each in self.get_params(ctx):
            value, text = each.metavar or (each.name or "").upper(), getattr(each, "help", None) or ""
            if not isinstance(each, TyperOption):
                sections["Arguments"].append((value, text))
            elif not each.hidden:
                names = ", ".join(each.opts + each.secondary_opts)
                sections["Options"].append((names if each.is_flag else f"{names} {value}", text))
        for title, rows in sections.items():
            if rows:
                with formatter.section(title):
                    formatter.write_dl(rows)

    def collect_usage_pieces(self, ctx: Any) -> list[str]:
        arguments = (each for each in self.get_params(ctx) if not isinstance(each, TyperOption))
        return [*(each.metavar or (each.name or "").upper() for each in arguments), "[OPTIONS]"]


def _mended(args: list[str], error: Unknown) -> list[str] | None:
    """The arguments with the name that was meant, if just one of them holds the slip."""
    slip = re.compile(rf"(?<![\w.-]){re.escape(error.typed)}(?![\w.-])", re.IGNORECASE)
    whole = [place for place, arg in enumerate(args) if slip.fullmatch(arg)]
    places = whole or [place for place, arg in enumerate(args) if slip.search(arg)]
    if not error.meant or len(places) != 1:
        return None
    (place,), meant = places, error.meant
    return [*args[:place], slip.sub(lambda _: meant, args[place], count=1), *args[place + 1 :]]
