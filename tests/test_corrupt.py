import pytest
from commands import run

TEXT = "П’ять м’ячів, за́мок і 東京 🙂.\n\n \nЯ знаю,\tщо він прийде. Так!\n"
RUSSIAN = "Я знаю, что он хочет учиться в новой школе.\n"


def pairs(outcome):
    assert outcome.status == 0, outcome.err
    return [line.split("\t") for line in outcome.out.splitlines()]


@pytest.mark.parametrize("noise", [[], ["noise=spell"]])
def test_one_pair_for_each_line_and_the_clean_side_keeps_its_characters(cli, noise):
    found = pairs(cli("corrupt", "--language", "uk", *noise, "gold.sentences=500", stdin=TEXT * 30))
    clean = ["П’ять м’ячів , за́мок і 東京 🙂 .", "", "", "Я знаю , що він прийде . Так !"]
    assert [each for _, each in found] == clean * 30
    assert found[1] == ["", ""] and sum(noisy != each for noisy, each in found) > 10


def test_the_seed_alone_decides_the_bytes():
    def output(*overrides):
        arguments = ["corrupt", "--language", "ru", "noise=[mined,letters]", *overrides]
        return run("fairseq-gec", *arguments, stdin=RUSSIAN * 8100).stdout

    assert output("cores=1") == output("cores=2") != output("cores=1", "seed=2")


def test_sources_stack_in_the_stated_order(cli, tmp_path):
    (tmp_path / "first").write_text("кот\tкит\t1\n", encoding="utf-8")
    (tmp_path / "second").write_text("кит\tслон\t1\n", encoding="utf-8")
    overrides = [
        f"noise.spell.path={tmp_path / 'first'}",
        "noise.spell.tokens={mean:1,deviation:0,operations:{insert:0,delete:0,swap:0,recase:0}}",
        "noise.spell.characters={mean:0,deviation:0}",
        f"noise.round_trip.path={tmp_path / 'second'}",
        "noise.round_trip.rate=1",
    ]
    for noise, word in (("paper", "Слон"), ("[round_trip,spell]", "Кит")):
        outcome = cli("corrupt", "--language", "ru", f"noise={noise}", *overrides, stdin="Кот\n")
        assert pairs(outcome) == [[word, "Кот"]]


def test_the_summary_sets_the_noise_beside_the_gold(cli, tmp_path):
    gold = [f"Знаю что {n} да\tЗнаю, что {n} да" for n in range(50)]
    (tmp_path / "gold.tsv").write_text("\n".join(gold), encoding="utf-8")
    overrides = [
        f"gold.path={tmp_path / 'gold.tsv'}",
        "noise=morphology",
        "noise.morphology.rate=1",
    ]
    outcome = cli("corrupt", "--language", "ru", "--summary", *overrides, stdin="школа .\n" * 40)
    rows = {" ".join(cells[:-2]): cells[-2:] for cells in map(str.split, outcome.out.splitlines())}
    assert rows["edits per 100 tokens"] == ["20.0", "50.0"]
    assert rows["% punctuation"] == ["100.0", "0.0"] and float(rows["% case"][1]) > 30


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--language", "xx"], "uk"),
        (["--language", "absent.yaml"], "absent.yaml"),
        (["--language", "ru", "noise=round_trip"], "run corpus"),
        (["--language", "ru", "noise=morphology", "language.morphology=null"], "morphology"),
        (["--language", "ru", "noise.letters.rate=2"], "letters.rate"),
        (["--language", "ru", "noise.spell.path=absent.tsv"], "absent.tsv"),
        (["--language", "ru", "seed=one"], "seed"),
        ([], "--language"),
    ],
)
def test_wrong_options_are_refused(cli, arguments, cause):
    assert cause in cli("corrupt", *arguments, stdin=RUSSIAN).refusal()


def test_a_word_without_an_error_is_the_same_on_both_sides(cli):
    arguments = ["--language", "uk", "noise=letters", "noise.letters.rate=0", "gold.sentences=50"]
    assert all(noisy == clean for noisy, clean in pairs(cli("corrupt", *arguments, stdin=TEXT)))
