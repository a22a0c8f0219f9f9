import pytest

from corpora.formats.common.safe_xml import MAX_DEPTH, parse
from corpora.formats.edition import FormatError


def test_entities_of_an_absent_dtd_give_their_characters():
    xml = '<!DOCTYPE a SYSTEM "absent.dtd" [<!ENTITY dagger "own">]><a>&mdash;&agr;&ebreve;&dagger;&unheard;</a>'
    assert parse(xml.encode()).text == parse(xml.encode("utf-16")).text == "—αĕown&unheard;"


def test_no_other_file_is_read(tmp_path):
    (tmp_path / "a.dtd").write_text('<!ENTITY word "private">')
    (tmp_path / "a.txt").write_text("private")
    dtd, text = (tmp_path / "a.dtd").as_uri(), (tmp_path / "a.txt").as_uri()
    assert parse(f'<!DOCTYPE a SYSTEM "{dtd}"><a>&word;</a>'.encode()).text == "&word;"
    assert parse(f'<!DOCTYPE a [<!ENTITY % p SYSTEM "{dtd}">%p;]><a>&word;</a>'.encode()).text == "&word;"
    with pytest.raises(FormatError, match="&part; stands for another file"):
        parse(f'<!DOCTYPE a [<!ENTITY part SYSTEM "{text}">]><a>&part;</a>'.encode())


def test_odd_and_repeated_ids_are_accepted():
    assert len(parse(b'<a xml:id="1:2"><b xml:id="1:2"/></a>')) == 1


def nested(depth):
    return b"<a>" * depth + b"</a>" * depth


def expanding():
    levels = "".join(f'<!ENTITY e{level + 1} "{f"&e{level};" * 10}">' for level in range(9))
    return f'<!DOCTYPE a [<!ENTITY e0 "0123456789">{levels}]><a>&e9;</a>'.encode()


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b" ", "empty"),
        (b"\x89PNG", "not an XML file"),
        (b"<a>\n<b>cut", "line 2: the file ends too early"),
        (b"<a>\n\n</b>", "line 3: the XML is not well-formed"),
        (b"<a>\0</a>", "NUL"),
        (b"<a>caf\xe9</a>", "encoding"),
        (nested(MAX_DEPTH + 1), "nested more than"),
        (nested(5000), "nested more than"),
        (expanding(), "entities expand"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_refused_with_the_cause(data, cause):
    with pytest.raises(FormatError, match=cause):
        parse(data)
