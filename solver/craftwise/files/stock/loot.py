"""Loot as it is typed, pasted from chat or kept in notes: a list, perhaps under headings."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from craftwise.errors import BadInput
from craftwise.files.account import Account
from craftwise.files.doubts import errors_at
from craftwise.files.entries import Entry, ValuesReader, stated_count, without_aside
from craftwise.files.labels import is_total_label, is_totals_title, says_not_held, says_story, totalled
from craftwise.files.lines import MAX_LINE, MAX_PARAGRAPH, Line
from craftwise.files.notation import REMARK, belongs_in_a_book, read_item
from craftwise.files.patterns import pattern
from craftwise.files.spelling import Spelling
from craftwise.files.stock.owners import KnownCrafters, first_name_in, is_heading_word, is_party, person_in
from craftwise.names import MAX_NAME
from craftwise.report import listed

_BETWEEN_ITEMS = pattern(r"((?:[,;] (?:and )?|[,;](?=[^\W\d])| and | [&+/|] )(?![^\[(]*[\])]))")
_OWNER_FIRST = pattern(r"([^:\[]{1,60}?)(?::| [-–—]| gets| takes| has| receives) (.+)")
_OWNER_BETWEEN = pattern(r"(.+)(?: [(\[]|, )([^\W\d][^()\[\],]*?)[)\]]?( [x×] ?[0-9]+|, [0-9]+|)")
_MAY_BE_AN_OWNER = pattern(r"(.+?)(?: [(\[]([^()\[\]]+)[)\]]|(?<=[0-9]) [-–—] (\w+))( [x×] ?[0-9]+|)\.?")
_OWNED_BY = pattern(r"(?<=\w),? (\()?(?:(?:owned|held|carried) by|owner:?) ([^(),;]+)(?(1)\))")
_TOTAL_LAST = pattern(r"[0-9]+ (?:items |pieces )?(?:in total|total|in all|altogether)\.?")
_SPEAKER = pattern(r"^\[[^\[\]]*[0-9]:[0-9]{2}[^\[\]]*\] (?:[^:]{1,40}: )?")
"""A chat log's "[20:14] GM: "."""
_OWNER_LAST = pattern(r"(.+?)(?: \(([^()]+)\)|(?: [-–—]|,| ->| →| to| for| @) ?([^,()]+?))\.?")
_COUNT_LAST = pattern(
    r"(.+?)([,;] ?(?:owner|cost|price|keep|soulbound)\b(?:[^,;]|[,;] ?(?=owner|cost|price|keep|soul))*?)"
    r"(,|:| [-–—]|) "
    r"(?:([x×] ?[0-9]+|[0-9]+[x×]|\([x×]?[0-9]+\))|([0-9]+))\.?",
    re.IGNORECASE,
)
_COUNT_AMONG_REMARKS = pattern(r"(, owner [^,;]+?)( [x×] ?[0-9]+)(, (?:cost|price|keep|soulbound)\b.*)")
_COLUMN_HEADERS = pattern(r"(?:item|name)s? (?:qty|quantity|count|amount)|qty item", re.IGNORECASE)
_ASIDE = pattern(r"(?:from|for|found|in|at|to|on|with|which|that|worth) ")
_MOST_COMMAS_IN_A_NAME = 3


