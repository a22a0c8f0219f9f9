"""Small TEI files for tests, and generated ones whose words are known without reading them."""

import random
from functools import cache
from itertools import count

from lxml import etree

from corpora.formats.edition import AnnotationData, File
from corpora.formats.tei import reader
from models_engine.text.tokens import word_spans
from tests.shared_data import DATA

NAMESPACE = "http://www.tei-c.org/ns/1.0"
SCHEMA = DATA / "schema" / "tei_all.rng"
EDITIONS = sorted((DATA / "editions").glob("*.xml"))


def header(title="Odes", author="", more=""):
    return (
        f"<teiHeader><fileDesc><titleStmt><title>{title}</title>{author and f'<author>{author}</author>'}</titleStmt>"
        f"<publicationStmt><p>None</p></publicationStmt><sourceDesc><p>None</p></sourceDesc></fileDesc>{more}</teiHeader>"
    )


def tei(body, **head):
    return f'<TEI xmlns="{NAMESPACE}">{header(**head)}<text><body>{body}</body></text></TEI>'.encode()


def p4(body, language="en"):
    doctype = '<!DOCTYPE TEI.2 SYSTEM "absent.dtd">'
    return f'{doctype}<TEI.2>{header()}<text lang="{language}"><body>{body}</body></text></TEI.2>'.encode()


def read_all(source):
    return reader.read(File("odes.xml", source))


def read(source):
    (edition,) = read_all(source)
    return edition


def on(edition, words, kind="scd", label="Exile", **fields):
    start = edition.text.index(words)
    return AnnotationData(kind, start, start + len(words), label, **fields)


@cache
def _schema():
    return etree.RelaxNG(file=str(SCHEMA))


def is_valid(source):
    try:
        return _schema().validate(etree.fromstring(source))
    except etree.XMLSyntaxError:
        return False


def random_annotations(text, rng, most=8):
    words = word_spans(text)
    annotations = []
    for number in range(rng.randint(1, most)):
        first = rng.randrange(len(words))
        last = min(len(words) - 1, first + rng.randrange(15))
        kind, label = rng.choice(["scd", "inline"]), f'{number} <b> & "𐤀" ]]> ?> --\r\n\x0b é'
        annotations.append(AnnotationData(kind, words[first][0], words[last][1], label, author="Zoë"))
    return annotations


def in_order(annotations):
    return sorted(annotations, key=repr)


class Generated:
    """A random edition. `words` is what a reader should see; whatever says `unread` must not be seen."""

    def __init__(self, seed):
        self.rng = rng = random.Random(seed)
        self.words = []
        self._numbers = count()
        self.encoding = rng.choice(["UTF-8", "UTF-8", "UTF-16", "ISO-8859-1"])
        body = "\n".join(self._division(number) for number in range(1, rng.randint(2, 4)))
        doctype = '<!DOCTYPE TEI [<!-- it\'s ] <text> --><!ENTITY et "et cetera"><!ENTITY ae "æ">]>'
        xml = f'<?xml version="1.0" encoding="{self.encoding}"?>\n{doctype}\n{tei(body).decode()}\n<!-- </text> -->'
        self.source = xml.replace("\n", rng.choice(["\n", "\r\n"])).encode(self.encoding, "xmlcharrefreplace")

    def _division(self, number):
        head = f"<head>{self._phrases(0)}</head>"
        blocks = [self._block() for _ in range(self.rng.randint(1, 4))]
        return f'<div n="{number}">{head}\n  ' + "\n  ".join(blocks) + "</div>"

    def _block(self):
        identifier = self.rng.choice(["", f' xml:id="b{next(self._numbers)}"'])
        if self.rng.random() < 0.5:
            return f'<p{identifier} rend="a>b">\n {self._phrases(3)} </p>'
        return f"<lg{identifier}><l>{self._phrases(2)}</l><l>{self._phrases(2)}</l></lg>"

    def _phrases(self, depth):
        spaces = [
            " ",
            "\n   ",
            "  ",
            "\t",
            "<lb/>",
            " <!-- <p>unread</p> --> ",
            "<?note unread?> ",
            " <pb/><fw>unread</fw>",
        ]
        xml = self._phrase(depth)
        for _ in range(self.rng.randrange(5)):
            xml += self.rng.choice(spaces) + self._phrase(depth)
        return xml

    def _phrase(self, depth):
        shapes = [
            '<hi rend="italic">{}</hi>',
            "<choice>\n<sic>unread</sic> <corr>{}</corr>\n</choice>",
            '<app> <lem wit="#A">{}</lem><rdg>unread</rdg><note>unread</note></app>',
            '<gap reason="lost"><desc>unread</desc></gap> {}',
            "<supplied>{}</supplied>",
        ]
        roll = self.rng.random()
        if depth and roll < 0.1:
            return f"{self._word()}<note>{self._phrases(depth - 1)}</note>{self._word()}"
        if depth and roll < 0.4:
            shape = self.rng.choice(shapes)
            return shape.format(self._phrases(0 if "<app>" in shape else depth - 1))
        return self._word()

    def _word(self):
        n = next(self._numbers)
        xml, word = self.rng.choice(
            [
                (f"verbum{n}", f"verbum{n}"),
                (f"λόγος{n}", f"λόγος{n}"),
                (f"e\u0301te\u0301{n}", f"e\u0301te\u0301{n}"),
                (f"𐤀𐤁{n}", f"𐤀𐤁{n}"),
                (f"&#x10900;b{n}", f"𐤀b{n}"),
                (f"a&amp;b{n}", f"a&b{n}"),
                (f"C&ae;sar{n}", f"Cæsar{n}"),
                (f"&et;{n}", f"et cetera{n}"),
                (f"<![CDATA[x<y{n}\nz{n}]]>", f"x<y{n} z{n}"),
                (f'frac\n <lb break="no"/> tum{n}', f"fractum{n}"),
                (f"in<unclear>cer</unclear>tum{n}", f"incertum{n}"),
                (f"<expan><abbr>Imp</abbr><ex>erator{n}</ex></expan>", f"Imperator{n}"),
            ]
        )
        self.words += word.split()
        return xml
