import json

import torch
from commands import run, torch_models

from fairseq_gec import Corrector
from fairseq_gec.benchmarks import processes
from fairseq_gec.benchmarks.widening import widen

M2 = """S Я знаю що він прийде .
A 2 2|||Punctuation|||,|||REQUIRED|||-NONE-|||0

S Це велика пробллема .
A 2 3|||Spelling|||проблема|||REQUIRED|||-NONE-|||0
"""


def test_quality_takes_models_ensembles_and_files(cli, tmp_path):
    (tmp_path / "gold.m2").write_text(M2, encoding="utf-8")
    (tmp_path / "a&b.txt").write_text("Я знаю що він прийде .\nЦе велика пробллема .\n", "utf-8")
    arguments = [
        "benchmark",
        "quality",
        "uk+uk",
        "--gold",
        tmp_path / "gold.m2",
        "-o",
        tmp_path / "out",
    ]
    outcome = cli(
        *arguments, "--baseline", tmp_path / "a&b.txt", "--published", "unlp-test", "--json"
    )
    file, ensemble, aspell, *published = rows = json.loads(outcome.out)
    assert [row["recall"] for row in (file, ensemble, aspell)] == [0, 1, 0.5]
    assert (
        ensemble["by_type"]["punctuation"]["recall"],
        aspell["by_type"]["spelling"]["recall"],
    ) == (1, 1)
    assert (file["p_value"], file["parameters"], ensemble["parameters"]) == (
        None,
        None,
        2 * Corrector.load("uk").sentences.backends[0].parameters,
    )
    assert (
        ensemble["peak_memory_bytes"] > ensemble["disk_bytes"] > 1e7
        and ensemble["sentences_per_second"] > 0
    )
    assert [row["published"] for row in rows] == [False] * 3 + [True] * 4 and published[0]["source"]
    assert json.loads((tmp_path / "out/quality.json").read_bytes()) == rows
    assert "(published: Palma" in (tmp_path / "out/quality.md").read_text(encoding="utf-8")
    page = (tmp_path / "out/quality.html").read_text(encoding="utf-8")
    assert "Quality against speed" in page and "a&b" not in page
    assert "absent" in cli(*arguments, "absent").refusal()
    assert "-o" in cli(*arguments, "-o", tmp_path).refusal()


def test_quality_counts_mended_sentences_and_false_alarms_by_kind(cli, tmp_path):
    rows = [
        "Kind;Wrong;Right",
        "comma;Я знаю що він прийде.;Я знаю: він прийде. ||| Я знаю, що він прийде.",
        "comma;Він прийде завтра.;Я знаю що він прийде.",
        "spelling;Це велика пробллема!;Це велика проблема.",
    ]
    (gold := tmp_path / "pairs.csv").write_text("\n".join(rows), encoding="utf-8")

    def figures(*options):
        arguments = "benchmark", "quality", "uk", "--gold", gold, "-o", tmp_path / "out", "--json"
        records = json.loads(cli(*arguments, *options).out)
        return {(r["system"], r["kind"]): (r["mended"], r["false_alarms"]) for r in records}

    exact, of_words = figures(), figures("--words-only")
    assert (exact["uk", "comma"], exact["uk", "spelling"]) == ((0.5, 0.5), (0, 0))
    assert of_words["uk", "all"] == (2 / 3, 0) and of_words["lingotweaker", "spelling"] == (1, 0)
    assert "uk: mended %" in (tmp_path / "out/quality.md").read_text(encoding="utf-8")


def test_speed_trains_its_models_once_and_times_every_case(cli, toy_gold, tmp_path, monkeypatch):
    monkeypatch.setenv("FAIRSEQ_GEC_CACHE", str(tmp_path))
    sizes = {"layers": 1, "embed_dim": 64, "ffn_embed_dim": 64, "attention_heads": 1}
    recipe = [f"+model.{side}_layers=1" for side in ("encoder", "decoder")]
    recipe += [f"model.{s}_{k}={sizes[k]}" for s in ("encoder", "decoder") for k in list(sizes)[1:]]
    recipe += [
        toy_gold,
        "subwords.size=330",
        "cores=1",
        "pretrain.updates=0",
        "finetune.updates=200",
    ]
    recipe += ["finetune.tokens_per_update=500", "finetune.options.lr=0.006"]
    arguments = [
        "benchmark",
        "speed",
        "--json",
        *(f"recipe.{each}".replace("recipe.+", "+recipe.") for each in recipe),
    ]
    monkeypatch.setattr(processes, "_STARTS", 1)
    outcome = cli(
        *arguments, "widening=2", "process_lines=5", "latency_sentences=2", "fairseq_sentences=4"
    )
    assert outcome.status == 0, outcome.err
    rows = {row["case"]: row for row in json.loads(outcome.out)}
    first, lines, memory = (rows.pop(case) for case in processes.CASES)
    assert first["ratio"] == first["peer_seconds"] / first["seconds"] and lines["sentences"] == 5
    assert memory["megabytes"] > 50 and memory["sentences"] > 5
    assert [row["peer"] for row in rows.values()][:6] == [
        *["fairseq-beam5"] * 2,
        "fairseq-beam7",
        *["ctranslate2-greedy"] * 3,
    ]
    assert all(row["ratio"] > 0 and row["passes_per_sentence"] >= 1 for row in rows.values())
    single = rows["single-throughput"]
    assert single["f05"] > 0.3 and abs(single["f05"] - single["peer_f05"]) < 0.1

    narrow = torch_models([tmp_path / "speed_models/model"])
    wide = widen(narrow, 4)
    assert wide.stored[0].architecture["encoder_ffn_embed_dim"] == 256
    tokens = torch.tensor([[270, 280, 2]])
    logits = [each.models[0](tokens, torch.tensor([3]), tokens)[0] for each in (narrow, wide)]
    assert torch.allclose(*logits, atol=1e-3)

    again = cli(*arguments, "widening=1", "cases=[single-throughput]")
    assert "finetune-seed1: unchanged" in again.err and len(json.loads(again.out)) == 1


def test_the_gpu_paths_are_rehearsed_at_toy_size(tmp_path):
    result = run(
        "fairseq-gec", "benchmark", "gpu", "-o", tmp_path, env={"CUDA_VISIBLE_DEVICES": ""}
    )
    assert result.stdout.count("| ok ") == 8 and "toy size" in result.stdout
    assert "6 updates" in result.stdout and "within 1% of fairseq" in result.stdout
