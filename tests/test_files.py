"""What the commands do to users' files."""

import gzip
import json
import lzma
import os
import signal
import subprocess
import time
import unicodedata

import pytest
from commands import command_line
from proposers import corrector_with, schoolteacher

from fairseq_gec import Corrector, InputError, Scorer
from fairseq_gec.preprocess.gold.tsv import read_tsv
from fairseq_gec.text.exercise_files import read_exercises

WRONG, RIGHT = "Я знаю що він прийде.", "Я знаю, що він прийде."


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(Corrector, "load", lambda *_: corrector_with(schoolteacher))
    (tmp_path / "a.txt").write_bytes(WRONG.encode())
    return tmp_path


@pytest.mark.parametrize(("name", "archive"), [("b.txt.gz", gzip), ("b.XZ", lzma)])
def test_an_archive_is_compressed(cli, folder, name, archive):
    cli("correct", "a.txt", "-o", name)
    assert archive.decompress((folder / name).read_bytes()).decode() == RIGHT


def test_a_descriptor_is_appended_to(cli, folder):
    with (folder / "log").open("a+", encoding="utf-8") as log:
        print("old", file=log, flush=True)
        cli("correct", "a.txt", "-o", f"/dev/fd/{log.fileno()}")
    assert (folder / "log").read_text("utf-8") == f"old\n{RIGHT}"


def test_several_files_in_place_keep_all_but_their_errors(cli, folder):
    files = {
        "1.md": f"\ufeff    {WRONG}\r\n\r\n{{}}",
        "2.HTML": f"<pre>{WRONG}</pre><p>{{}}\n",
        "3.srt": "1\n00:00:01,000 --> 00:00:02,000\n{}\n\n",
        "x" * 251 + ".txt": "{}",
        "right.txt": RIGHT,
    }
    for name, text in files.items():
        (folder / name).write_bytes(text.format(WRONG).encode())
    inode = (folder / "right.txt").stat().st_ino
    assert cli("correct", *list(files)[:2], "--in-place", *list(files)[2:]).out == ""
    for name, text in files.items():
        assert (folder / name).read_bytes() == text.format(RIGHT).encode()
    assert (folder / "right.txt").stat().st_ino == inode and not list(folder.glob(".*"))


def test_in_place_keeps_the_encoding_and_writes_only_what_it_has(cli, folder):
    (folder / "a.txt").write_bytes(f"{WRONG} Він - учень.".encode("koi8-u"))
    cli("correct", "a.txt", "--in-place", "--encoding", "koi8-u")
    assert (folder / "a.txt").read_text("koi8-u") == f"{RIGHT} Він - учень."


def test_several_files_to_one_output(cli, folder):
    (folder / "b.md").write_text("Я знаю\nщо так.", "utf-8")
    assert cli("correct", "a.txt", "b.md").out == f"{RIGHT}\nЯ знаю,\nщо так.\n"
    rows = list(map(json.loads, cli("correct", "a.txt", "b.md", "--format=jsonl").out.splitlines()))
    found = [(row["file"], [edit["start"] for edit in row["edits"]]) for row in rows]
    assert found == [("a.txt", [6]), ("b.md", [6]), ("b.md", [])]
    assert cli("correct", "a.txt", "b.md", "--format=html").out.count("<title>") == 1


def test_mode_owner_and_symlink_are_kept(cli, folder):
    (folder / "link.txt").symlink_to("a.txt")
    (folder / "a.txt").chmod(0o640)
    if os.geteuid() == 0:
        os.chown("a.txt", 1234, 1234)
    before = (folder / "a.txt").stat()
    cli("correct", "link.txt", "--in-place")
    after = (folder / "a.txt").stat()
    assert (folder / "link.txt").is_symlink() and (folder / "a.txt").read_text("utf-8") == RIGHT
    assert (after.st_mode, after.st_uid, after.st_gid) == (0o100640, before.st_uid, before.st_gid)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("correct a.txt -o locked", "read-only"),
        ("correct a.txt locked --in-place", "read-only"),
        ("correct a.txt -o twin", "hard links"),
        ("correct a.txt -o loop", "symbolic links"),
        ("correct loop", "symbolic links"),
        ("correct a.txt absent --in-place", "absent"),
        ("correct a.txt locked -o a.txt", "overwrite"),
        ("correct a.txt --encoding hex", "hex"),
        ("correct --in-place", "needs files"),
        ("correct a.txt --in-place --format diff", "--format"),
        ("correct a.txt --tokenized --syntax html", "--syntax"),
        ("correct a.txt --syntax subtitles --in-place", "a.txt: It has no cue"),
        (f"correct a.txt -o {'x' * 256}", "too long"),
        ("score a.txt --gold a.m2 --html twin", "hard links"),
    ],
)
def test_refusals_change_nothing(cli, folder, arguments, cause):
    (folder / "locked").touch(0o444)
    (folder / "one").touch()
    (folder / "twin").hardlink_to("one")
    (folder / "loop").symlink_to("loop")
    assert cause in cli(*arguments.split()).refusal()
    assert (folder / "a.txt").read_text("utf-8") == WRONG and not list(folder.glob(".*"))


