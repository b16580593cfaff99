"""What is prose in a document, and where its corrections go."""

import pytest
from proposers import corrector_with, schoolteacher

from fairseq_gec import Edit, InputError
from fairseq_gec.documents.runs import MAX_DEPTH
from fairseq_gec.documents.syntaxes import MAX_DOCUMENT

WRONG = "Я знаю що він прийде."
CUE = "{}\n00:00:0{},000 --> 00:00:09,000\n"


@pytest.fixture(scope="module")
def teacher():
    return corrector_with(schoolteacher)


def check(corrector, marked, syntax):
    """⟨old¦new⟩ marks each change that is expected."""
    old, new = (
        "".join(
            part.split("¦")[side] if i % 2 else part
            for i, part in enumerate(marked.replace("⟩", "⟨").split("⟨"))
        )
        for side in (0, 1)
    )
    assert corrector.correct(old, syntax=syntax).corrected == new


@pytest.mark.parametrize("syntax", ["text", "lines", "markdown"])
@pytest.mark.parametrize(
    "marked",
    [
        "Баланс: -120 гривень, а був +5 або (-0,5).",
        "Запустіть git commit --amend, git checkout -- file або ls -l ще раз.",
        "Відкрий /дані/звти/рік.txt, ~/звти, C:\\звти\\імя, звти/ або звти.docx сьогодні.",
        "Вітаю, {імя}, {{ імя що }}, <імя>, [імя], %(імя)s, $імя та моє_імя вдома.",
        "Пиши @імя або #незнаю завтра.",
        "Відомо, що 5 - 3 менше від XVIII - XIX століть -> усіх.",
        "- купити хліб",
        "-- Леся Українка",
        "Слово живе довго. — Л. Українка писала",
        "* Я знаю⟨¦,⟩ що він прийде",
        "12) купити хліб",
        "— Я знаю⟨¦,⟩ що він прийде.",
        "## Я знаю⟨¦,⟩ що він прийде",
        "Вступ",
        "З повагою,",
        "Вам знадобляться:",
        "Рисунок 2. Як працює наша система",
        "⟨я¦Я⟩ знаю⟨¦,⟩ що він прийде⟨¦.⟩",
        "Я знаю⟨¦,⟩ **що** він прийде.",
        "Я ***знаю***⟨¦,⟩ що він прийде.",
        "Я [знаю](http://a.b/що 'я що')⟨¦,⟩ що він `знає що` це.",
        "Я **⟨незнаю¦не знаю⟩**⟨¦,⟩ що він прийде.",
        "Я <b>не</b>⟨¦ ⟩знаю його.",
        "Кажуть⟨¦,⟩<br>що буде дощ.",
        "Я знаю⟨¦,⟩ <!-- знаю що -->що він <code>знає що</code> це.",
        "Він їв м`ясо⟨¦,⟩ але не п`є.",
        "Він *ну* прийде.",
        "> Я знаю⟨¦,⟩ що він прийде.",
    ],
)
def test_a_line(teacher, marked, syntax):
    if "`ясо" in marked and syntax == "markdown":  # there, backticks do make code
        marked = marked.replace("⟨¦,⟩", "")
    check(teacher, marked, syntax)


@pytest.mark.parametrize("syntax", ["text", "markdown"])
@pytest.mark.parametrize(
    "marked",
    [
        f"```\n{WRONG}\n\n{WRONG}\n```\nЯ знаю⟨¦,⟩ що так.\n",
        f"- пункт\n\n  ~~~ sh\n  {WRONG}\n  ~~~\n",
        f"Приклад:\n\n    {WRONG}\n\n    {WRONG}\n",
        f"<pre>\n{WRONG}\n\n{WRONG}\n</pre>\n\n<!--\n{WRONG}\n\n{WRONG}\n-->\n",
        f'<img src="a.png"\n  alt="{WRONG}">\n',
        f"---\ntitle: {WRONG}\n---\n\nЯ знаю⟨¦,⟩ що так.\n",
        f'[мітка]: http://a.b "{WRONG}"\n',
        "| назва | я знаю⟨¦,⟩ що так |\n|---|--:|\n| київ | - |\n",
        "Я знаю⟨¦,⟩ що він прийде\n===\n",
        "Як ми це робимо\n\nЯ знаю⟨¦,⟩ що так.\n",
        "Для цього ми виконуємо команду\n```\nls\n```\nі все працює.\n",
        "Шановний пане,\n\nдякую вам за лист.\n\nЗ повагою,\nІван Петренко\n",
        "Реве та стогне Дніпр широкий\nСердитий вітер завива\nДодолу верби гне високі\n",
        "Я знаю⟨¦,⟩\r\nщо він прийде.\r\n",
        "> Я знаю⟨¦,⟩\n> що Київ ⟨-¦—⟩\n> столиця.\n",
        "- Я знаю⟨¦,⟩\n  що він прийде\n- і ⟨ну ¦⟩він теж.\n",
        "Ми знаємо його⟨ ну¦⟩\nдуже давно.",
        "Ми знаємо його\n⟨ну ¦⟩дуже давно.",
        "\ufeff# заголовок\r\rЯ знаю⟨¦,⟩ що так.",
    ],
)
def test_several_lines(teacher, marked, syntax):
    check(teacher, marked, syntax)


