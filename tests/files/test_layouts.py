"""Stocks as people lay them out. Each gives the right bags, or asks and then gives them."""

import pytest

from craftwise.errors import BadInput, Unknown
from craftwise.files.alchemy import Doubt
from craftwise.files.book_export import book_rows
from craftwise.files.export import as_csv, as_xlsx, stock_csv, stock_xlsx
from tests.files.reading import bags, book, stock, xlsx

PARTY = "Oak Rod 3, Ruby 2"
OWNED = "Ash: Oak Rod 3, Bo: Ruby 2"
ROD, RUBY = [["Item", "Qty"], ["Oak Rod", 3]], [["Item", "Qty"], ["Ruby", 2]]


def read(data, name="a.csv", crafters=("Ash", "Bo"), **options):
    """A "/" ends a row."""
    if isinstance(data, dict):
        data, name = xlsx(**data), "a.xlsx"
    else:
        data = data.replace("n/a", "n\0a").replace("/", "\n").replace("\0", "/")
    return stock(data, name, crafters=crafters, **options)


@pytest.mark.parametrize(
    "data",
    [
        "Item,#,Value/Oak Rod,3,1/Ruby,2,2/Shovel,0,9",
        "#,Item,Qty/7,Oak Rod,3/4,Ruby,2",
        "No.,Item,Weight/1,Oak Rod x3,4/2,Ruby x2,1",
        "Item,Qty (needed),Have/Oak Rod,5,3/Ruby,20,2",
        "Item,Qty,Max,Left/Oak Rod,3,9,3/Ruby,2,9,2",
        "Thing,Qty/Oak Rod,3/Ruby,2",
        "Item,Qty/Oak Rod,3/Ruby,2/Number of items,5",
        "Qty,Item/3,Oak Rod/2,Ruby/Total,5",
        "Item,Qty,Owner/Oak Rod,3,Whole party/Ruby,2,???",
        "Item,Qty,Where/Oak Rod,3,Cellar/Ruby,2,Waterdeep",
        "Party level,5/Item,Qty/Oak Rod,3/Ruby,2",
        "Oak Rod x3/Ruby x2",
        "Item,Qty/Oak Rod,3//Qty,Item,Notes/2,Ruby,red",
        "Item,Qty/Oak Rod,3/Qty,Item/2,Ruby",
        "Item,Qty/Oak Rod,3/Material,Amount,Weight/Ruby,2,5",
        "Item,Qty/Oak Rod,3//Gem,Count/Ruby,2",
        "Wood/Item,Qty/Oak Rod,3//Gems/Item,Qty/Ruby,2",
        "Item,Qty/Wood,/Oak Rod,3/Gems,/Ruby,2",
        "Item,Qty/Oak Rod,3//Item/Ruby/Ruby",
        "Item/Ruby/Ruby//Item,Qty/Oak Rod,3",
        "Oak Rod x3//Item,Qty/Ruby,2",
        "Item,Qty/Ruby,2//Oak Rod x3",
        "Item,Qty,,Item,Qty/Oak Rod,3,,Ruby,2",
        "Item,Qty,Item,Qty/Oak Rod,1,Ruby,2/Oak Rod,2,,",
        "Qty,Item,Qty,Item/3,Oak Rod,2,Ruby",
        "Item,Qty,Material,Amount/Oak Rod,3,Ruby,2",
        "Item,Qty/Oak Rod,1/Oak Rod,1,,Item,Qty/Oak Rod,1,,Ruby,2",
        ",,,Item,Qty/Item,Qty,,Ruby,1/Oak Rod,3,,Ruby,1",
        "Item,Qty,,Item,Qty/Oak Rod,1,,Ruby,2/Item,Weight,Qty/Oak Rod,7,2",
        "Item,,Qty,,Notes/Oak Rod,,3,,Shovel/Ruby,,2,,",
        ",,/,Item,Qty/,Oak Rod,3/,Ruby,2",
        "Item,Type/Oak Rod x3,Material/Ruby,Item//Ruby,Ingredient",
        "Item,Qty,Type,Where,Status/Oak Rod,3,Wood,Cart,Sell/Ruby,2,Loot,Bag,Keep",
        "Campaign,Spring/Session,12/Gold,250//Item,Qty/Oak Rod,3/Ruby,2",
        "Loot/kept by the GM/Item,Qty/Oak Rod,3/Ruby,2//Last updated: 2 May",
        "Item,Qty/Oak Rod,3/Ruby,2//Player,HP/Ash,12/Bo,9",
        "Player,HP/Ash,12/Bo,9//Item,Qty/Oak Rod,3/Ruby,2",
        "Item,Qty,,Total pieces,5/Oak Rod,3,,,/Ruby,2,,,",
        "Item,Qty/Total,5/Oak Rod,3/Subtotal,3/Ruby,2/Sub-total:,2/GRAND TOTAL,99",
        "Item,Qty/Oak Rod,3/Oak Rod Total,3/Ruby,2/Total gems,2/,5",
        "Kind,Item,Qty,Price/Wood,Oak Rod,3,1/Gem,Ruby,2,4/Total,,5,11",
        "Item,Qty/Oak Rod,3/Ruby,2//Totals/Item,Qty/Oak Rod,3/Ruby,2",
        "Item,Qty,Owner/Oak Rod,1,-/Oak Rod,1,Shared/Oak Rod,1,The party/Ruby,2,n/a",
        "Item,Qty/Oak Rods,3/rubies,2",
        "Item,Need,Have/Oak Rod,9,3/Ruby,9,2/All,18,5",
        "Qty,Description/3,Oak Rod/2,Ruby",
        "Item,Qty,,Gems/Oak Rod,3,,Ruby x2",
        "Item,Owner/Oak Rod x3,/Ruby x2,//Quest,Status/Find the cat,open",
        "Item,Qty/Oak Rod,3 pcs/Ruby,2//Last updated 3 May",
        "Item,Qty/Oak Rod,3/Ruby,2/Altogether,5/Average,2",
        "Weapons,Qty,,Gems,Qty/Oak Rod,3,,Ruby,2",
        "Item,Qty,Days left,Stock value/Oak Rod,3,9,6/Ruby,2,1,4",
        "Item,Qty,Owner/Oak Rod,3,Party (cart)/Ruby,2,party funds",
        {"Loot": ROD + RUBY[1:], "Prices": [["Item", "Price"], ["Ruby", 9], ["Shovel", 4]]},
        {"Loot": [*ROD, *RUBY[1:], ["Total", "=SUM(B2:B3)"]]},
        {"Wood": ROD, "Gems": RUBY},
        {"Sheet1": ROD, "Sheet2": RUBY, "Notes": [["Session", 4], ["Ask the smith"]]},
    ],
    ids=str,
)
def test_the_party_s_sheet(data):
    assert bags(read(data)) == PARTY