class LootReader(NamedTuple):
    spelling: Spelling
    crafters: KnownCrafters
    values: ValuesReader
    account: Account

    def read(self, lines: Sequence[Line]) -> tuple[list[Entry], list[Entry]]:
        """What is listed, and apart from it what is listed under a heading such as "Totals"."""
        entries: list[Entry] = []
        totals: list[Entry] = []
        labels: list[Line] = []  # The lines such as "Ash:" that the current line stands under.
        last: Line | None = None  # That listed anything, since the last heading.
        for index, line in enumerate(lines):
            line.check_length(MAX_PARAGRAPH if line.may_be_prose else MAX_LINE)
            below = lines[index + 1] if index + 1 < len(lines) else None
            labels = [label for label in labels if _stands_under(line, label)]
            is_nested = bool(last and last.bullet and line.bullet and line.indent > last.indent)
            if line.is_comment:
                if self.crafters.named(line.text) or is_party(line.text):
                    labels = [line]
            elif line.is_heading or self._is_label(line, below):
                labels = [each for each in labels if each.indent < line.indent and not line.is_heading]
                labels += [] if line.is_heading else [line]
                line.bullet &= bool(below and below.indent > line.indent)
                last = None
                self._account_for_heading(line)
                entries += self._in_prose(line)
            elif kind := self._no_loot(line, lines[max(0, index - 1) : index + 2], is_nested):
                entries += self._in_prose(line, labels) if kind == "remark" else []
                self.account.pass_over(line.file, kind, line.text or "…", line.number)
            else:
                last = last if is_nested else line
                titles = [*line.headings, *(label.text for label in labels)]
                if titles and not self._is_held(titles[-1], line):
                    self.account.pass_over(line.file, "unwanted row", line.text, line.number)
                    continue
                with errors_at(line.place):
                    items = self._items(line, self.crafters.of_titles(titles))
                if any(map(self._is_a_sentence, items)) and self.spelling.counted_in(line.text):
                    items = self._in_prose(line, labels)
                    self.account.pass_over(line.file, "remark", line.text, line.number)
                titles += [each for each in re.findall("^[^:]+(?=: )", line.text) if is_total_label(each)]
                (totals if titles and is_totals_title(titles[-1]) else entries).extend(items)
        return entries, totals

    def if_held(self, counted: Sequence[tuple[str, int]], place: str, owner: str | None) -> list[Entry]:
        """Asks about items that are counted outside any list or table."""
        some = listed([f'"{name} x{count}"' for name, count in counted[:5]]) if counted else ""
        cause = f"{some} may be held, or only mentioned in an aside"
        if not counted or not self.crafters.answers.is_held("asides", cause, place):
            return []
        file, _, row = place.rpartition(", row ")
        self.account.remark(file, f"read {some} from an aside in row {row}")
        return [Entry(name, place, count=count, owner=owner) for name, count in counted]

    def _in_prose(self, line: Line, labels: Sequence[Line] = ()) -> list[Entry]:
        """A sentence that starts with a crafter's name, as "Ash took 3 Oak Rods" does, is about their bag."""
        if not (counted := self.spelling.counted_in(line.text)):
            return []
        titles = [*line.headings, *(label.text for label in labels), line.text.split()[0]]
        return self.if_held(counted, line.place, self.crafters.of_titles(titles))

    def _is_a_sentence(self, entry: Entry) -> bool:
        """Such as "Looted 3 Oak Rods". A "Bag of 3 Rubies" is one item."""
        if entry.values is not None or entry.marks or self.spelling.find(entry.name):
            return False
        return bool(self.spelling.counted_in(entry.name)) and not re.search(r" of [0-9]", entry.name)

    def _is_held(self, title: str, line: Line) -> bool:
        title = title.rstrip(":")
        if len(title.split()) > 4 or not says_not_held(title):
            return True
        return self.crafters.answers.is_held(
            title, f'what stands under "{title}" may not be held', line.place
        )

    def _account_for_heading(self, line: Line) -> None:
        if crafter := self.crafters.named_by(line.text):
            self.account.remark(line.file, f'what stands under "{line.text}" is in the bag of {crafter}')
        else:
            if self.crafters.is_slip(line.text):
                self.crafters.answers.ask_about_people([person_in(line.text) or line.text], line.place)
            self.account.pass_over(line.file, "heading", line.text, line.number)

    def _is_label(self, line: Line, below: Line | None) -> bool:
        """A heading in all but its markup: "From the cave:", a crafter's name, or a bullet over others."""
        if line.text.startswith(("==", "--")) and line.text.endswith(("==", "--")):
            return True
        if _COLUMN_HEADERS.fullmatch(line.text):
            return True
        if line.text.endswith(":"):
            return not self.spelling.find(line.text) and not belongs_in_a_book(line)
        if not below or line.starts_struck:
            return False
        heads_bullets = below.bullet and (below.indent > line.indent or not line.bullet)
        if self.crafters.named(line.text):
            return heads_bullets or not self.spelling.find(line.text)
        if not heads_bullets or self._says_loot(line.text):
            return False
        if line.may_be_prose or is_heading_word(line.text) or self.crafters.named_by(line.text):
            return True
        if not line.text.isalpha() or self.spelling.slip(line.text) or not self._says_loot(below.text):
            return False
        if line.bullet:  # "Dee" over her things, or "Quiver" over its arrows?
            self.crafters.answers.ask_about_people([line.text], line.place)
        return not line.bullet

    def _no_loot(self, line: Line, beside: Sequence[Line], is_nested: bool) -> str | None:
        """What the line is, if it lists nothing. An item may have remarks nested under it."""
        if line.starts_struck and not (line.text and self._says_loot(line.text)):
            return "struck-out line"
        of = totalled(re.sub(r"[\s:=x×]*[0-9][0-9.,]*(?: \w+)?$", "", line.text))
        of = "" if _TOTAL_LAST.fullmatch(line.text) else of
        if of is not None and (not of or is_heading_word(of) or self.crafters.named(of)):
            return None if self.spelling.find(self.spelling.split(line.text)[0]) else "total"
        is_a_sentence = line.bullet and line.text.count(" ") > 2 and re.fullmatch(r"\D*[.!?]", line.text)
        heading = line.headings[-1] if line.headings else ""
        is_a_note = heading.lower() == "notes" and not _could_be_a_name(line.text)
        is_story = is_a_sentence or is_a_note or says_story(heading)
        if not (line.may_be_prose or is_nested or is_story) or self._says_loot(line.text):
            return None
        is_listed = is_nested or any(
            other.may_be_prose and abs(other.number - line.number) == 1 and self._says_loot(other.text)
            for other in beside
        )
        return None if is_listed and _could_be_a_name(line.text) else "remark"

    def _says_loot(self, text: str) -> bool:
        """Whether it surely lists something: a known item, a name with a count, or element values."""
        text = self._without_owner(text)[0]
        if REMARK.search(text) or re.search(r"\[(?:\?|[0-9]+ [^\]]+)\]", text):
            return True
        pieces = self.pieces(text)
        named = [self.spelling.split(each)[0] for each in pieces if len(each) <= MAX_NAME]
        is_sure = len(pieces) > 1 or self.spelling.is_item(text)
        are_names = all(self.spelling.find(each) or _could_be_a_name(each) for each in named)
        return is_sure and bool(named) and are_names

    def _items(self, line: Line, owner: str | None) -> list[Entry]:
        """What one line lists. A lone "owner Ash" at its end goes for all of it."""
        if self.spelling.find(line.text):
            return [Entry(line.text, line.place, count=1, owner=owner, note=line.note or None)]
        text = _SPEAKER.sub("", line.text)
        if (found := _OWNED_BY.search(text)) and not self._is_known(text):
            is_marked = found[0].startswith((",", " (")) or self._starts_with_an_item(text[: found.start()])
            text = _OWNED_BY.sub(r", owner \2", text) if is_marked else text
        text, named = self._without_owner(text)
        if (found := _OWNER_FIRST.fullmatch(text)) and self._may_be_a_new_owner(found[1], found[2]):
            self.crafters.answers.ask_about_people([found[1]], line.place)
            self.account.pass_over(line.file, "heading", found[1], line.number)
            text = found[2]
        if belongs_in_a_book(replace(line, text=text) if named else line):
            raise BadInput("a formula, a recipe or a breakdown belongs in a book, not in a stock")
        entries = [self._item(self._count_beside_its_name(piece), line) for piece in self.pieces(text)]
        if not any(entry.owner for entry in entries[:-1]):
            named = entries[-1].owner or named
        for entry in entries:
            entry.owner = entry.owner or named or owner
        return entries

    def _may_be_a_new_owner(self, label: str, rest: str) -> bool:
        """As in "Dee: Ruby x2". With no count it may be one name, as "Blueprint: Shovel" is."""
        first = self.pieces(rest)[0]
        is_counted = self.spelling.is_item(first) and not self.spelling.find(first)
        is_a_name = person_in(label) == label and not self.spelling.find(label)
        return (
            is_a_name
            and is_counted
            and self._starts_with_an_item(rest)
            and not self._is_known(f"{label}: {rest}")
        )

    def _starts_with_an_item(self, text: str) -> bool:
        return bool(self.spelling.find(self.spelling.split(self.pieces(text)[0])[0]))

    def _count_beside_its_name(self, text: str) -> str:
        """ "Ruby, owner Ash x3" as "Ruby x3, owner Ash". A bare figure may be part of a name: "Player 2"."""
        found = _COUNT_LAST.fullmatch(_COUNT_AMONG_REMARKS.sub(r"\1\3\2", text))
        if not found or not REMARK.search(found[2]) or self._is_known(text):
            return text
        item, remarks, comma, marked, bare = found.groups()
        owner = re.sub(r".*owner:? ", "", remarks, flags=re.IGNORECASE)
        if bare and not comma and not self.crafters.is_known(owner):
            return text
        if self.spelling.split(item)[0] != item:
            raise BadInput("the count is given twice")
        return f"{item} x{(marked or bare).strip('xX×() ')}{remarks}"

    def _item(self, text: str, line: Line) -> Entry:
        text, owner = self.owned(text, line.place)
        entry = read_item(text, line, self.values, self.spelling.find)
        if entry.marks - {"unidentified"}:
            raise BadInput('"hidden" and "retired" belong in a book, not in a stock')
        is_defined_here = entry.values is not None or entry.marks
        aside = entry.name.removeprefix(without_aside(entry.name)).strip(" ,.;!-–—")
        if not (aside or is_defined_here):
            entry.name, aside = self.spelling.before_aside(entry.name)
        entry.name, entry.count = self.spelling.split(entry.name, exactly=bool(is_defined_here))
        if aside and aside not in entry.name:
            self.account.pass_over(line.file, "aside", aside, line.number)
        entry.owner = entry.owner or owner
        return entry

    def owned(self, text: str, place: str) -> tuple[str, str | None]:
        """One item, and the owner written beside it. The Dee of "Ruby x2 (Dee)" is asked about, if new."""
        text, owner = self._without_owner(text)
        found = None if owner or self._is_known(text) else _MAY_BE_AN_OWNER.fullmatch(text)
        person = found and self._starts_with_an_item(found[1]) and first_name_in(found[2] or found[3])
        if person and not (self.spelling.find(person) or self.values.names_an_element(person)):
            self.crafters.answers.ask_about_people([person], place)
        return text, owner

    def _without_owner(self, text: str) -> tuple[str, str | None]:
        """As in "Ash: Ruby x2" or "Ruby x2 (Ash)", where Ash is known. "Gems: Ruby x2" has none."""
        if self._is_known(text):
            return text, None
        found = _OWNER_BETWEEN.fullmatch(text)
        label = found[2] if found and (found[3] or text[-1] == "]") else ""
        is_free = label and not (self.spelling.find(label) or REMARK.match(f", {label}"))
        if found and is_free and (crafter := self.crafters.named(label)):
            return found[1] + found[3], crafter
        found = _OWNER_FIRST.fullmatch(text)
        if found and is_heading_word(found[1]) and self._starts_with_an_item(found[2]):
            return found[2], None
        if found and not self.spelling.find(found[1]) and (crafter := self.crafters.named(found[1])):
            return found[2], crafter
        if (found := _OWNER_LAST.fullmatch(text)) and not self.spelling.find(label := found[2] or found[3]):
            is_one_item = not _BETWEEN_ITEMS.search(found[1]) or not re.search(r"\(|owner", found[1])
            if is_one_item and not REMARK.search(text) and (crafter := self.crafters.named(label)):
                return found[1], crafter
        return text, None

    def pieces(self, text: str) -> list[str]:
        """The items of a line such as "Iron Ingot x3, Oak Rod and Rubby". "Ruby, Cut" is one name."""
        split = _BETWEEN_ITEMS.split(text)
        if len(split) == 1 or self._is_known(text):
            return [text]
        pieces: list[str] = []
        at = 0
        while at < len(split):
            ends = range(min(len(split), at + 2 * _MOST_COMMAS_IN_A_NAME + 1), at + 1, -2)
            end = next((end for end in ends if self._is_known("".join(split[at:end]))), at + 1)
            piece = "".join(split[at:end])
            if pieces and _says_more(piece):
                pieces[-1] += split[at - 1] + piece
            elif piece:
                pieces.append(piece)
            at = end + 1
        bare = [re.sub(r" ?\[.*\]| \(.*\)$|, .*", "", piece) for piece in pieces]
        bare = [self.spelling.before_aside(each)[0] for each in bare]
        both = zip(bare, pieces, strict=True)
        sure = [each for each, piece in both if "[" in piece or self.spelling.is_item(each)]
        unsure = [each for each in bare if each not in sure and not self._is_slip(each)]
        first_is_closed = bool(pieces and re.search(r"[0-9\]]", pieces[0])) and bare[0] in sure
        return pieces if pieces and (not unsure or len(sure) > 1 or first_is_closed) else [text]

    def _is_slip(self, piece: str) -> bool:
        return bool(self.spelling.slip(re.sub(r"^[0-9]+ |\.$", "", piece)))

    def _is_known(self, text: str) -> bool:
        counted = stated_count(text)
        return bool(self.spelling.find(counted[0] if counted else text) or self.spelling.find(text))


def _stands_under(line: Line, label: Line) -> bool:
    return not label.bullet or line.indent > label.indent


def _says_more(piece: str) -> bool:
    """Of the item before it: a remark, a count or an aside."""
    is_count = re.fullmatch(r"[x×]? ?[0-9.,]+[x×]?", piece)
    return bool(is_count or _ASIDE.match(piece) or REMARK.match(f", {piece}"))


def _could_be_a_name(text: str) -> bool:
    """In prose, where a name has capitals or is one or two words."""
    words = [word for word in text.split() if word not in ("of", "the")]
    is_short = len(words) <= 2 or (len(words) <= 5 and all(word[0].isupper() for word in words))
    return is_short and text[:1].isupper() and not re.search(r"[.!?:]", text)