@pytest.mark.parametrize(
    "marked",
    [
        "    Я знаю⟨¦,⟩ що він прийде.\n\n\tВін знає⟨¦,⟩ що я прийду.\n",
        "Він уже прийшов.\n⟨я¦Я⟩ знаю⟨¦,⟩ що він прийде⟨¦.⟩\nВони давно живуть у Львові.\n",
        "Потрібно:\nхліб;\nмолоко\n",
        "Минулого тижня наш президент зустрівся з прем'єром\nКанади та поїхав додому.",
        "Цю відому всім книжку колись давно написав поет Т.\nШевченко, і ми її читали.",
        f'print("{WRONG}")\n$ echo {WRONG}\n',
        CUE.format(1, 1) + "Я добре це знаю\n\n" + CUE.format(2, 2) + "бо він прийде.\n",
    ],
)
def test_plain_text(teacher, marked):
    check(teacher, marked, "text")


def test_lines_are_read_alone(teacher):
    check(teacher, "```\nЯ знаю⟨¦,⟩ що він тут⟨¦.⟩\n⟨і¦І⟩ ми тут.\n", "lines")


@pytest.mark.parametrize(
    "marked",
    [
        "<!DOCTYPE html><title>я знаю⟨¦,⟩ що так</title><p>⟨я¦Я⟩ це добре знаю⟨¦.⟩",
        f'<p title="{WRONG}">Я\n  <i>знаю</i>⟨¦,⟩\n  що &laquo;він&raquo;&nbsp;прийде.</p>',
        f"<script>a<b; '{WRONG}'</script><style>/* {WRONG} */</style><textarea>{WRONG}</textarea>",
        f"<pre><b>{WRONG}</b></pre><p translate=no>{WRONG}<p>Я знаю⟨¦,⟩ що так.",
        "<ul><li>я знаю⟨¦,⟩ що так<li><p>ми це добре знаємо</ul><table><tr><td>київ<td>-</table>",
        "<p>Я знаю<sup>1</sup>⟨¦,⟩ що він <kbd>Ctrl що</kbd> тисне.</p>",
        '<nav><a href="a">Про нас</a> <a href="b">що нового</a></nav>',
        "<p>З повагою,<br>\nІван живе у Львові<br>Україна</p>",
        "<p>Я ⟨&#45;¦—⟩ учень⟨¦,⟩ але <![if що]>не</> учитель.",
        f"<p>Я знаю⟨¦,⟩ що так.</p><a href='{WRONG}",
    ],
)
def test_html(teacher, marked):
    check(teacher, marked, "html")


def test_subtitles(teacher):
    srt = [
        CUE.format(1, 1) + "{\\an8}<i>Я добре знаю</i>⟨¦,⟩\n",
        CUE.format(2, 2) + "що він прийде\n- я теж це знаю\n- Хто там\n",
    ]
    check(teacher, "\n".join(srt), "subtitles")
    vtt = f"WEBVTT {WRONG}\n\nNOTE {WRONG}\n\n{WRONG}\n00:01.000 --> 00:02.000 line:0\n"
    check(teacher, vtt + "<v Я що>Я знаю⟨¦,⟩ <00:01.500>що так &amp; є.\n", "subtitles")
    with pytest.raises(InputError, match="no cue"):
        teacher.correct(WRONG, syntax="subtitles")


def test_words_that_join_over_a_break_keep_both_lines():
    joiner = corrector_with(lambda words: [Edit(2, 4, "назавжди")])
    assert joiner.correct("Ми тут на\nзавжди і всі.").corrected == "Ми тут\nназавжди і всі."


def test_an_edit_that_would_break_emphasis_is_dropped():
    quoter = corrector_with(lambda words: [Edit(1, 2, "« так »"), Edit(3, 4, "усі")])
    result = quoter.correct("Це _так_ знають всі.", syntax="markdown")
    assert result.corrected == "Це «_так_» знають усі."
    lister = corrector_with(lambda words: [Edit(3, 4, "-")])
    text = "Ось наше місто\n— наша столиця."
    assert lister.correct(text, syntax="markdown").corrected == text


def test_a_short_sentence_among_those_of_another_language_is_left_alone(teacher):
    result = teacher.correct("Вчера мы долго гуляли по городу. Я знаю ну все. Але він ну прийшов.")
    assert result.languages == ["ru", "ru", "uk"] and len(result.edits) == 1


@pytest.mark.parametrize(("syntax", "opener"), [("markdown", "> "), ("html", "<div>")])
def test_limits(teacher, syntax, opener):
    assert teacher.correct(opener * (MAX_DEPTH - 2) + WRONG, syntax=syntax).edits
    with pytest.raises(InputError, match="nested"):
        teacher.correct(opener * 100_000 + WRONG, syntax=syntax)
    with pytest.raises(InputError, match="at most"):
        teacher.correct("a" * (MAX_DOCUMENT + 1), syntax=syntax)


def test_unclosed_paragraphs_are_no_nesting(teacher):
    result = teacher.correct(f"<p><font size=2>{WRONG}" * 2 * MAX_DEPTH, syntax="html")
    assert len(result.edits) == 2 * MAX_DEPTH


def test_quotes_brackets_and_the_commas_after_code_are_not_deleted():
    text = 'Якщо `так`, а не 4.1, то (ні), "ні".'

    def delete_signs(words):
        return (Edit(i, i + 1, "") for i, word in enumerate(words) if word in ',()"')

    assert corrector_with(delete_signs).correct(text).corrected == text.replace("),", ")")


def test_a_fragment_keeps_its_forms_and_a_doubted_word_or_dash_stays():
    fixes = {"файлу": ("файл", 1.0), "ще": ("", 0.8), "—": (",", 1.0)}
    corrector = corrector_with(
        lambda words: (Edit(i, i + 1, *fixes[w]) for i, w in enumerate(words) if w in fixes)
    )
    check(corrector, "# Нова назва файлу\n\nВін ще бачив ⟨файлу¦файл⟩ — і пішов.", "markdown")
