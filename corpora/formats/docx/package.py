"""The fixed parts of a Word file. python-docx cannot write footnotes, so the package is written directly."""

from collections.abc import Iterable
from io import TextIOWrapper
from itertools import chain
from typing import BinaryIO
from zipfile import ZIP_DEFLATED, ZipFile

_OPEN_XML = "http://schemas.openxmlformats.org"
_RELATIONS = f"{_OPEN_XML}/officeDocument/2006/relationships"
_NAMESPACES = f'xmlns:w="{_OPEN_XML}/wordprocessingml/2006/main" xmlns:r="{_RELATIONS}"'
_DECLARATION = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n'
_PARTS = ("styles", "settings", "footnotes", "footer")

_ACCENT, _FAINT = '<w:color w:val="8A2F1D"/>', '<w:color w:val="6B6358"/>'
_CENTRED = '<w:jc w:val="center"/>'


def _size(points: float) -> str:
    return f'<w:sz w:val="{points * 2:.0f}"/><w:szCs w:val="{points * 2:.0f}"/>'


def _spacing(before: int, after: int) -> str:
    return f'<w:spacing w:before="{before * 20}" w:after="{after * 20}"/>'


def _heading(level: int) -> tuple[str, str, str]:
    layout = f'<w:keepNext/>{_spacing(20, 8)}{_CENTRED}<w:outlineLvl w:val="{level - 1}"/>'
    return f"heading {level}", layout, _ACCENT + _size(max(12, 18 - 2 * level))


# A line's number stands before a tab, in the indentation. Its overflow hangs further in.
_VERSE = '<w:tabs><w:tab w:val="left" w:pos="680"/></w:tabs>{}<w:ind w:left="1080" w:hanging="1080"/>'
# For each id: the name, the paragraph's properties (None in a character style) and the characters'.
_STYLES: dict[str, tuple[str, str | None, str]] = {
    "Title": ("Title", f"<w:keepNext/>{_spacing(48, 12)}{_CENTRED}", _size(22)),
    "Author": ("Author", _spacing(0, 24) + _CENTRED, "<w:smallCaps/>" + _size(13)),
    **{f"Heading{level}": _heading(level) for level in range(1, 7)},
    "BodyText": ("Body Text", _spacing(6, 0), ""),
    "Verse": ("Verse", _VERSE.format(""), ""),
    "VerseOpening": ("Verse Opening", _VERSE.format(_spacing(8, 0)), ""),
    "Speaker": ("Speaker", f"<w:keepNext/>{_spacing(8, 0)}", "<w:smallCaps/>"),
    "Stage": ("Stage Direction", _spacing(6, 0), f"<w:i/><w:iCs/>{_FAINT}"),
    "List": ("List", '<w:ind w:left="360" w:hanging="360"/>', ""),
    "Description": ("Description", f'{_spacing(4, 6)}<w:ind w:left="680"/>', _ACCENT + _size(9)),
    "Index1": ("index 1", '<w:ind w:left="360" w:hanging="360"/>', _size(10)),
    "FootnoteText": ("footnote text", '<w:spacing w:after="40" w:line="240" w:lineRule="auto"/>', _size(9.5)),
    "Footer": ("footer", _CENTRED, _FAINT + _size(9)),
    "FootnoteReference": ("footnote reference", None, f'{_ACCENT}<w:vertAlign w:val="superscript"/>'),
    "Citation": ("Citation", None, _FAINT + _size(9)),
    "Commentator": ("Commentator", None, "<w:smallCaps/>"),
}
_DEFAULTS = (
    '<w:docDefaults><w:rPrDefault><w:rPr><w:rFonts w:ascii="Palatino Linotype" w:hAnsi="Palatino Linotype" '
    f'w:cs="Times New Roman"/>{_size(11)}</w:rPr></w:rPrDefault>'
    '<w:pPrDefault><w:pPr><w:spacing w:line="264" w:lineRule="auto"/></w:pPr></w:pPrDefault></w:docDefaults>'
    '<w:style w:type="paragraph" w:default="1" w:styleId="Normal"><w:name w:val="Normal"/><w:qFormat/></w:style>'
)
_SETTINGS = (
    '<w:footnotePr><w:footnote w:id="-1"/><w:footnote w:id="0"/></w:footnotePr><w:compat><w:compatSetting '
    'w:name="compatibilityMode" w:uri="http://schemas.microsoft.com/office/word" w:val="15"/></w:compat>'
)
_SEPARATORS = "".join(
    f'<w:footnote w:type="{name}" w:id="{key}"><w:p><w:r><w:{name}/></w:r></w:p></w:footnote>'
    for key, name in ((-1, "separator"), (0, "continuationSeparator"))
)
_PAGE_NUMBER = (
    '<w:p><w:pPr><w:pStyle w:val="Footer"/></w:pPr>'
    '<w:fldSimple w:instr="PAGE"><w:r><w:t>1</w:t></w:r></w:fldSimple></w:p>'
)
_A4 = (
    '<w:sectPr><w:footerReference w:type="default" r:id="footer"/><w:pgSz w:w="11906" w:h="16838"/><w:pgMar '
    'w:top="1440" w:right="1700" w:bottom="1440" w:left="1700" w:header="720" w:footer="720" w:gutter="0"/></w:sectPr>'
)


