import gzip
import lzma
import random

import pytest

from fairseq_gec import Edit, InputError
from fairseq_gec.languages.language import Language
from fairseq_gec.text.alignment import word_edits
from fairseq_gec.text.edits import apply_to_text, apply_to_words
from fairseq_gec.text.files import read_lines
from fairseq_gec.text.m2 import AnnotatedSentence, Annotation, format_m2, read_m2
from fairseq_gec.text.output import write_lines
from fairseq_gec.text.script import DELETE, KEEP, run_script, write_script
from fairseq_gec.text.sentences import split_chunks, split_sentences
from fairseq_gec.text.spacing import place_edits
from fairseq_gec.text.tokens import plain, split_on_spaces, tokenize


def random_pairs(items, count=500):
    rng = random.Random(0)
    for _ in range(count):
        yield [rng.choices(items, k=rng.randint(0, 9)) for _ in range(2)]


def words_of(text):
    return [token.text for token in tokenize(text)]


@pytest.mark.parametrize(
    "token",
    [
        *("П'ять", "м’ячів", "мʼясо", "за\u0301мок", "спра\u00adведливість", "и\u0306ти"),
        *("25-го", "3,14", "будь-який", "`код тут`", "a.b@c.com", "🙂", "👩‍👩‍👧", "...", "<b>"),
        *("https://uk.wikipedia.org/wiki/Київ?a=1,2", "main.py"),
    ],
)
def test_stays_one_token(token):
    assert words_of(f"Ось ({token}), так") == ["Ось", "(", token, ")", ",", "так"]


def test_only_white_space_lies_between_tokens():
    for letters, _ in random_pairs([*"аб'’-.,1 \u00a0\u0301\u00ad`<>@/:🙂東\t", "http://"]):
        text = "".join(letters)
        tokens = tokenize(text)
        assert all(text[token.start : token.end] == token.text for token in tokens)
        assert not apply_to_text(text, [Edit(t.start, t.end, "") for t in tokens]).strip()


def test_plain_reading():
    assert plain("за\u0301мок спра\u00adва и\u0306ти мʼясо ёлка") == "замок справа йти м'ясо ёлка"


def test_sentences_end_at_stops_but_not_at_initials_or_abbreviations():
    text = 'Це Т. Шевченко. Він жив у м. Києві! "Справді?" — Так. ну добре\nКінець'
    sentences = split_sentences(text, tokenize(text), ["м"])
    assert [text[each[0].start : each[-1].end] for each in sentences] == [
        "Це Т. Шевченко.",
        "Він жив у м. Києві!",
        '"Справді?"',
        "— Так. ну добре",
        "Кінець",
    ]


def test_chunks_cover_the_sentence_within_the_limit():
    for words, _ in random_pairs(["а", "бб", "ввв", ",", "."]):
        sizes = list(map(len, words))
        chunks = list(split_chunks(words, sizes, 5))
        assert [i for chunk in chunks for i in chunk] == list(range(len(words)))
        assert all(sum(sizes[i] for i in chunk) <= 5 for chunk in chunks)


def test_word_edits_lead_to_the_target():
    for source, target in random_pairs("abcd"):
        assert apply_to_words(source, word_edits(source, target)) == target


def test_scripts_lead_to_the_target_and_delete_first():
    for source, target in random_pairs([4, 5, 6, 7]):
        script = write_script(source, target)
        assert run_script(source, script) == target
        assert script.count(KEEP) + script.count(DELETE) == len(source)
        assert not any(a >= 0 and b == DELETE for a, b in zip(script, script[1:], strict=False))


