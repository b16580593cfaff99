"""Word files: tracked changes, checked with python-docx and with LibreOffice."""

import io
import subprocess
import zipfile
from random import Random

import docx
import pytest
from commands import ROOT
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls, qn
from lxml import etree
from proposers import checker_with, schoolteacher
from test_document_properties import WORDS

from fairseq_gec.correction.checking.findings import Request
from fairseq_gec.correction.checking.marking import applied, marked
from fairseq_gec.documents.word.reading import WordFile
from fairseq_gec.documents.word.tracking import AUTHOR

checker = checker_with(schoolteacher)
EARLIER = 'w:id="{}" w:author="Олена" w:date="2020-01-01T00:00:00Z"'


def run(text, properties=""):
    return f'<w:r><w:rPr>{properties}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def saved(document):
    document.save(data := io.BytesIO())
    return data.getvalue()


def with_paragraphs(*contents):
    document = docx.Document()
    for content in contents:
        document.element.body.insert(-1, parse_xml(f"<w:p {nsdecls('w')}>{content}</w:p>"))
    return document


def tracked(data):
    file = WordFile(data)
    return marked(checker, file, Request(file.document, "uk"))


def letters(data, left_out):
    """Each with its formatting and its earlier change, without our changes of one kind."""
    found = []
    for text in docx.Document(io.BytesIO(data)).element.iter(qn("w:t"), qn("w:delText")):
        around = [(e.tag, e.get(qn("w:author"))) for e in text.iterancestors()]
        if (qn(left_out), AUTHOR) not in around:
            looks = [e.tag for e in text.getparent().iterfind(f"{qn('w:rPr')}/*")]
            found += [(c, looks, [e for e in around if e[1] != AUTHOR]) for c in text.text]
    return found


def test_rejecting_gives_the_original_and_accepting_the_correction():
    rng, changes = Random(1), 0
    wrappers = ["{}"] * 4 + [
        f"<w:ins {EARLIER}>{{}}</w:ins>",
        '<w:hyperlink w:anchor="a">{}</w:hyperlink>',
    ]
    for _ in range(40):
        paragraphs = []
        for number in range(3):
            text = " ".join(rng.choices([*WORDS, "імя", "-", "ну"], k=14)) + rng.choice(["", "."])
            cuts = [0, *sorted(rng.sample(range(1, len(text)), 12)), len(text)]
            runs = [
                run(text[a:b], rng.choice(["", "<w:b/>"]))
                for a, b in zip(cuts, cuts[1:], strict=False)
            ]
            paragraphs.append(
                "".join(
                    rng.choice(wrappers)
                    .replace('"{}"', f'"{100 * number + i}"')
                    .format("".join(runs[i : i + 2]))
                    for i in range(0, len(runs), 2)
                )
            )
        original = saved(with_paragraphs(*paragraphs))
        result, report = tracked(original)
        changes += len(report.findings)
        assert letters(result, "w:ins") == letters(original, "w:ins")
        assert WordFile(result).document.text == applied(
            WordFile(original).document.text, report.findings
        )
        body = docx.Document(io.BytesIO(result)).element
        ids = [each.get(qn("w:id")) for each in body.iter(qn("w:ins"), qn("w:del"))]
        assert len(ids) == len(set(ids))
    assert changes > 200


@pytest.fixture
def essay(tmp_path):
    field = "".join(
        f"<w:r>{each}</w:r>"
        for each in (
            '<w:fldChar w:fldCharType="begin"/>',
            "<w:instrText>REF a</w:instrText>",
            '<w:fldChar w:fldCharType="separate"/>',
            "<w:t>незнаю</w:t>",
            '<w:fldChar w:fldCharType="end"/>',
        )
    )
    deleted = f"<w:del {EARLIER.format(1)}><w:r><w:delText>зайве</w:delText></w:r></w:del>"
    document = with_paragraphs(
        run("Я не") + run("знаю", "<w:i/>") + deleted + run(", де він."),
        run("Дивіться розділ ") + field + run(" цієї книжки."),
    )
    document.add_heading("мої думки", 1)
    document.add_table(1, 1).cell(0, 0).text = "ми незнаємо"
    document.add_picture(str(ROOT / "docs/report.png"))
    document.add_comment(document.paragraphs[0].runs[0], "Старий коментар", "Олена")
    document.sections[0].header.paragraphs[0].text = "я небачу"
    document.save(tmp_path / "есе.docx")
    return tmp_path / "есе.docx"


def test_all_else_survives(essay):
    result, report = tracked(essay.read_bytes())
    assert [each.text for each in report.findings] == ["незнаю", "незнаємо", "небачу"]
    old, new = zipfile.ZipFile(essay), zipfile.ZipFile(io.BytesIO(result))
    changed = {name for name in old.namelist() if old.read(name) != new.read(name)}
    assert changed == {"word/document.xml", "word/comments.xml", "word/header1.xml"}
    comments = [each.text for each in docx.Document(io.BytesIO(result)).comments]
    assert comments == ["Старий коментар", *(each.message for each in report.findings[:2])]


def test_libreoffice_reads_the_changes_in_a_file_that_it_wrote(cli, tmp_path):
    def convert(name, kind):
        profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
        command = ["soffice", profile, "--headless", "--convert-to", kind, name]
        subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)

    office, text = (
        f"urn:oasis:names:tc:opendocument:xmlns:{each}:1.0" for each in ("office", "text")
    )
    (tmp_path / "a.fodt").write_text(
        f"""<?xml version="1.0"?><office:document xmlns:office="{office}" xmlns:text="{text}"
        office:mimetype="application/vnd.oasis.opendocument.text"><office:body><office:text>
        <text:p>Я незнаю<text:note text:note-class="footnote"><text:note-body>
        <text:p>Ми небачимо.</text:p></text:note-body></text:note>.</text:p>
        </office:text></office:body></office:document>""",
        encoding="utf-8",
    )
    convert("a.fodt", "docx")
    assert cli("correct", tmp_path / "a.docx", "-o", tmp_path / "b.docx").status == 0
    convert("b.docx", "fodt")
    root = etree.parse(tmp_path / "b.fodt")
    assert (
        len(root.findall(f".//{{{text}}}insertion"))
        == len(root.findall(f".//{{{text}}}deletion"))
        == 2
    )
    comments = ["".join(each.itertext()) for each in root.iter(f"{{{office}}}annotation")]
    assert any("«не знаю»" in each for each in comments)
    assert "не бачимо" in "".join(root.find(f".//{{{text}}}note-body").itertext())


def test_check_reads_it(cli, essay):
    assert f"{essay}:1:3: NEGATION_APART" in cli("check", essay).out


def archive(**parts):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as file:
        for name, content in parts.items():
            file.writestr(f"{name}.xml", content)
    return data.getvalue()


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda data: data[: len(data) // 2], "damaged"),
        (lambda data: b"", "damaged"),
        (lambda data: bytes.fromhex("d0cf11e0") + data, "old .doc"),
        (
            lambda data: bytes.fromhex("d0cf11e0") + "EncryptedPackage".encode("utf-16-le"),
            "password",
        ),
        (lambda data: archive(huge=b" " * 65_000_000), "at most"),
        (lambda data: archive(other="<a/>"), "no Word document"),
    ],
)
def test_a_bad_file_is_refused(cli, essay, spoil, cause):
    essay.write_bytes(spoilt := spoil(essay.read_bytes()))
    assert cause in cli("correct", essay, "--in-place").refusal() and essay.read_bytes() == spoilt