@pytest.mark.parametrize(
    "data",
    [
        "Item,Ash,Bo,Price/Oak Rod,3,0,1/Ruby,,2,2",
        "Item,Ash,Bo,Total/Oak Rod,3,,3/Ruby,-,2,2/Total,3,2,5",
        "Item,Qty,Ash,Bo/Oak Rod,3,3,/Ruby,2,,2",
        "Item,Qty (Ash),Bo's/Oak Rod,3,/Ruby,,2",
        ",Ash,Bo/Item,Qty,Qty/Oak Rod,3,/Ruby,,2",
        ",Ash,Bo/Oak Rod,3,/Ruby,,2",
        "Ash/Item,Qty/Oak Rod,3//Bo's bag/Item,Qty/Ruby,2",
        "Ash,/Item,Qty/Oak Rod,3/Total,3/Bo,/Item,Qty/Ruby,2/Bo total,2",
        "Ash,,,Bo,/Item,Qty,,Item,Qty/Oak Rod,3,,Ruby,2",
        "Ash,,Bo,/Item,Qty,Item,Qty/Oak Rod,3,Ruby,2",
        "Item,Qty/Ash,/Oak Rod,3/Bo,/Ruby,2",
        "Ash,Bo/Oak Rod x3,Ruby/,Ruby",
        "Ash,Qty,Bo,Qty/Oak Rod,3,Ruby,2",
        "Character,Ash/Level,5//Item,Qty,Owner/Oak Rod,3,/Ruby,2,Bo",
        'Character,Items/Ash,Oak Rod x3/Bo,"Ruby, Ruby"',
        "Item,Qty,Owner/Oak Rod,3,Ash./Ruby,2,bo",
        "Item,Qty/Oak Rod (Ash),3/Ruby (Bo),2",
        "Item,Qty,Owner/Oak Rod,3,Ash/Ash carries,3,/Ruby,2,Bo",
        "Item,Qty,Owner/Oak Rod,3,Ash/,3,Ash Total/Ruby,2,Bo/Ruby,2,Total",
        "Item,Qty,Character,Player/Oak Rod,3,Ash,Sam/Ruby,2,Bo,Kim",
        "Item,Qty,Owner/Oak Rod,3,Ash/Ruby,2,Bo//Item,Total/Oak Rod,3/Ruby,2",
        "Item,Qty,Who has it?/Oak Rod,3,Ash's bag/Ruby,1,Bo (mule)/Ruby,1,ditto",
        "Item,Ash,Bo/Oak Rod,3,/Ruby,,x/Ruby,,yes",
        {
            "Ash": ROD,
            "Bo": RUBY,
            "Master list": [["Item", "Qty", "Owner"], ["Oak Rod", 3, "Ash"], ["Ruby", 2, "Bo"]],
        },
        {"Ash": ROD, "Bo's pack": RUBY},
        {"Totals": ROD + RUBY[1:], "Ash": ROD, "Bo": RUBY},
        {"Ash": ROD, "Bo": RUBY, "Summary": [["Item", "Ash", "Bo", "All"], ["Ruby", "=Bo!B2", 2, 2]]},
    ],
    ids=str,
)
def test_a_bag_for_each_crafter(data):
    assert bags(read(data)) == OWNED


