import sys
from collections import Counter
from pathlib import Path
from random import Random

import pytest
from commands import run

from fairseq_gec import InputError
from fairseq_gec.languages.language import Language
from fairseq_gec.preprocess import ua_gec
from fairseq_gec.preprocess.binarize import binarize
from fairseq_gec.preprocess.clean import TextConfig, clean_sentences
from fairseq_gec.preprocess.confusions import ask_aspell, frequent_words
from fairseq_gec.preprocess.gold import GoldConfig, hold_out, read_gold_files
from fairseq_gec.preprocess.noise import Materials
from fairseq_gec.preprocess.noise.mined import MinedNoise
from fairseq_gec.preprocess.noise.morphology import MorphologyNoise
from fairseq_gec.preprocess.noise.spell import Errors, SpellNoise
from fairseq_gec.preprocess.shards import CorpusConfig, deal
from fairseq_gec.text.tokenizers import TokenizerConfig, build_tokenizer
from fairseq_gec.text.vocabulary import UNK, Vocabulary

UK = Language.load("uk")
LOSSLESS = build_tokenizer(TokenizerConfig(), "uk", UK.abbreviations)
NONE = Errors(0, 0, {"delete": 1})


def noised(noise, sentence, times=300, confusions=None, gold=()):
    corrupt, rng = noise.prepare(Materials(UK, confusions or {}, list(gold))), Random(1)
    return Counter(" ".join(corrupt(sentence.split(), rng)) for _ in range(times))


def spell(tokens=NONE, characters=NONE):
    return SpellNoise(tokens, characters, "ultra", 0, 10)


def gold_from(**files):
    paths = {"path": None, "source": None, "target": None} | {k: str(v) for k, v in files.items()}
    config = GoldConfig("gec-only", **paths, tokenized=False, sentences=None, held_out=0)
    return [(each.source, *each.references) for each in read_gold_files(config, LOSSLESS)]


def test_cleaning_splits_filters_and_removes_repeats_and_held_out_text(tmp_path):
    lines = [
        "Кіт спить тут. Пес біжить до\u00adдому!",
        "КІТ спить, тут?",
        "This is an English line.",
        "Это было очень давно.",
        "Так.",
        "Це речення відкладене.",
    ]
    (tmp_path / "good.txt").write_text("\n".join(lines), encoding="utf-8")
    (tmp_path / "poor.txt").write_text("Цього файлу ми не хочемо.", encoding="utf-8")
    config = TextConfig(str(tmp_path), {"good": 2, "poor": 0}, None, 3, 70)
    cleaned = clean_sentences(config, UK, LOSSLESS, ["це речення , відкладене"])
    assert Counter(cleaned) == {"Кіт спить тут .": 2, "Пес біжить додому !": 2}


def test_aspell_goes_on_past_words_that_break_it(monkeypatch):
    monkeypatch.setenv("LC_ALL", "C")
    words = frequent_words([f"2007р {'мама' * 30} naïve жене М'яч 🙂 будь-який"], UK, 10)
    assert words == ["жене", "м'яч", "будь-який"]
    confusions = ask_aspell(words, UK, "ultra", 10)
    assert "м'яча" in confusions["м'яч"] and "м'яч" not in confusions["м'яч"]
    assert 0 < len(confusions["будь-який"]) <= 10


def test_spell_noise_replaces_words_and_punctuation_but_never_by_themselves():
    noise = spell(tokens=Errors(1, 0, {"replace": 1}))
    results = noised(noise, "М'яч ,", confusions={"м'яч": ["меч", "м'яча"]})
    assert {each.split()[0] for each in results} == {"Меч", "М'яча"}
    assert "," not in {each.split()[1] for each in results}


def test_a_swap_loses_no_token_and_an_inserted_letter_brings_no_space():
    assert set(noised(spell(tokens=Errors(0.3, 0, {"swap": 1})), "а б в")) == {"б а в", "а в б"}
    inserted = noised(spell(characters=Errors(0.2, 0, {"insert": 1})), "слово")
    assert all(len(each) == 6 and " " not in each for each in inserted)


def test_token_errors_follow_the_clipped_normal_distribution():
    noise = spell(tokens=Errors(0.15, 0.2, {"delete": 1}))
    results = noised(noise, "а " * 40, times=4000)
    deleted = sum((40 - len(each.split())) * count for each, count in results.items())
    assert deleted / 40 / 4000 == pytest.approx(0.176, abs=0.01)


def test_mined_noise_runs_gold_edits_backwards_at_the_boosted_rate():
    gold = [("знаю що так", "знаю , що так")] * 20 + [("знаю , що так", "знаю , що так")] * 80
    results = noised(MinedNoise(2, 2, 1, 0), "бачу , що ні", times=2000, gold=gold)
    assert set(results) == {"бачу , що ні", "бачу що ні"}
    assert results["бачу що ні"] / 2000 == pytest.approx(0.4, abs=0.04)