def _style(key: str, name: str, layout: str | None, characters: str) -> str:
    kind, parent = ("character", "") if layout is None else ("paragraph", '<w:basedOn w:val="Normal"/>')
    paragraph = f"<w:pPr>{layout}</w:pPr>" if layout else ""
    return (
        f'<w:style w:type="{kind}" w:styleId="{key}"><w:name w:val="{name}"/>{parent}<w:qFormat/>'
        f"{paragraph}<w:rPr>{characters}</w:rPr></w:style>"
    )


def _relationships(targets: dict[str, str]) -> str:
    items = "".join(f'<Relationship Id="{k}" Type="{_RELATIONS}/{k}" Target="{path}"/>' for k, path in targets.items())
    return f'<Relationships xmlns="{_OPEN_XML}/package/2006/relationships">{items}</Relationships>'


def _content_types() -> str:
    word = "application/vnd.openxmlformats-officedocument.wordprocessingml"
    kinds = {"document": "document.main"} | {part: part for part in _PARTS}
    return (
        f'<Types xmlns="{_OPEN_XML}/package/2006/content-types">'
        '<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>'
        + "".join(
            f'<Override PartName="/word/{part}.xml" ContentType="{word}.{kind}+xml"/>' for part, kind in kinds.items()
        )
        + "</Types>"
    )


def write_package(out: BinaryIO, paragraphs: Iterable[str], footnotes: Iterable[str]) -> None:
    """Piece by piece, as a large corpus's XML would not fit in memory. The footnotes are read after the paragraphs."""
    roots: dict[str, tuple[str, Iterable[str]]] = {
        "document": ("document", chain(["<w:body>"], paragraphs, [_A4, "</w:body>"])),
        "footnotes": ("footnotes", chain([_SEPARATORS], footnotes)),
        "styles": ("styles", [_DEFAULTS, *(_style(key, *style) for key, style in _STYLES.items())]),
        "settings": ("settings", [_SETTINGS]),
        "footer": ("ftr", [_PAGE_NUMBER]),
    }
    members = {
        "[Content_Types].xml": _content_types(),
        "_rels/.rels": _relationships({"officeDocument": "word/document.xml"}),
        "word/_rels/document.xml.rels": _relationships({part: f"{part}.xml" for part in _PARTS}),
    }
    with ZipFile(out, "w", ZIP_DEFLATED) as package:
        for name, xml in members.items():
            package.writestr(name, _DECLARATION + xml)
        for part, (root, pieces) in roots.items():
            with TextIOWrapper(package.open(f"word/{part}.xml", "w"), encoding="utf-8", newline="") as member:
                member.writelines(chain([_DECLARATION, f"<w:{root} {_NAMESPACES}>"], pieces, [f"</w:{root}>"]))