@pytest.mark.parametrize(
    ("data", "answer", "expected"),
    [
        ("Item,Left,Price/Oak Rod,3,1/Ruby,2,2", "count=Left", PARTY),
        ("Item,Total,Owner/Oak Rod,3,Ash/Ruby,2,Bo", "count=Total", OWNED),
        ("Item,Sheen/Oak Rod,3/Ruby,2", "count=none", "Oak Rod 1, Ruby 1"),
        ("Item,Sheen/Oak Rod,7//Item,Qty/Ruby,2", "count=none", "Oak Rod 1, Ruby 2"),
        ("Item,Left/Oak Rod,3//Item,Weight,Left/Ruby,1,2", "count=Left", PARTY),
        ("Item,Units,Price,Amount/Oak Rod,3,2,6/Ruby,2,2,4", "count=Units", PARTY),
        ("Item,Qty,Qty in cart/Oak Rod,3,1/Ruby,2,1", "count=Qty", PARTY),
        ("Item,Qty (needed)/Oak Rod,3/Ruby,2", "count=Qty (needed)", PARTY),
        ("Item,Wood,Left/Oak Rod,1,3/Ruby,,2", "count=Left", PARTY),
        ("Gegenstand,Anzahl/Oak Rod,3/Ruby,2", "count=Anzahl", PARTY),
        ("Oak Rod,3/Ruby,2", "count=column B", PARTY),
        ("#,Item/3,Oak Rod/2,Ruby", "count=#", PARTY),
        ("Gem,Qty/Opal,3", "name=Gem", "Opal 3"),
        ("Item,Qty,Used,Now/Oak Rod,6,3,3/Ruby,9,7,2", "count=Now", PARTY),
        ("Also 3 Oak Rods in the cart/Item,Qty/Ruby,2", "name=asides", PARTY),
        ("Item,Qty/Ruby,2//Also 3 Oak Rods in the cart,", "name=asides", PARTY),
        ("Item,Qty,,/Ruby,2,Oak Rod,3", "name=asides", PARTY),
        ("Opal,3/Item,Qty/Ruby,2", "name=asides", "Opal 3, Ruby 2"),
        ("Item,Qty,,,/Ruby,2,,Odd Gem,3", "name=none", "Ruby 2"),
        ("Item,Qty,Location/Oak Rod,3,Ash/Ruby,2,Bo", "owner=Location", OWNED),
        ("Item,Qty/Oak Rod (Dee),3", "owner=Dee", "Dee: Oak Rod 3"),
        ("Dee's bag/Item,Qty/Oak Rod,3", "owner=Dee", "Dee: Oak Rod 3"),
        ("Item,Ash qty,Bo qty/Oak Rod,3,/Ruby,,2", "owner=Ash qty, Bo qty", OWNED),
        ("Owner:,Ash/Item,Qty/Oak Rod,3//Owner:,Bo/Item,Qty/Ruby,2", "owner=Ash, Bo", OWNED),
        ("Item,Qty,Owner/Oak Rod,3,Ash/Ruby,2,Bo//Ash,3,/Bo,2,", "name=none", OWNED),
        ("Item,Qty,Owner/Oak Rod,3,Ash/Ruby,2,Bo//Totals,,/Oak Rod,3,/Ruby,2,", "name=none", OWNED),
        ("Item,Qty,Owner/Ruby,1,Ash/Ruby,1,Ash/Ruby,1,Ahs", "owner=Ahs is Ash", "Ash: Ruby 3"),
        ("Item,Ash,Bo,Total/Oak Rod,3,,3/Ruby,,2,2", "owner=Ash, Bo", OWNED),
        ("Item,Qty,Ash,Bo/Oak Rod,3,3,/Ruby,2,,2", "owner=Ash, Bo", OWNED),
        ("Name,Item,Qty/Ash,Oak Rod,3/Bo,Ruby,2", "owner=Name", OWNED),
        ("Item,Qty,Who took it/Oak Rod,3,Ash/Ruby,2,Bo", "owner=Who took it", OWNED),
        ("Item,Qty,Given to/Oak Rod,3,Ash/Ruby,2,Bo", "owner=Given to", OWNED),
        ("Item,Qty,/Oak Rod,3,Ash/Ruby,2,Bo", "owner=column C", OWNED),
        ("Item,#,Price,Amount/Oak Rod,3,2,6/Ruby,2,2,4", "count=#", PARTY),
        ("Item,Bought,Price,Amount/Oak Rod,3,2,6/Ruby,2,2,4", "count=Bought", PARTY),
        ("Item,Number,Stock/Oak Rod,3,6/Ruby,2,4", "count=Number", PARTY),
        ("Item,Qty,In cart/Oak Rod,3,1/Ruby,2,1", "count=Qty", PARTY),
        ("Item,Stock level/Oak Rod,3/Ruby,2", "count=Stock level", PARTY),
        ("Item,Notes/Oak Rod,x3/Ruby,x2", "count=Notes", PARTY),
        (
            "Item,Left/Ruby,2/Oak Rod,lots/Shovel,few/Opal,?",
            "count=none",
            "Oak Rod 1, Opal 1, Ruby 1, Shovel 1",
        ),
        ("Item,Qty/Ruby,2//Gem,Number/Opal,3", "name=Gem", "Opal 3, Ruby 2"),
        ("Item,Qty,Sold?/Oak Rod,3,no/Ruby,2,/Shovel,1,yes", "name=none", PARTY),
        ("Item,Qty,Status/Oak Rod,3,/Ruby,2,Lost", "name=Item", PARTY),
        ({"Loot": ROD + RUBY[1:], "Old": ROD}, "name=none", PARTY),
        ({"Loot": ROD + RUBY[1:], "Shop": RUBY}, "name=none", PARTY),
        ({"Cart": ROD, "Camp": RUBY, "All": [*ROD, ["Ruby", 1]]}, "name=none", PARTY),
        ("Ash/Item,Qty/Oak Rod,3//Bo/Item,Qty/Ruby,2", "owner=Ash, Bo", OWNED),
        ("Item,Qty/Ash,/Oak Rod,3/Bo,/Ruby,2", "owner=Ash, Bo", OWNED),
        ("Item,Qty,Sell price/Oak Rod,3,1/Ruby,2,5", "cost=Sell price", PARTY),
        ("Item,Qty,Price/Oak Rod,3,1 sp/Ruby,2,5 gp", "cost=none", PARTY),
        ("Item,Qty/Oak Rod,3/Ruby,2//Name,Class/Mayor Tull,Noble", "name=none", PARTY),
        ({"Ash": ROD, "Bo": RUBY}, "owner=Ash, Bo", OWNED),
        ({"Loft": ROD, "Crypt": RUBY}, "owner=none", PARTY),
        ({"Bag": ROD + RUBY[1:], "Wishlist": [["Item", "Qty"], ["Shovel", 1]]}, "name=none", PARTY),
        ({"Cart": ROD, "Camp": RUBY, "Party": ROD + RUBY[1:]}, "name=none", PARTY),
    ],
    ids=str,
)
def test_a_doubt_offers_the_answer_that_settles_it(data, answer, expected):
    with pytest.raises(Doubt) as asked:
        read(data, crafters=())
    assert answer in [each.value for each in asked.value.answers]
    assert answer in str(asked.value)
    assert bags(read(data, crafters=(), columns=[answer])) == expected


