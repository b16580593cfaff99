"""The papers' tables and the ablations, at toy size."""

import json

import pytest

from fairseq_gec import Scorer
from fairseq_gec.recipes.recipe import load_recipe, names_in
from fairseq_gec.recipes.table import Table
from fairseq_gec.scoring.published import results_on

TINY = {"layers": 1, "embed_dim": 16, "ffn_embed_dim": 32, "attention_heads": 2}
M2 = "S кіт шо спить\nA 1 2|||Spelling|||що|||REQUIRED|||-NONE-|||0\n"


@pytest.fixture(scope="module")
def folder(tmp_path_factory, baseline_run, toy_text):
    """One folder for all, as the tables share their stages."""
    folder = tmp_path_factory.mktemp("tables")
    (folder / "gold.m2").write_text(M2, encoding="utf-8")
    (folder / "more.tsv").write_text("пес шо спить\tпес що спить\n", encoding="utf-8")
    (folder / "trips.tsv").write_text("кіт спить тут\tпес спить тут\n" * 2, encoding="utf-8")
    (folder / "sets.tsv").write_text("кіт\tпес\t1\n", encoding="utf-8")
    (folder / "relco.conll").write_text("кот\tкота\tErr\t0\n", encoding="utf-8")
    (folder / "text.txt").write_text("пес спить там\nпес спить тут тут\n", encoding="utf-8")
    (folder / "t5").symlink_to(baseline_run / "model")
    return folder


def run_table(cli, folder, monkeypatch, name, *overrides):
    monkeypatch.chdir(folder)
    sizes = [f"{p}.{s}" for p in ("pretrain", "finetune") for s in ("updates=1", "corpus.shards=1")]
    sizes += ["seeds=[1]", "cores=1", "subwords.size=300", "tokenizer=lossless", "decode.beam=2"]
    outcome = cli("run", name, "output=runs", *sizes, *overrides)
    assert outcome.status == 0, outcome.err[-2000:]
    return outcome.out, json.loads((folder / "runs" / f"{name}.json").read_bytes())


@pytest.mark.parametrize(("number", "rows"), [(2, 2), (3, 5), (4, 4), (5, 4), (6, 2)])
def test_the_ukrainian_papers_tables(cli, folder, monkeypatch, toy_gold, number, rows):
    inputs = {"mt5_base": "t5", "mt5_large": "t5", "text": "text.txt", "valid": "gold.m2"}
    inputs |= {
        4: {"test_fluency": "gold.m2", "test_gec_only": "gold.m2"},
        5: {"updates_15m": 1},
    }.get(number, {})
    overrides = [toy_gold, "gold.sentences=30", *(f"inputs.{k}={v}" for k, v in inputs.items())]
    if number > 3:
        overrides += [
            f"model.{s}_{key}={TINY[key]}" for s in ("encoder", "decoder") for key in TINY
        ]
        overrides += ["noise.round_trip.translations=trips.tsv", "finetune.updates=0"]
        overrides += ["only=[1,2,5,6]"] if number == 5 else []
    text, table = run_table(cli, folder, monkeypatch, f"uk_table{number}", *overrides)
    assert len(table) == rows and all(row["published_f05"] for row in table.values())
    assert {4: "also trained on valid", 6: "| Spelling "}.get(number, "published F0.5") in text


@pytest.mark.parametrize(("number", "rows"), [(3, 4), (5, 7)])
def test_the_russian_papers_tables(
    cli, folder, monkeypatch, toy_text, toy_gold, comet_command, number, rows
):
    monkeypatch.setenv("PATH", str(comet_command.parent), prepend=":")
    inputs = {"rut5": "t5", "rulec_train": toy_text / "gold.tsv", "rulec_test": "gold.m2"}
    inputs |= {"clang8": "more.tsv", "relco": "relco.conll"}
    inputs |= {
        3: {"lang8": "more.tsv"},
        5: {"news_crawl": "text.txt", "reannotated_test": "gold.m2"},
    }[number]
    overrides = ["gold.sentences=30", *(f"inputs.{key}={value}" for key, value in inputs.items())]
    text, table = run_table(cli, folder, monkeypatch, f"ru_table{number}", *overrides)
    assert len(table) == rows and all(row["published_f05"] for row in table.values())
    assert ("an oracle" in text) == (number == 5)


def test_an_ablation_has_intervals_and_significance(cli, folder, monkeypatch, toy_gold):
    overrides = [toy_gold, "gold.sentences=60", "text.path=text.txt", "pretrain.corpus.text=1"]
    overrides += [
        "only=[1,3]",
        "inputs.round_trip_sets=sets.tsv",
        "evaluation.m2=gold.m2",
        "finetune.updates=0",
    ]
    text, table = run_table(cli, folder, monkeypatch, "uk_ablation", *overrides)
    assert list(table) == ["gold only", "spell + round trip"] and "95% interval" in text
    assert [row["p_value"] is None for row in table.values()] == [True, False]


@pytest.mark.parametrize("name", ["uk_ablation", "ru_ablation"])
def test_the_rows_of_an_ablation_have_equal_updates(name):
    assert name in names_in("table")
    commands = Table(name, ["dry_run=true", "gold.path=gold.m2"]).commands()[1:]
    updates = [command.split("--max-update ")[1].split()[0] for command in commands]
    assert len(updates) >= 10 and updates == ["400", "200"] * (len(updates) // 2)


def test_the_t5_recipes_keep_the_papers_settings():
    mt5 = load_recipe("uk_mt5", ["text.path=a"])
    assert (mt5.baseline.model, mt5.baseline.max_length, mt5.seeds) == (
        "google/mt5-large",
        128,
        [42],
    )
    assert [phase.sentences_per_update for phase in mt5.phases().values()] == [32, 32]
    assert (list(mt5.noise), mt5.text.sentences) == (["spell"], 10_000_000)
    rut5 = load_recipe("ru_paper", ["text.path=a", "gold.path=b", "gold.more=[c]"])
    assert (rut5.baseline.prefix, rut5.baseline.dropout, len(rut5.seeds)) == (
        "improve_grammar: ",
        0.2,
        3,
    )
    assert list(rut5.finetune.options.values()) == [3.83229e-05, 0.180335, 2]
    assert (rut5.pretrain.updates, rut5.pretrain.options["learning_rate"]) == (1_480_000, 5e-5)


def test_published_results_are_found_by_the_golds_hash(shared):
    found = [
        results_on(None, Scorer(shared / f"unlp/{t}/valid.m2", "m2").signature)
        for t in ("gec-fluency", "gec-only")
    ]
    assert max(result.f05 for result in found[0]) == pytest.approx(0.6545) and not found[1]
