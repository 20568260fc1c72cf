"""Which of a stock's columns have the names, the counts and the owners. What is not clear is asked."""

from collections.abc import Callable, Sequence
from itertools import filterfalse, pairwise

from craftwise.errors import BadInput
from craftwise.files.doubts import Answer, Answers
from craftwise.files.labels import says_totals
from craftwise.files.patterns import pattern
from craftwise.files.sheets import item_rows
from craftwise.files.sheets.grids import text_of
from craftwise.files.sheets.headers import Layout, column, header_key, means_something_else, words_of
from craftwise.files.sheets.sheet import Sheet
from craftwise.files.sheets.tables import Table
from craftwise.files.spelling import Spelling
from craftwise.files.stock.owners import PARTY, KnownCrafters, first_name_in, is_party, person_in

BAG = "count for "
"""Before a crafter's name, the role of a column that has their counts."""

_COLUMNS = {
    "count": column(
        "count, qty, quantity, amount, amount owned, quantity owned, qty owned, number owned, owned, held, "
        "amount held, qty held, quantity held, in stock, on hand, qty on hand, quantity on hand, item count, "
        "how many, counts",
        "stock, have, pieces, pcs, units, copies, amt, inventory, total qty, total quantity, total count",
        remarks=r"pcs\.?|pieces|units|owned|held|have|on hand|in stock|current|now|total|#|x|n|no\.?",
    ),
    "owner": column(
        "owner, owned by, held by, carried by, holder, carrier, belongs to, who has it, owner name, owners",
        "character, player, who, bag, pc, whose, character name, player name, party member, crafter",
    ),
    "keep": column("keep, reserve, reserved, kept, to keep, keep back"),
    "soulbound": column("soulbound"),
}
_NUMBERING = ("#", "no", "nr", "num", "number", "n")
_COUNT_WORD = (
    "count|qty|quantity|amount|amt|owned|held|stock|units|pcs|pieces|left|remaining|have|carried|many"
)
_LIKE_A_COUNT = pattern(rf"\b(?:{_COUNT_WORD})\b|^(?:in|on) |^(?:spare|stored|extra|now|current|balance)s?$")
_MAY_COUNT_ANYWAY = pattern(
    rf"(?:{_COUNT_WORD}|no\.? of|number of|stack size|after|before|notes?|comments?)\b"
    r"(?!.*\b(?:weight|price|cost|value|worth|charges|days)\b)"
)
"""Though the header has a word for something else, as "Stock level" and "Qty at location" do."""
_NOT_HELD = pattern(
    r"\b(?:need(?:ed|s)?|want(?:ed)?|required?|used?|sold|spent|max(?:imum)?|min(?:imum)?|target|goal|missing|"
    r"short|buy|order(?:ed)?|per)\b"
)
_LIKE_AN_OWNER = pattern(
    r"\b(?:who|owner|holder|carr\w+|bearer|keeper|wielder|(?:kept|taken|equipped) by|given to|assigned|"
    r"claimed by|member|hero|person|adventurer|char)\b|^(?:with|user|name)$"
)
_LIKE_A_PLACE = pattern(r"\b(?:location|where|(?:stored|kept|left) with|has it)\b")
_HELD_BY = pattern(r"(?i)(?:carried|held|owned) by |owner\b")
_NO_OWNER = pattern(
    r"\b(?:from|found|given(?! to)|made|crafted|added|looted|bought|sold|for|wants?|wanted)\b"
)


def stock_layout(elements: Sequence[str], answers: Answers) -> Layout:
    return Layout(item_rows.item_columns(elements) | _COLUMNS, answers)


def owners_in(table: Table, layout: Layout) -> set[str]:
    """Those whom an Owner column names, if this is a table of items."""
    headers = [table.written_header(index) for index in range(len(table.headers))]
    if not layout.has(headers, "name"):
        return set()
    owners = (table.texts(index) for index, header in enumerate(headers) if layout.names(header, "owner"))
    return {text for texts in owners for text in texts if not says_totals(text)}


def counts_of(sheet: Sheet) -> dict[str, str | None]:
    """The roles that hold counts, each with its owner if it has one."""
    bags: dict[str, str | None] = {role: role[len(BAG) :] for role in sheet.positions if role.startswith(BAG)}
    return bags or ({"count": None} if "count" in sheet.positions else {})