def test_a_known_crafter_beside_an_unknown_one_is_asked_about():
    for data in ("Item,Ash,Dee/Oak Rod,3,/Ruby,,2", {"Ash": ROD, "Dee": RUBY}):
        with pytest.raises(Doubt, match="owner=Dee"):
            read(data)
        assert bags(read(data, columns=["owner=dee"])) == "Ash: Oak Rod 3, Dee: Ruby 2"


def test_an_answer_goes_over_the_headers():
    text = "Item,Qty,Amount,Owner/Ruby,2,9,Ash"
    assert bags(read(text, columns=["count=amount", "owner=none"])) == "Ruby 9"
    assert read(text, columns=["cost=Amount"]).book.items["Ruby"].cost == 9
    assert "no table has" in read("Item,Qty/Ruby,2", columns=["count=Left"]).notes[0]
    with pytest.raises(BadInput, match='unknown role "cuont"'):
        read(text, columns=["cuont=Qty"])


def test_a_row_s_total_price_is_no_cost():
    loaded = read("Item,Qty,Price (total)/Ruby,2,18")
    assert loaded.book.items["Ruby"].cost is None
    assert 'column "Price (total)"' in loaded.account[-1]


def test_the_account_names_all_that_was_passed_over():
    assert read("Spring loot/Item,Qty,Weight/Ruby,2,1/Total,2,1").account == (
        "Columns read from a.csv: Item (as name), Qty (as count). 1 row.",
        'Passed over in a.csv: total "Total 2 1" (row 4); title "Spring loot" (row 1); column "Weight".',
    )