def test_a_file_that_changes_meanwhile_is_left_alone(cli, folder, monkeypatch):
    def editor(words):
        (folder / "new").write_text("saved")
        (folder / "new").replace("a.txt")
        return schoolteacher(words)

    monkeypatch.setattr(Corrector, "load", lambda *_: corrector_with(editor))
    assert "meanwhile" in cli("correct", "a.txt", "--in-place").refusal()
    assert (folder / "a.txt").read_text() == "saved"


def test_skipped_text_is_counted(cli):
    text = f"{WRONG}\nЯ знаю что он придёт завтра.\nThis line is in English.\n"
    outcome = cli("correct", stdin=text)
    assert outcome.out == text.replace(WRONG, RIGHT) and outcome.status == 0
    assert "2 of 3 sentences" in outcome.err and "1 for --model ru" in outcome.err


def start(*arguments):
    line = command_line("fairseq-gec", "correct", *arguments)
    return subprocess.Popen(line, stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8")


def test_a_program_that_writes_and_waits_is_answered():
    with start() as process:
        for text, answer in [
            ("Вступ\n\n",) * 2,
            ("Я знаю\nщо він прийде.\n", "Я знаю,\nщо він прийде.\n"),
        ]:
            print(text, end="", file=process.stdin, flush=True)
            assert process.stdout.readline() + process.stdout.readline() == answer
        print("Вступ", file=process.stdin, flush=True)
        assert process.stdout.readline() == "Вступ\n"


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGKILL])
def test_a_killed_command_loses_and_leaks_nothing(folder, number):
    (folder / "a.txt").chmod(0o600)
    with start("-o", "a.txt") as process:
        while not (scratch := list(folder.glob(".*"))):
            assert process.poll() is None
            time.sleep(0.02)
        assert scratch[0].stat().st_mode & 0o077 == 0
        time.sleep(0.1)
        process.send_signal(number)
        process.wait()
    assert (folder / "a.txt").read_text("utf-8") == WRONG
    assert number == signal.SIGKILL or not scratch[0].exists()


def test_assess_keeps_its_output_if_every_row_is_broken(cli, folder):
    (folder / "bad.csv").write_text("text\nнет ответа\n", "utf-8")
    assert "line 2" in cli("assess", "bad.csv", "-o", "a.txt").refusal()
    assert (folder / "a.txt").read_text("utf-8") == WRONG


@pytest.mark.parametrize("last", ["Из [я|ты].,б", '"Из [я|ты].",б'])
@pytest.mark.parametrize("read", [read_exercises, lambda path: list(read_tsv(path))])
def test_an_unclosed_quote_is_refused(folder, read, last):
    header = "text,id" if read is read_exercises else "source,target"
    (folder / "a.csv").write_text(f'{header}\n[я|мы],а\n"Из [я|ты].,а\n{last}\n', "utf-8")
    with pytest.raises(InputError, match="line 3 opens a quote"):
        read(folder / "a.csv")


def test_quotes_and_columns_of_a_tsv_pass_through(folder):
    rows = [
        "text\tnote\tnote\tanswers",
        '"Да", из [я|ты].\t"а\tб\tв',
        '"Нет [я|ты]\t1',
        '[я|ты]"\t2',
    ]
    (folder / "a.tsv").write_text("\n".join(rows), "utf-8")
    first, second, _ = read_exercises(folder / "a.tsv")
    assert (first.text, second.text) == ('"Да", из я.', '"Нет я')
    assert [first.fields[key] for key in ("note", "note 2", "answers 2")] == ['"а', "б", "в"]


def test_a_heap_of_marks_comes_back(cli):
    text = "Це а" + "\u0316\u0308" * 50_000 + " слово.\n"
    assert cli("correct", stdin=text).out == text


def test_a_shuffled_sentence_is_refused(folder):
    words = [f"слово{i}" for i in range(1000)]
    (folder / "a.m2").write_text(f"S {' '.join(words)}\n", "utf-8")
    with pytest.raises(InputError, match="120 tokens"):
        Scorer(folder / "a.m2").score([" ".join(reversed(words))])


def test_partly_decomposed_gold_scores_the_same(folder):
    edit = unicodedata.normalize("NFD", "A 1 2|||X|||гай|||REQUIRED|||-NONE-|||0")
    (folder / "a.m2").write_text(f"S Мій край\n{edit}\n", "utf-8")
    assert Scorer(folder / "a.m2").score(["Мій гай"]).f05 == 1