class StockColumns:
    def __init__(self, sheet: Sheet, spelling: Spelling, crafters: KnownCrafters) -> None:
        self.sheet, self.table, self.answers = sheet, sheet.table, sheet.layout.answers
        self._spelling, self._crafters = spelling, crafters

    def choose(self) -> None:
        """For a sheet that has its column of names."""
        sheet = self.sheet
        self._take_bags()
        # A "Capacity" by itself may well be a flask's.
        has_formulas = sheet.candidates("capacity") and any(map(sheet.candidates, ("core", "needs")))
        unread = () if has_formulas else ("capacity", "core", "needs")
        sheet.take_the_rest("count", "owner", *unread, is_spare=self._crafters.named)
        if not self._has_bags():
            self._take_count()
        self._take_owner()
        self._refuse_other_elements()
        self._ask_about_figures()
        item_rows.settle_cost(sheet)

    def _has_bags(self) -> bool:
        return any(role.startswith(BAG) for role in self.sheet.positions)

    def _take_bags(self) -> None:
        """A column of figures under a crafter's name is their bag. One under "Party" is then the party's."""
        sheet, bags = self.sheet, {}
        for index, header in sheet.free.items():
            is_told = self.answers.say("owner", header)
            if is_told and sheet.has_words(index) and not sheet.could_be_counts(index):
                sheet.positions["owner"] = index
            elif is_told and is_party(header):
                bags[index] = PARTY
            elif (is_told or not sheet.layout.meaning(header)) and (crafter := self._crafters.named(header)):
                bags[index] = crafter
            elif is_told:
                bags[index] = _person_over(header) or header
        if bags:
            bags |= dict.fromkeys(filter(sheet.could_be_counts, sheet.headed(_is_the_party_s)), PARTY)
        if len(set(bags.values())) < len(bags):
            cause = f"two of {sheet.quoted(list(bags))} are one crafter's; keep one"
            raise BadInput(cause, place=self.table.place)
        if "count" not in sheet.positions:
            sheet.positions |= {BAG + owner: index for index, owner in bags.items()}

    def _take_count(self) -> None:
        sheet = self.sheet
        if "count" in sheet.positions:
            return
        headed = sheet.candidates("count")
        rivals = [*filter(sheet.has_figures, headed)] or [*filterfalse(self._names_crafters, headed[:1])]
        if not rivals:
            rivals = [*filter(self._numbers_pieces, sheet.free)]
        elif others := [index for index in self._unexplained() if index not in headed]:
            # Beside a price, "Amount" is often the row's total price.
            may_be_money = "cost" in sheet.positions and self._words(rivals[0]) in ("amount", "amt")
            rivals += [index for index in others if self._is_rival(index, may_be_money)]
        if len({tuple(self.table.columns[index]) for index in rivals}) > 1:
            self._ask_for_count(f"{sheet.quoted(rivals)} could each be the count", rivals)
        elif rivals:
            sheet.positions["count"] = rivals[0]

    def _words(self, index: int) -> str:
        return words_of(self.table.headers[index])

    def _names_crafters(self, index: int) -> bool:
        """Under "Held" or "Have" there may be a crafter's name."""
        return self.sheet.has_words(index) and all(map(self._crafters.named, self.table.texts(index)))

    def _numbers_pieces(self, index: int) -> bool:
        """ "#" counts pieces after the names. Before them it does so only if it cannot be numbering rows."""
        header = self.table.headers[index]
        if header_key(header) not in _NUMBERING or not self.sheet.could_be_counts(index):
            return False
        figures = self._figures(index)
        if index > self.sheet.positions["name"]:
            return header == "#" or not self._numbers_rows(index)
        return len(set(figures)) < len(figures) and not self._numbers_rows(index)

    def _numbers_rows(self, index: int) -> bool:
        """1, 2, 3 and so on, perhaps starting again in each section."""
        figures = self._figures(index)
        steps = [later - earlier if later != 1 else 0 for earlier, later in pairwise(figures)]
        return (1 in steps and set(steps) <= {0, 1}) or figures in ([0], [1])

    def _figures(self, index: int) -> list[int]:
        texts = (text_of(cell).removesuffix(".0") for cell in self.table.columns[index])
        return [int(text) for text in texts if text.isdecimal() and len(text) < 20]

    def _unexplained(self) -> list[int]:
        """The free columns of whole numbers whose headers are not known to mean something else."""
        return [*filter(self._is_unexplained, self.sheet.free)]

    def _is_unexplained(self, index: int) -> bool:
        sheet, header = self.sheet, self.table.headers[index]
        if (meaning := sheet.layout.meaning(header)) and meaning.role not in ("count", "needs"):
            return False
        if means_something_else(header) and not _MAY_COUNT_ANYWAY.match(self._words(index)):
            return False
        may_number_rows = header_key(header) in _NUMBERING or not self.table.written_header(index)
        if may_number_rows and index < sheet.positions["name"] and self._numbers_rows(index):
            return False
        return sheet.could_be_counts(index) or (sheet.has_figures(index) and self._is_like_a_count(index))

    def _is_like_a_count(self, index: int) -> bool:
        return bool(_LIKE_A_COUNT.search(self._words(index)))

    def _is_rival(self, index: int, of_an_amount: bool) -> bool:
        """Of a column that is headed as the count."""
        if self._is_like_a_count(index) or self._numbers_pieces(index):
            return not _NOT_HELD.search(self._words(index))
        is_headed = bool(self.table.written_header(index)) and not self._is_beside_the_point(index)
        return of_an_amount and is_headed and not item_rows.has_element_columns(self.sheet)

    def _ask_about_figures(self) -> None:
        sheet, doubtful = self.sheet, self._unexplained()
        if not doubtful:
            return
        if self._has_bags():
            bags = [index for role, index in sheet.positions.items() if role.startswith(BAG)]
            others = [index for index in doubtful if not self._is_beside_the_point(index)]
            others = [index for index in others if not self._is_sum(index, [*bags, *set(others) - {index}])]
            others = [index for index in others if not self._is_sum(index, bags)]
            cause = f"the figures under {sheet.quoted(others)} may be bags too"
            self._ask_for_bags(cause, others, "pass them over")
        elif "count" in sheet.positions:
            people = self._people(doubtful)
            is_told = self.answers.say("count", sheet.header("count"))
            if len(people) > 1 and not is_told and self._is_sum(sheet.positions["count"], people):
                cause = f"{sheet.quoted(people)} add up to the count, so they may be crafters' bags"
                self._ask_for_bags(cause, people, "read only the sum")
        else:
            if item_rows.has_element_columns(sheet):
                doubtful = [*filter(self._is_like_a_count, doubtful)]
            if doubtful:
                cause = f"the whole numbers under {sheet.quoted(doubtful)} may be counts"
                self._ask_for_count(cause, doubtful)

    def _is_beside_the_point(self, index: int) -> bool:
        header = self.table.headers[index]
        return says_totals(header) or bool(_NOT_HELD.search(words_of(header)))

    def _people(self, indexes: Sequence[int]) -> list[int]:
        """The columns whose headers could be people's names, or the party's."""
        headed = ((index, self.table.headers[index]) for index in indexes if self.table.written_header(index))
        people = (index for index, header in headed if _person_over(header) or _is_the_party_s(header))
        return [*filterfalse(self._is_beside_the_point, people)]

    def _is_sum(self, total: int, parts: Sequence[int]) -> bool:
        def figure(cell: object) -> int:
            text = f"{cell}".strip().removesuffix(".0")
            return int(text) if text.isdecimal() and len(text) < 20 else 0

        rows = zip(*(self.table.columns[index] for index in (total, *parts)), strict=False)
        return all(figure(whole) == sum(map(figure, cells)) for whole, *cells in rows)

    def _as_bags(self, indexes: Sequence[int]) -> Answer:
        headers = ", ".join(self.table.headers[index] for index in indexes)
        return Answer(f"owner={headers}", f"{'each' if len(indexes) > 1 else 'it'} is a crafter's bag")

    def _ask_for_bags(self, cause: str, indexes: Sequence[int], none: str) -> None:
        if indexes:
            headers = [self.table.headers[index] for index in indexes]
            self.answers.ask("owner", cause, self.table.place, headers, [self._as_bags(indexes)], none)

    def _ask_for_count(self, cause: str, indexes: Sequence[int]) -> None:
        people = self._people(indexes)
        self.sheet.ask("count", cause, indexes, [self._as_bags(people)] if len(people) > 1 else [])

    def _take_owner(self) -> None:
        sheet = self.sheet
        if self._has_bags():
            return
        headed = sheet.candidates("owner")
        with_crafters = [index for index in headed if self._holds_crafters(index, self._crafters.is_known)]
        sheet.take("owner", with_crafters or [*filter(sheet.has_words, headed)] or headed[:1])
        if "owner" in sheet.positions:
            return
        if doubtful := [*filter(self._may_name_owners, sheet.free)]:
            sheet.ask("owner", f"{sheet.quoted(doubtful, 'or')} may say whose each row is", doubtful)

    def _may_name_owners(self, index: int) -> bool:
        words = self._words(index)
        if _NO_OWNER.search(words) or not self.sheet.has_words(index):
            return False
        texts = self.table.texts(index)
        if _LIKE_A_PLACE.search(words) or not self.table.written_header(index):
            people = [*filter(first_name_in, named := [*filterfalse(is_party, texts)])]
            if len(named) < min(100, 2 * len(people)) or any(map(self._crafters.named, texts)):
                return True
        elif means_something_else(words):
            return any(_HELD_BY.match(text) and self._crafters.named(text) for text in texts)
        return bool(_LIKE_AN_OWNER.search(words)) or self._holds_crafters(index, self._crafters.named)

    def _holds_crafters(self, index: int, is_crafter: Callable[[str], object]) -> bool:
        texts = [text for text in self.table.texts(index) if not is_party(text)]
        return 0 < len(texts) < 100 and 2 * sum(bool(is_crafter(text)) for text in texts) >= len(texts)

    def _refuse_other_elements(self) -> None:
        """Unless the book knows most of the items, and so their values."""
        sheet = self.sheet
        if not (strays := item_rows.other_elements(sheet)):
            return
        items = self.table.texts(sheet.positions["name"])
        known = sum(bool(self._spelling.find(each)) for each in items)
        if item_rows.has_element_columns(sheet) or 2 * known < len(items):
            cause = item_rows.like_elements(sheet, strays, self._spelling.book.elements)
            if counts_of(sheet):
                raise BadInput(cause, place=self.table.place)
            self._ask_for_count(cause, strays)


def _person_over(header: str) -> str | None:
    """Of a column headed "Dee", "Dee qty" or "Dee (rogue)"."""
    return person_in(header) or person_in(header.partition(" (")[0])


def _is_the_party_s(header: str) -> bool:
    return is_party(header) and words_of(header) != "all"
