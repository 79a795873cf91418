"""Bytes become the text that was written, or a message with the line and an encoding to try."""

import re

import pytest

from netgain.base.errors import UserError
from netgain.config.reading import ReadingConfig
from netgain.data.reading.decoding import decode

TEXTS = {
    "shift_jis": "名前,都市,年齢\n山田さん,東京,31\nたなか,大阪,45\nスズキ,名古屋,28\n",
    "cp1250": "miasto,uwagi\nŹródła,mała wieś nad rzeką\nBiałystok,duże miasto na wschodzie\nWrocław,piękne mosty\n",
    "cp1251": "город,число\nМосква,1\nНовосибирск,2\nВладивосток,3\n",  # noqa: RUF001
    "gbk": "城市,面积\n北京,52\n广州,66\n上海,43\n",
}


def text_of(content, **keys):
    return decode(content, ReadingConfig(**{"path": "t.csv", **keys}), "t.csv", [])


@pytest.mark.parametrize("padding", ["", "\n"], ids=["as it is", "one byte longer"])
@pytest.mark.parametrize("encoding", TEXTS)
def test_another_encoding_is_asked_for_and_then_read(encoding, padding):
    text = TEXTS[encoding] + padding
    with pytest.raises(UserError, match=r"line [12]: .*try data\.encoding: \w+"):
        text_of(text.encode(encoding))
    assert text_of(text.encode(encoding), encoding=encoding) == text


@pytest.mark.parametrize("damage", [b"\xe3", b"\x90\xac", b"\xff"])
@pytest.mark.parametrize("end", [b"\n", b"\r\n", b"\r"])
def test_one_damaged_character_is_located_and_does_not_garble_the_rest(damage, end):
    lines = [b"city,n", *["São Paulo,1".encode()] * 4, b"Bel" + damage + b"m,2", b"Rio,3"]
    with pytest.raises(UserError, match=r"line 6: 'Bel.+m,2'") as stop:
        text_of(end.join(lines))
    suggested = re.search(r"data\.encoding: (\w+)", str(stop.value))[1]
    assert text_of(end.join(lines), encoding=suggested).endswith("Rio,3")


@pytest.mark.parametrize(
    "text", ["mês\nAÇÕES\n", "t °C,m²,€\n1,2,3\n", "a\n“né” — sim…\n", "Größe\nää\n", "¿qué?\n£5\n"]
)
@pytest.mark.parametrize("encoding", ["cp1252", "utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32"])
def test_unicode_and_western_text_need_no_key(text, encoding):
    assert text_of(text.encode(encoding)) == text


@pytest.mark.parametrize("encoding", ["cp1250", "utf-8"])
def test_new_rows_may_be_unicode_although_the_table_was_not(encoding):
    assert text_of(TEXTS["cp1250"].encode(encoding), path=None, encoding="cp1250") == TEXTS["cp1250"]