def test_what_a_row_says_of_its_owner_and_keep_is_told_from_silence():
    lots = read("Item,Qty,Owner,Keep/Oak Rod,1,,/Ruby,1,Party,0/Shovel,1,Ash,all").lots
    assert [(lot.owner, lot.owner_stated, lot.keep) for lot in lots] == [
        (None, False, None),
        (None, True, 0),
        ("Ash", True, "all"),
    ]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("---/tags: [loot]/---/# Loot/- Oak Rod x3//| Item | Qty |/|---|---|/| Ruby | 2 |", PARTY),
        ("- [[Oak Rod]] x3/- **Ruby** ×2/- ~~Shovel~~/- ~~Iron Plate~~ x4 (sold)", PARTY),
        ("- [x] [[rod|Oak Rod]] x3/- [ ] *Ruby* ~~x5~~ x2", PARTY),
        ("1. [Oak Rod](rod.md) x3/2. `Ruby` x2 #gem", PARTY),
        ("We met the smith, who wants a Shovel.//Oak Rod x3/Ruby x2//<!-- Shovel -->/Total: 5", PARTY),
        ("## Dee/- Oak Rod x3/  - found in the mine/- Gems/  - Ruby x2", PARTY),
        ("|Item|Qty|/|-|-|/|[[rod\\|Oak Rod]]|3|/|**Ruby**|~~5~~ 2|/|~~Shovel~~|1|/|**Total**|5|", PARTY),
        ("| Item | Qty |/| Oak Rod | 3 |/| Ruby | 2 |", PARTY),
        ("```dataview/LIST Shovel/```/```/Oak Rod x3/```/Ruby x2/---", PARTY),
        ("# Party/## Ash/### Wood/- Oak Rod x3/## Bo (rogue)//Item|Qty/-|-/Ruby|2", OWNED),
        ("**Ash**/- Oak Rod x3//**Bo:**/- Ruby x2", OWNED),
        ("- Ash/  - Oak Rod x3/- [[Bo]]/  - Ruby x2", OWNED),
        ("- Ash/- Oak Rod x3//**Bo**//|Item|Qty|/|-|-|/|Ruby|2|", OWNED),
        ("We lost a Shovel in 3 days.//## Ash's Tomb/- **Wood:** Oak Rod x3/- two ==Rubies==", PARTY),
        ("- Ash: Oak Rod x3/- Ruby x2 (Bo)", OWNED),
        ("- Oak Rod x3 [Ash]/- Ruby x2 [Bo]", OWNED),
        ("## Notes/- The smith is called Tull/- Oak Rod x3/## Loot/- Ruby x2", PARTY),
        ("- Oak Rod x3/|Item|Qty|/|-|-|/|Ruby|2|", PARTY),
        ("- Oak Rod x3 ^a1/- Ruby x2[^1]/- 5 items in total/## To do/- [ ] Find the cat", PARTY),
        ("She had 2 Ruby Eyes, and 20 gp.//- 3 Oak Rods from the mine/- 2 Rubies (9 gp each)", PARTY),
        ("## Ash/- Oak Rod x3/## Cart/- Ruby x2", "Ruby 2, Ash: Oak Rod 3"),
        ("- Ash/  - Oak Rod x3/- Ruby x2", "Ruby 2, Ash: Oak Rod 3"),
        ("|Item|Holder|/|-|-|/|Ruby|Ash|//|Item|Qty|/|-|-|/|Oak Rod|3|", "Oak Rod 3, Ash: Ruby 1"),
        ("## Ash/- Oak Rod x3/## Bo/- Ruby x2/## Totals/- Oak Rod x3/- Ruby x2", OWNED),
    ],
)
def test_markdown_notes(text, expected):
    assert bags(read(text, "notes.md")) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("3 Oak Rods/2 rubies", PARTY),
        ("3 oak rods from the mine, 2x Ruby - red", PARTY),
        ("Oak Rod x3, Ruby x2, worth 50 gp/Total: 3 Oak Rods, 2 Rubies", PARTY),
        ("Oak Rod, owner Ash x3, cost 4, Ruby, owner Bo x2", OWNED),
        ("Ship owner Deed", "Ship owner Deed 1"),
        ("three Oak Rods, two rubies", PARTY),
        ("Oak Rod(s) (qty 3)/Ruby x2 (Polished)", PARTY),
        ("Oak Rod, owner Ash: 3/Ruby, Bo, 2", OWNED),
        ("Oak Rod, owned by Ash x3/Ruby (held by Bo) x2", OWNED),
        ("2 Rubby; 3 Oak Rods/Bag of 3 Rubies", "Bag of 3 Rubies 1, Oak Rod 3, Rubby 2"),
        ("Oak Rod x3 - from the mine/Ruby x2, found in a chest", PARTY),
        ("Oak Rod, owner Ash x3/Ruby x2, owner Bo.", OWNED),
        ("Oak Rod x3, owner Ash, Ruby x2, owner Bo", OWNED),
        ("Oak Rod x3, Ruby x2, owner Ash", "Ash: Oak Rod 3, Ash: Ruby 2"),
        ("Ash:/Oak Rod x3//Bo:/Ruby x2", OWNED),
        ("# Ash/- Oak Rod x3/# Bo/- Ruby x2", OWNED),
        ("Oak Rod x3, Rubby x2 and Odd Gem", "Oak Rod 3, Odd Gem 1, Rubby 2"),
        ("3 Oak Rods, 2 Rubbies", "Oak Rod 3, Rubbies 2"),
        ("Oak Rod, owner Ash, x3/Ruby, owner Bo 2", OWNED),
        ("50 gp/Odd Gem: 2/10 foot pole", "10 foot pole 1, Odd Gem 2, gp 50"),
        ("Oak Rod, Rubby", "Oak Rod 1, Rubby 1"),
        ("Odd Gem [3 Earth, 1 Fire] x2, Ruby", "Odd Gem 2, Ruby 1"),
        ("=== LOOT ===/Item   Qty/Oak Rod   3/Ruby   2", PARTY),
        ("[20:14] GM: Oak Rod x3 | a pair of Rubies.", PARTY),
        ("Dee/- 🪵 Oak Rod x3/- [-] Ruby x2/- We killed the troll.", PARTY),
        ("Ash gets 3 Oak Rods/Bo - Ruby/Ruby (Bo) x1", OWNED),
        ("50gp/1,200 sp/Blueprint: Shovel", "Blueprint: Shovel 1, gp 50, sp 1200"),
        ("Item\tQty/Oak Rod\t3/Ruby\t2", PARTY),
        ("- Oak Rod x3//| Item | Qty |/|---|---|/| Ruby | 2 |", PARTY),
    ],
)
def test_typed_loot(text, expected):
    assert bags(read(text, "the loot")) == expected