@pytest.mark.parametrize(
    ("text", "target", "expected"),
    [
        ("знаю що", "знаю , що", "знаю, що"),
        ("знаю\u00a0 що", "знаю , що", "знаю,\u00a0 що"),
        ("знаю, і", "знаю і", "знаю і"),
        ("  ну так  ", "так", "  так  "),
        ("так ну.", "так .", "так."),
        ("Київ - це", "Київ — це", "Київ — це"),
        ("Київ це", "Київ — це", "Київ — це"),
        ("так - ні", "так , ні", "так, ні"),
        ("так, ні", "так — ні", "так — ні"),
        ("5–7 днів", "5 — 7 днів", "5—7 днів"),
        ("по перше", "по - перше", "по-перше"),
        ("будь-який", "будь - який", "будь-який"),
        ("(незнаю)", "( не знаю )", "(не знаю)"),
        ('сказав "так" і', "сказав « так » і", "сказав «так» і"),
        ("фільм Тіні вийшов", 'фільм " Тіні " вийшов', 'фільм "Тіні" вийшов'),
        ('"Так"- сказав', '" Так " , — сказав', '"Так", — сказав'),
        ('каже "так"', 'каже : " так "', 'каже: "так"'),
        ("кінець", "кінець .", "кінець."),
    ],
)
def test_spacing(text, target, expected):
    tokens = tokenize(text)
    edits = word_edits(words_of(text), target.split())
    assert apply_to_text(text, place_edits(text, tokens, edits)) == expected


def test_edits_to_tokenised_text_keep_it_tokenised():
    for source, target in random_pairs(["а", "б", ",", '"', "-", "1", "("]):
        if text := " ".join(source):
            edits = place_edits(text, split_on_spaces(text), word_edits(source, target), True)
            assert apply_to_text(text, edits) == " ".join(target)


def test_placed_edits_are_ordered_and_change_only_what_was_asked():
    for source, target in random_pairs(["аа", "бб", ",", '"', "—", "(", ")"]):
        if text := " ".join(source).replace(" ,", ","):
            edits = list(place_edits(text, tokenize(text), word_edits(source, target)))
            assert all(a.end <= b.start for a, b in zip(edits, edits[1:], strict=False))
            assert words_of(apply_to_text(text, edits)) == target


def test_m2_round_trip(tmp_path):
    pairs = list(random_pairs(["а", "б", ",", "A", "S"], 100))
    sentences = [
        AnnotatedSentence(s, {0: [Annotation(e, "R") for e in word_edits(s, t)], 1: []})
        for s, t in pairs
    ]
    write_lines(tmp_path / "a.m2", (line for each in sentences for line in format_m2(each)))
    assert read_m2(tmp_path / "a.m2") == sentences
    assert [each.references() for each in sentences] == [[t, s] for s, t in pairs]


@pytest.mark.parametrize(
    "line", ["A 0 9|||R|||x|||REQUIRED|||-NONE-|||0", "A 0|||R|||x", "plain text"]
)
def test_malformed_m2_names_its_line(tmp_path, line):
    (tmp_path / "a.m2").write_text(f"S a b\n{line}\n")
    with pytest.raises(InputError, match="line 2"):
        read_m2(tmp_path / "a.m2")


@pytest.mark.parametrize(
    ("name", "pack"), [("a", bytes), ("a.gz", gzip.compress), ("a.xz", lzma.compress)]
)
def test_lines_are_read_as_people_save_them(tmp_path, name, pack):
    (tmp_path / name).write_bytes(pack("\ufeffодин\r\n\r\nдва\u2028три".encode()))
    assert list(read_lines(tmp_path / name)) == ["один", "", "два\u2028три"]


def test_a_failed_write_leaves_the_old_file(tmp_path):
    (tmp_path / "a").write_text("old")
    with pytest.raises(ZeroDivisionError):
        write_lines(tmp_path / "a", (str(1 / i) for i in (1, 0)))
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("code: de\nnoise_rates:\n\tmined: 1\n", "line 3 is not YAML"),
        ("", "keys and values"),
        ("code: no\n", "got `bool` - at `code`"),
        ("cod: de\n", "unknown key: cod"),
    ],
)
def test_a_broken_language_file_is_refused_with_its_cause(tmp_path, content, cause):
    (tmp_path / "de.yaml").write_text(content)
    with pytest.raises(InputError, match=cause):
        Language.load(str(tmp_path / "de.yaml"))
