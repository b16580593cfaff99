import sys
from collections import Counter
from pathlib import Path
from random import Random

import pytest
from commands import run

from fairseq_gec import InputError
from fairseq_gec.languages.language import Language
from fairseq_gec.preprocess.binarize import Binarizer
from fairseq_gec.preprocess.clean import TextConfig, clean_sentences
from fairseq_gec.preprocess.gold import ua_gec
from fairseq_gec.preprocess.gold.reading import GoldConfig, hold_out, read_gold
from fairseq_gec.preprocess.repeats import Seen
from fairseq_gec.text.tokenizers import Tokenizer, TokenizerConfig, build_tokenizer
from fairseq_gec.text.vocabulary import UNK, Vocabulary

UK = Language.load("uk")
LOSSLESS = build_tokenizer(TokenizerConfig(), "uk", UK.abbreviations)


def gold_from(**files):
    paths = {"path": None, "source": None, "target": None} | {k: str(v) for k, v in files.items()}
    config = GoldConfig("gec-only", **paths, tokenized=False, sentences=None, held_out=0)
    return [(each.source, *each.references) for each in read_gold(config, UK, LOSSLESS)]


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
    cleaned = clean_sentences(config, UK, TokenizerConfig(), ["це речення , відкладене"])
    assert Counter(cleaned) == {"Кіт спить тут .": 2, "Пес біжить додому !": 2}


def test_repeats_are_found_as_by_a_set():
    rng, seen, model = Random(0), Seen(), set()
    for _ in range(300):
        batch = [2**63 + rng.randrange(3000) for _ in range(rng.randrange(30))]
        assert seen.add(batch) == [each not in model and not model.add(each) for each in batch]


def test_the_quick_tokeniser_agrees_with_the_one_that_has_offsets():
    rng = Random(0)
    parts = [
        "Кіт",
        "спить",
        ".",
        "!",
        " ",
        " ",
        " ",
        "«",
        "»",
        "т",
        "3,1",
        "`",
        "<b ",
        ">",
        "’",
        "—",
        "\n",
    ]
    texts = ["".join(rng.choices(parts, k=rng.randrange(12))) for _ in range(5000)]
    assert LOSSLESS.spaced(texts) == Tokenizer.spaced(LOSSLESS, texts)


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
    binarizer = Binarizer(vocabulary, 50)
    batches = map(binarizer.encode, [pairs[:1], [("так " * 99, "так"), pairs[1]]])
    assert binarizer.write(tmp_path, "train", batches) == (2, 1)
    ours = {path.name: path.read_bytes() for path in tmp_path.glob("train.src-tgt.*")}
    assert ours == {path.name: path.read_bytes() for path in tmp_path.glob("stock/train.*")}


@pytest.mark.parametrize(
    "content",
    [
        'Знаю що "так"\tЗнаю, що "так"\n',
        '\ufeffЗнаю що "так"\tЗнаю, що "так"\t\r\n\r\n\t\r\n',
        'My pairs\nSource\tTarget\nЗнаю що "так"\tЗнаю, що "так"',
        '"id"\t"src"\t"tgt"\n"1"\t"Знаю що ""так"""\t"Знаю, що ""так"""\n',
        'source,target\r\n"Знаю що ""так""","Знаю, що ""так"""\r\n,\r\n',
        'Пари;;\nid;Source;Target\n1;Знаю що "так";Знаю, що "так"\n',
        'corrected\toriginal\n"Знаю, що ""так"""\t"Знаю що ""так"""\n',
    ],
)
def test_tsv_as_people_save_it(tmp_path, content):
    (tmp_path / "gold.tsv").write_bytes(content.encode())
    assert gold_from(path=tmp_path / "gold.tsv") == [('Знаю що " так "', 'Знаю , що " так "')]


def test_another_separator_without_a_header_is_refused(tmp_path):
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
