import zipfile
from decimal import Decimal
from io import BytesIO

import pytest
import xlsxwriter

from craftwise.errors import BadInput
from craftwise.files.sheets.workbooks import MAX_UNPACKED_BYTES
from tests.files.reading import ods, stock, xlsx

ROWS = [["Name", "Count", "Cost"], ["Épée", 2, 12.5], ["Rod, Oak", 3, 1]]
CLEAN = 'name,count,cost\nÉpée,2,12.5\n"Rod, Oak",3,1\n'


def read(data, name="a.csv"):
    loaded = stock(data, name)
    return sorted((held.item, held.count, loaded.book.items[held.item].cost) for held in loaded.stock)


KEPT = {
    "clean": CLEAN,
    "title and empty rows": "Our loot, 2 May\n\n,,\n" + CLEAN.replace("\n", "\r\n\r\n"),
    "title that is a header word": "Material\n" + CLEAN,
    "semicolons": "sep=;\nName;Qty;Price\nÉpée;2,0;12,50 €\nRod, Oak;3;1\n",
    "Unicode text": "ITEM_NAME\tQty.\t(Base) Price\nÉpée\t2.0\t12.5\nRod, Oak\t3\t1\n".encode("utf-16"),
    "cp1252": CLEAN.encode("cp1252"),
    "extra columns": ',Material,Price,Name,Amount,\n0,steel,$12.50,Épée,2,\n1,"a\nb",1,"Rod, Oak",3,\n',
    "padding": 'name , count , cost\n Épée , 2 , 12.5\n "Rod,\xa0Oak" , 3 , 1\n',
    "header again, and a comment": CLEAN.replace('\n"', '\n# Bo, later on\nname,count,cost\n"'),
    "Markdown": "| Name | Qty | Cost |\n|:--|--:|---|\n| Épée | 2 | 12.5 |\n| Rod, Oak | 3 | 1 |\n",
    "XLSX": xlsx(Bag=[["Loot"], [], *ROWS]),
    "tabs": xlsx(Bag=ROWS[:2], Notes=[["hello"]], Cart=ROWS[::2], Old=ROWS, hidden=["Old"]),
    "ODS": ods([["Loot"], *ROWS]),
}


@pytest.mark.parametrize("way", KEPT)
def test_a_sheet_as_people_keep_it_reads_like_a_clean_one(way):
    assert read(KEPT[way]) == [("Rod, Oak", 3, 1), ("Épée", 2, Decimal("12.5"))]


def test_rows_know_their_place_and_a_sheet_its_columns():
    loaded = stock(xlsx(Notes=[], Bag=[[], ["Item Name", "Qty"], [], [7, 2]]), "a.xlsx")
    assert loaded.columns == {'a.xlsx, tab "Bag"': {"name": "Item Name", "count": "Qty"}}
    assert loaded.notes[0].startswith('a.xlsx, tab "Bag", row 4: nothing defines "7"')


def test_one_column_keeps_its_commas_and_inner_quotes():
    assert [row[0] for row in read('name\nRod, Oak\n"Lucky" Coin\n')] == ['"Lucky" Coin', "Rod, Oak"]


@pytest.mark.parametrize(
    ("text", "cost"),
    [
        ("name,cost\nA,1.250\n", "1.25"),
        ("name;cost\nA;1.250\nB;2,5\n", "1250"),
        ("name;cost\nA;1,250\nB;2,5\n", "1.25"),
        ('name,cost\nA,"1,250"\nB,2.5\n', "1250"),
        ("name;cost\nA;1 250,5\n", "1250.5"),
        ("name;cost\nA;0,125\n", "0.125"),
    ],
)
def test_the_sheet_s_other_numbers_tell_its_decimal_mark(text, cost):
    assert read(text)[0][2] == Decimal(cost)


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ("name;cost\nA;1.250\n", 'row 2: cost "1.250" is ambiguous'),
        ('name,count\nA,"1,000"\n', 'row 2: count "1,000" is ambiguous: write 1000 or 1,'),
        ("name,count\n\nA,2.5\n", "row 3: count must be a whole number"),
        ("name,count\nA,-2\n", "row 2: count cannot be negative"),
        ("name,count\nA,lots\n", 'row 2: count must be a number, not "lots"'),
        ("name,cost\nA,nan\n", "must be a number"),
        ("name,count\nA,1e999\n", "at most 1,000,000"),
        ("name,count\nA," + "9" * 9000, "at most 1,000,000"),
        ("name,count\nRod, Oak,2\n", "row 2: this row has more cells"),
        ('name,count\n"Rod,2\nOak,3\n', "row 2: a quotation mark"),
        ("name,count\n,2\n", 'row 2: "name" is blank'),
        ("name,qty,amount\nA,1,2\n", 'row 1: "qty" and "amount" could each'),
        ("name,count,cots\nA,2,1\n", 'did you mean "cost"'),
        ("Oak Rod,2\n", "row 1: no header row"),
        ("", "is empty"),
        (b"PK\x03\x04 and no more", "cannot be opened"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_what_cannot_be_read_is_named_with_its_row(data, message):
    with pytest.raises(BadInput, match=message) as raised:
        read(data)
    assert raised.value.place.startswith("a.csv")


def test_a_stray_cell_far_away_is_refused_before_the_sheet_is_loaded():
    far = xlsx(Bag={0: ["Name"], 1_000_000: [None] * 16_000 + ["x"]})
    with pytest.raises(BadInput, match="row 1,000,001 and column 16,001"):
        read(far)
    with pytest.raises(BadInput, match="at most 5,000,000 cells"):
        read(ods(ROWS, repeats={2: 900_000_000}))


def test_a_workbook_that_unpacks_too_far_is_refused():
    data = BytesIO(xlsx(Bag=ROWS))
    with zipfile.ZipFile(data, "a", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("xl/worksheets/sheet2.xml", b" " * MAX_UNPACKED_BYTES)
    with pytest.raises(BadInput, match="unpack to at most 100 MB"):
        read(data.getvalue())


def test_text_merged_down_a_column_goes_for_each_row():
    with xlsxwriter.Workbook(data := BytesIO(), {"in_memory": True}) as workbook:
        tab = workbook.add_worksheet()
        tab.merge_range("A1:B2", "Our loot")
        tab.write_row("A3", ["Name", "Count"])
        tab.merge_range("A4:A5", "Ruby")
        tab.write_column("B4", [1, 2])
    assert read(data.getvalue()) == [("Ruby", 3, None)]


def test_one_long_text_in_many_cells_counts_toward_the_unpacked_size():
    for data in (xlsx(Bag=[["x" * 30_000] * 100] * 40), ods([["x" * 30_000]], repeats={0: 4_000})):
        with pytest.raises(BadInput, match="unpack to at most 100 MB"):
            read(data)


@pytest.mark.parametrize("odd", [2e9, -1e12, -1e300])
def test_a_vast_duration_in_an_unused_column_stops_nothing(odd):
    with xlsxwriter.Workbook(data := BytesIO(), {"in_memory": True}) as workbook:
        tab = workbook.add_worksheet()
        tab.write_row("A1", ["Name", "Count", "Brewing"])
        tab.write_row("A2", ["Ruby", 2])
        tab.write("C2", odd, workbook.add_format({"num_format": "[h]:mm:ss"}))
    assert read(data.getvalue()) == [("Ruby", 2, None)]
