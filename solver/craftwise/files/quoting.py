"""Double quotes, which let a book's line hold any name: `"Sword + Shield" x2 -> Rack`.

While a line is parsed, what stands between its quotes is masked, so that no pattern finds anything there.
"""

import re

from craftwise.files.patterns import pattern

_QUOTED = pattern(
    r'(?:^[-*\s]*|[+,;:>→]\s*|\b(?:core|tools?) )"((?:[^"]|"")++)"'
    r"(?=\s*(?:$|[+,;:\[→#]|[-=]+>|[x×*] ?[0-9]|is any of|breaks? ))",
    re.IGNORECASE,
)
_PLAIN = pattern(r"[^\W\d_](?:[^\W_]|[ '’&.!?/()-])*")
_READS_AS_MORE = pattern(
    r"\bx ?[0-9]|[0-9] ?x\b|\([0-9]|[0-9] (?:cost|price|keep|owner|soulbound|hidden|retired|unidentified)\b|"
    r"\b(?:or|any of|breaks? (?:down )?(?:into|to)|capacity|makes|yields?)\b|"
    r"^(?:n/?a|none|nothing|tools?|core|at most|limit)\b|\.$",
    re.IGNORECASE,
)
_PRIVATE = 0xF0000
_MASKS = {code: _PRIVATE + code for code in (*range(128), *map(ord, "×✕→⇒–—"))}
_UNMASKS = {mask: code for code, mask in _MASKS.items()}


def quoted(name: str) -> str:
    """The name as a book's line must have it, to be read back the same."""
    is_plain = _PLAIN.fullmatch(name) and not _READS_AS_MORE.search(name)
    return name if is_plain else '"' + name.replace('"', '""') + '"'


def masked(line: str) -> str:
    def mask(found: re.Match[str]) -> str:
        return line[found.start() : found.start(1)] + found[1].translate(_MASKS) + '"'

    return _QUOTED.sub(mask, line) if '"' in line else line


def unmasked(text: str) -> str:
    return text if text.isascii() else text.translate(_UNMASKS)


def unquoted(text: str, *, always: bool = False) -> str:
    """The name that masked `text` stands for. Quotes that it has no need of are its own, unless `always`."""
    if '"' not in text:
        return text
    if found := re.fullmatch(r'"([^"]+)"', text):
        name = unmasked(found[1]).replace('""', '"')
        if always or quoted(name) != name:
            return name
    return unmasked(text)
