import pytest
from hypothesis import given
from hypothesis import strategies as st

from craftwise.errors import BadInput
from craftwise.files.text import MAX_FILE_BYTES, MAX_ROWS, Source

WORDS = ["Épée", "Ægir’s", "×3", "•", "–", "€5", "½", "ß", "é", "Iron", "[2 Wood]", "\xa0", ";", "\t", "\r\n"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@given(words=st.lists(st.sampled_from(WORDS), max_size=8))
def test_short_text_reads_the_same_in_every_encoding(encoding, words):
    text = " ".join(words)
    assert Source("a.txt", text.encode(encoding)).text() == text


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_one_accent_far_down_a_file_is_read(encoding):
    text = "Iron Plate x3\n" * 2000 + "Épée\n"
    assert Source("a.txt", text.encode(encoding)).text() == text


def test_big_endian_utf16_is_read():
    assert Source("a.txt", "\ufeff• 龍".encode("utf-16-be")).text() == "• 龍"


def test_a_binary_file_is_refused():
    with pytest.raises(BadInput, match=r"a\.txt: this is not text"):
        Source("a.txt", b"GIF89a\x00\x00\x01").text()


def test_lines_end_in_any_way():
    assert Source("a.txt", "a\r\nb\rc\n\u200bd\n".encode()).lines() == ["a", "b", "c", "d"]


def test_a_file_past_a_limit_is_refused():
    with pytest.raises(BadInput, match="at most 10 MB"):
        Source("a.txt", b" " * (MAX_FILE_BYTES + 1))
    with pytest.raises(BadInput, match="at most 200,000 rows"):
        Source("a.txt", b"a\n" * (MAX_ROWS + 1)).lines()
    assert len(Source("a.txt", b"a\n" * MAX_ROWS).lines()) == MAX_ROWS