@pytest.mark.parametrize(
    ("text", "answer", "expected"),
    [
        ("Dee: 3 Oak Rods", "owner=Dee", "Dee: Oak Rod 3"),
        ("Dee: 3 Oak Rods", "owner=none", "Oak Rod 3"),
        ("# Day 1/We found 3 Oak Rods, and Ruby x2 too.", "name=asides", PARTY),
        ("# Day 1/We found 3 Oak Rods.//- Ruby x2", "name=none", "Ruby 2"),
        ("Ash took 3 Oak Rods/Bo looted two Rubies there", "name=asides", OWNED),
        ("## Ruby x2/Red.", "name=asides", "Ruby 2"),
        ("## Ahs/- Ruby x2", "owner=none", "Ruby 2"),
        ("Ruby x2 (Dee)", "owner=Dee", "Dee: Ruby 2"),
        ("Ruby x2, owner Ahs", "owner=Ahs is Ash", "Ash: Ruby 2"),
        ("Ruby x2, owner Ahs", "owner=Ahs is new", "Ahs: Ruby 2"),
        ("- Dee/  - Oak Rod x3", "owner=Dee", "Dee: Oak Rod 3"),
        ("- Quiver/  - Oak Rod x3", "owner=none", "Oak Rod 3, Quiver 1"),
        ("# Loot/- Ruby x2/# Wishlist/- Shovel", "name=none", "Ruby 2"),
        ("- Ruby x2//Sold:/- Shovel", "name=Sold", "Ruby 2, Shovel 1"),
    ],
)
def test_a_list_asks_too(text, answer, expected):
    with pytest.raises(Doubt, match=answer):
        read(text, "notes.md" if "#" in text else "loot.txt")
    assert bags(read(text, "notes.md" if "#" in text else "loot.txt", columns=[answer])) == expected