def test_morphological_noise_keeps_the_lemma_and_the_capital():
    results = noised(MorphologyNoise(1, 0.2), "Школа ,")
    assert {"Школи ,", "Школою ,"} <= set(results) and "Школа ," not in results
    assert all(each.startswith("Шк") for each in results)


def test_shards_share_the_passes_evenly():
    corpus = CorpusConfig(3, 0, 0, 0, 100, 1)
    hands = [list(deal(range(100), 100, 2.0, corpus, shard)) for shard in range(3)]
    assert Counter(item for hand in hands for item in hand) == dict.fromkeys(range(100), 2)
    assert sorted(map(len, hands)) == [66, 67, 67]


def test_subwords_spell_any_text(toy_shard):
    vocabulary = Vocabulary.from_subwords(toy_shard / "subwords.model")
    text = "Я живу в 東京 🙂 … ﬁ <s> ."
    ids = vocabulary.encode(text)
    assert UNK not in ids and vocabulary.decode(ids) == text.split()
    assert [vocabulary.decode(word) for word in vocabulary.group(ids)] == [
        [w] for w in text.split()
    ]


def test_binarized_files_equal_those_of_fairseq_preprocess(toy_shard, tmp_path):
    vocabulary = Vocabulary.from_subwords(toy_shard / "subwords.model")
    pairs = [("Я незнаю 東京", "Я не знаю 東京 ."), ("так", "Так .")]
    for side, texts in zip(("src", "tgt"), zip(*pairs, strict=True), strict=True):
        lines = [" ".join(vocabulary.symbols[i] for i in vocabulary.encode(t)) for t in texts]
        (tmp_path / f"train.{side}").write_text("\n".join(lines) + "\n", encoding="utf-8")
    options = "-s src -t tgt --trainpref train --destdir stock --joined-dictionary --srcdict"
    run("fairseq-preprocess", *options.split(), toy_shard / "dict.src.txt", cwd=tmp_path)
    assert binarize(tmp_path, "train", [*pairs, ("так " * 99, "так")], vocabulary, 50) == (2, 1)
    ours = {path.name: path.read_bytes() for path in tmp_path.glob("train.src-tgt.*")}
    assert ours == {path.name: path.read_bytes() for path in tmp_path.glob("stock/train.*")}


@pytest.mark.parametrize(
    "content",
    [
        'Знаю що "так"\tЗнаю, що "так"\n',
        '\ufeffЗнаю що "так"\tЗнаю, що "так"\t\r\n\r\n\t\r\n',
        'My pairs\nSource\tTarget\nЗнаю що "так"\tЗнаю, що "так"',
        '"id"\t"src"\t"tgt"\n"1"\t"Знаю що ""так"""\t"Знаю, що ""так"""\n',
        'corrected\toriginal\n"Знаю, що ""так"""\t"Знаю що ""так"""\n',
    ],
)
def test_tsv_as_people_save_it(tmp_path, content):
    (tmp_path / "gold.tsv").write_bytes(content.encode())
    assert gold_from(path=tmp_path / "gold.tsv") == [('Знаю що " так "', 'Знаю , що " так "')]


def test_tsv_with_another_separator_is_refused(tmp_path):
    (tmp_path / "gold.tsv").write_text("a;b\n")
    with pytest.raises(InputError, match="line 1 .* tab"):
        gold_from(path=tmp_path / "gold.tsv")


def test_m2_and_parallel_gold(tmp_path):
    (tmp_path / "a.m2").write_text("S a b\nA 1 1|||M|||,|||REQUIRED|||-NONE-|||0\n")
    (tmp_path / "src").write_text("a b\n\n")
    (tmp_path / "tgt").write_text("a, b")
    parallel = gold_from(source=tmp_path / "src", target=tmp_path / "tgt")
    assert gold_from(path=tmp_path / "a.m2") == parallel == [("a b", "a , b")]


def test_held_out_documents_are_not_trained_on():
    train, held_out = hold_out(ua_gec.read_train("gec-fluency"), 0.04)
    assert len(train) + len(held_out) > 31000 and 500 < len(held_out) < 2500
    assert not {each.document for each in train} & {each.document for each in held_out}


def test_only_the_87_valid_documents_of_the_test_partition_are_opened():
    opened = []
    sys.addaudithook(lambda event, args: opened.append(args[0]) if event == "open" else None)
    ua_gec.read_train("gec-only")
    valid = {each.document for each in ua_gec.read_unlp_valid("gec-only")}
    paths = [Path(name) for name in list(opened) if "ua_gec/data" in str(name)]
    assert {path.name[:4] for path in paths if path.parts[-3] == "test"} == valid
    assert len(valid) == 87


def test_the_valid_ids_are_those_of_the_shared_task(shared):
    lines = (shared / "unlp/gec-only/valid.src.tok").read_text(encoding="utf-8").splitlines()
    ids = {line[2:] for line in lines if len(line) == 6 and line.startswith("# ")}
    assert {each.document for each in ua_gec.read_unlp_valid("gec-only")} == ids
