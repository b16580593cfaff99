"""Seeded properties of the syntaxes, checked against parsers that the product does not use."""

import os
import re
import textwrap
from contextlib import suppress
from random import Random

import html5lib
import pytest
import srt
from markdown_it import MarkdownIt
from proposers import corrector_with, schoolteacher

from fairseq_gec import Edit, InputError

ROUNDS = int(os.environ.get("ROUNDS", 400))
WORDS = [
    "ми",
    "знаємо",
    "що",
    "він",
    "прийде",
    "але",
    "вони",
    "давно",
    "живуть",
    "у",
    "Львові",
    "і",
    "читають",
    "незнаю",
    "книжки",
]
MARKDOWN = [
    *("*", "**", "_", "~~", "`", "[", "](a)", "](a 'б')", "[мітка]", "![", "\\*", "\\", "&amp;"),
    *("\n", "\n", "\n\n", "  \n", "\n- ", "\n  ", "\n1. ", "\n> ", "\n# ", "\n    ", "\n```\n"),
    *("\n---\n", "\n\n|а|б|\n|-|-|\n|", "|", "\n\n[мітка]: a\n", "<b>", "</b>", "<br>", "!", "("),
    *("\n<div>\n", "<!--", "-->", "<http://a.b>", "- ", "1.", ":", ", ", ". ", '"'),
]
HTML = [
    *("<p>", "</p>", "<b>", "</b>", '<a href="я що">', "</a>", "<br>", "<ul><li>", "<li>", "</ul>"),
    *("<pre>", "</pre>", "<code>", "</code>", "<!--", "-->", "<script>", "</script>", "<img>"),
    *("&amp;", "&quot;", "&#1103;", "&nbsp", "&", "<", ">", "< ", "</", "<h1>", "</h1>", "\n"),
    *("<table><tr><td>", "<td>", "</table>", ", ", ". ", '"', "<![CDATA[", "<?", "\r\n"),
]
CUES = ["\n\n7\n00:00:01,000 --> 00:00:02,000\n", "\n", "<i>", "</i>", "- ", "{\\an8}", ". ", ", "]
DEBRIS = [*MARKDOWN, *HTML, *CUES, *"\r\0\t\ufeff\u2028\x85\ud800🙂\u0301${}%", "$$", "[[", "[^1]"]


def document(rng, signs):
    parts = (
        rng.choice(signs) if rng.random() < 0.35 else rng.choice(WORDS) + rng.choice(["", " ", " "])
        for _ in range(rng.randint(1, 50))
    )
    return "".join(parts)


def vandal(words):
    """Edits all that it is offered."""
    rng, i = Random(" ".join(words).encode(errors="replace")), 0
    while i <= len(words):
        end = min(i + rng.choice([0, 1, 1, 2]), len(words))
        new = rng.choice(["", ",", "-", "« ой »", "ой", "Ой .", "1 .", "(", "!", ":", "*", "<b>"])
        if new or end > i:
            yield Edit(i, end, new)
        i = end + 1


@pytest.fixture(scope="module")
def wrecker():
    return corrector_with(vandal)


def corrected(corrector, signs, syntax, opening=""):
    texts = [opening + document(Random(seed), signs) for seed in range(ROUNDS)]
    results = corrector.correct(texts, syntax=syntax)
    assert sum(bool(each.edits) for each in results) > ROUNDS / 2
    return [(each.source, each.corrected) for each in results]


def test_the_markdown_tree_survives(wrecker):
    parser = MarkdownIt("commonmark").enable(["table", "strikethrough"])

    def tree(tokens):
        return [
            (t.type, t.map, t.attrs, t.markup, tree(t.children or []))
            + (() if t.type in ("inline", "html_block") else (t.content,))
            for t in tokens
            if t.type != "text"
        ]

    for old, new in corrected(wrecker, MARKDOWN, "markdown"):
        assert tree(parser.parse(old)) == tree(parser.parse(new)), repr((old, new))


def test_the_html_tree_survives(wrecker):
    def tree(node):
        is_verbatim = node.tag in ("pre", "code", "script") or not isinstance(node.tag, str)
        return node.tag, node.attrib, is_verbatim and node.text, list(map(tree, node))

    for pair in corrected(wrecker, HTML, "html", "<body>"):
        old, new = (tree(html5lib.parse(each, namespaceHTMLElements=False)) for each in pair)
        assert old == new, repr(pair)


def test_the_cues_survive(wrecker):
    def cues(text):
        return [
            (cue.index, cue.start, cue.end, re.findall(r"<.*?>|{.*?}|\n|^- ", cue.content))
            for cue in srt.parse(text)
        ]

    for old, new in corrected(wrecker, CUES, "subtitles", CUES[0].lstrip()):
        assert cues(old) == cues(new), repr((old, new))


@pytest.mark.parametrize("syntax", ["text", "lines", "markdown", "html", "subtitles"])
def test_any_input_keeps_its_lines_and_comes_back_whole(wrecker, syntax):
    idle = corrector_with(lambda words: [])
    for seed in range(ROUNDS):
        text = CUES[0] + document(Random(seed), DEBRIS)
        with suppress(InputError):
            lines = idle.correct_lines([text], syntax, False, 0, "utf-8")
            assert "".join(each.corrected + ending for each, ending in lines) == text
            whole = wrecker.correct(text, syntax=syntax).corrected
            assert re.findall(r"\r\n?|\n", whole) == re.findall(r"\r\n?|\n", text), repr(text)
            lines = wrecker.correct_lines([text], syntax, False, 0, "utf-8")
            assert "".join(each.corrected + ending for each, ending in lines) == whole


def paragraph(rng):
    sentences = (
        ["Ось", *rng.choices(WORDS, k=rng.randint(3, 20))] for _ in range(rng.randint(2, 5))
    )
    return " ".join(" ".join(words) + rng.choice(".?!") for words in sentences)


@pytest.mark.parametrize("syntax", ["text", "markdown", "html"])
def test_wrapping_changes_no_edit(syntax):
    teacher, rng = corrector_with(schoolteacher), Random(1)
    for _ in range(ROUNDS):
        text = paragraph(rng)
        wrapped = textwrap.fill(text, rng.randint(40, 100))
        plain, folded = teacher.correct([text, wrapped], syntax=syntax)
        assert folded.corrected.replace("\n", " ") == plain.corrected, wrapped


@pytest.mark.parametrize(
    ("syntax", "marks"),
    [("text", "**{}**"), ("markdown", "_{}_"), ("markdown", "[{}](a)"), ("html", "<em>{}</em>")],
)
def test_emphasis_changes_no_edit(syntax, marks):
    teacher, rng = corrector_with(schoolteacher), Random(2)
    opening, closing = marks.split("{}")
    for _ in range(ROUNDS):
        text = paragraph(rng)
        marked = re.sub(r"\w+", lambda m: marks.format(m[0]) if rng.random() < 0.3 else m[0], text)
        plain, result = teacher.correct([text, marked], syntax=syntax)
        assert result.corrected.replace(closing, "").replace(opening, "") == plain.corrected, marked
        assert f",{closing} " not in result.corrected