def test_a_tab_with_everybody_s_bags_is_not_added_to_theirs():
    tabs = {"Ash": ROD, "Bo": RUBY, "Sheet3": [["Item", "Ash", "Bo"], ["Oak Rod", 3, 0], ["Ruby", 0, 2]]}
    with pytest.raises(Doubt, match="may be their total"):
        read(tabs)
    assert bags(read(tabs, columns=["name=none"])) == OWNED


def test_two_owners_in_one_cell_are_no_new_crafter():
    with pytest.raises(BadInput, match="several owners"):
        read("Item,Qty,Owner/Oak Rod,3,Ash/Ruby,2,Ash & Bo", crafters=())


def test_a_misspelt_element_keeps_what_was_meant():
    with pytest.raises(Unknown, match=r"loot\.txt, row 1: unknown element") as raised:
        read("Gem [3 Erth]", "loot.txt")
    assert (raised.value.typed, raised.value.meant) == ("Erth", "Earth")


def test_an_aside_is_named_in_the_account():
    assert 'aside "(1 sold)"' in read("Ruby x2 (1 sold)", "loot.txt").account[-1]


def test_a_slip_is_offered_and_can_be_corrected():
    loaded = read("2 Rubby, owner Ahs/Potion 2", "the loot")
    assert loaded.slips == {"Rubby": "Ruby", "Ahs": "Ash"}
    assert bags(read("2 Rubby, owner Ahs", "the loot", corrections=loaded.slips)) == "Ash: Ruby 2"


def test_a_file_in_another_code_page_is_said_to_be_one():
    (note,) = [each for each in stock("Item,Qty\nЩит,2".encode("cp1251")).notes if "UTF-8" in each]
    assert "CSV UTF-8" in note
    assert not stock("Épée x2".encode("cp1252"), "a.txt", under="Épée [1 Metal]").notes


def test_a_formula_that_was_never_worked_out_is_not_0():
    with pytest.raises(BadInput, match=r'row 2: the formula under "Qty" has never been worked out'):
        read({"Bag": [["Item", "Qty"], ["Ruby", "=1+1"]]})
    assert bags(read({"Bag": [["Item", "Qty", "Weight"], ["Ruby", 2, "=B2*3"]]})) == "Ruby 2"


def test_an_item_called_total_survives_export():
    loaded = stock("Ruby x2\nTotal x2\nSum x4", "a.txt", under="Ruby [3 Earth]\nTotal [3 Earth]\nSum []")
    for export, name in ((stock_csv, "a.csv"), (stock_xlsx, "a.xlsx")):
        assert bags(stock(export(loaded.book, loaded.stock), name)) == "Ruby 2, Sum 4, Total 2"
    rows = book_rows(loaded.book)
    assert book(as_csv(rows), "a.csv") == book(as_xlsx(rows, "Book"), "a.xlsx") == loaded.book
