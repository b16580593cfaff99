import json
import re
import shlex
import shutil
import sys
from dataclasses import asdict
from pathlib import Path
from statistics import mean

import pytest
from commands import TOY_RECIPE

from fairseq_gec import Corrector, Scorer
from fairseq_gec.backends.loading import read_group
from fairseq_gec.recipes.recipe import load_recipe, names_in
from fairseq_gec.text.m2 import read_m2


def dry_run(cli, *arguments):
    outcome = cli("run", *arguments, "dry_run=true")
    assert outcome.status == 0, outcome.err
    return [shlex.split(line) for line in outcome.out.splitlines()[1:]]


def value(command, flag):
    return command[command.index(flag) + 1]


def built(outcome):
    assert outcome.status == 0, outcome.err
    stages = [line for line in outcome.err.splitlines() if line.startswith("[")]
    return [line.split()[1] for line in stages if not line.endswith("unchanged")]


def test_the_report_has_each_seed_their_mean_and_the_ensemble(toy_run):
    scores = json.loads((toy_run / "report.json").read_text())["scores"]["held-out"]
    assert list(scores) == ["seed 1", "seed 2", "mean", "ensemble"]
    assert scores["mean"]["f05"] == pytest.approx(mean(scores[f"seed {n}"]["f05"] for n in (1, 2)))
    assert f"{100 * scores['ensemble']['f05']:.2f}" in (toy_run / "report.md").read_text()
    page = (toy_run / "report.html").read_text(encoding="utf-8")
    assert all(part in page for part in ("Training loss", "Validation F0.5", "edit threshold"))


def test_the_model_folder_alone_gives_the_reported_score(toy_run, tmp_path):
    reported = json.loads((toy_run / "report.json").read_text())["scores"]["held-out"]["ensemble"]
    corrector = Corrector.load(shutil.copytree(toy_run / "model", tmp_path / "moved"))
    gold = read_m2(next(toy_run.glob("stages/evaluation-*/held-out.m2")))
    corrections = corrector.correct([" ".join(each.words) for each in gold], tokenized=True)
    assert Scorer(gold).score([each.corrected for each in corrections]).f05 == reported["f05"] > 0.1
    assert corrector.config.decode.threshold == reported["threshold"]


def test_only_stages_whose_inputs_changed_run_again(cli, toy_run, tmp_path):
    output = shutil.copytree(toy_run, tmp_path / "copy")
    assert built(cli("run", output / "config.yaml", f"output={output}", "cores=2")) == []
    assert built(cli("run", *TOY_RECIPE, f"output={output}", "seeds=[2]")) == ["evaluation"]
    assert [path.name for path in output.glob("model/weights*")] == ["weights-1.safetensors"]
    changed = cli("run", *TOY_RECIPE, f"output={output}", "seeds=[2]", "finetune.updates=2")
    assert built(changed) == ["finetune-seed2", "evaluation"]


def test_the_paper_recipe_runs_at_reduced_size_by_overrides_alone(cli, stanza_model, tmp_path):
    words = ["ми", "купили", "хліб", "і", "молоко", "вони", "пішли", "додому"]
    text = [f"Знаю, {a} {b} {c}. Вони {c} {a} {b}!" for a in words for b in words for c in words]
    (tmp_path / "uk.txt").write_text("\n".join(text), encoding="utf-8")
    (tmp_path / "valid.m2").write_text("S Ми пішли\nA 2 2|||M|||.|||REQUIRED|||-NONE-|||0\n")
    sizes = {"layers": 1, "embed_dim": 16, "ffn_embed_dim": 32, "attention_heads": 2}
    outcome = cli(
        "run",
        "uk_paper",
        *(f"model.{side}_{key}={sizes[key]}" for side in ("encoder", "decoder") for key in sizes),
        *(f"{p}.{s}" for p in ("pretrain", "finetune") for s in ("updates=2", "corpus.shards=1")),
        *("seeds=[1]", "text.sentences=200", "gold.sentences=9", "subwords.size=400", "cores=1"),
        f"text.path={tmp_path / 'uk.txt'}",
        f"tokenizer.model={stanza_model}",
        "~noise.round_trip",
        f"evaluation.m2={tmp_path / 'valid.m2'}",
        f"output={tmp_path / 'run'}",
    )
    assert built(outcome)[-3:] == ["pretrain-seed1", "finetune-seed1", "evaluation"]
    [gold] = tmp_path.glob("run/stages/gold-*")
    assert (gold / "valid.tsv").read_bytes() == (gold / "train.tsv").read_bytes()
    assert Corrector.load(tmp_path / "run/model").config.decode.beam == 5


def test_the_paper_recipe_keeps_the_papers_settings(cli):
    recipe = load_recipe("uk_paper", ["text.path=uk.txt.xz"])
    spell, round_trip = recipe.noise_sources().values()
    assert (round_trip.rate, recipe.language.translators[0]) == (0.1, "Helsinki-NLP/opus-mt-uk-en")
    operations = {"replace": 0.65, "insert": 0.1, "delete": 0.1, "swap": 0.1, "recase": 0.05}
    assert asdict(spell.tokens) == {"mean": 0.15, "deviation": 0.2, "operations": operations}
    operations = dict.fromkeys(("replace", "insert", "delete", "swap"), 0.25)
    assert asdict(spell.characters) == {"mean": 0.02, "deviation": 0.01, "operations": operations}
    assert (spell.suggestions, spell.aspell_mode) == (10, "normal")
    assert (recipe.tokenizer.name, recipe.text.sentences) == ("stanza", 35_000_000)
    assert (recipe.subwords.size, recipe.gold.held_out) == (32000, 0)
    assert not recipe.evaluation.tune_threshold
    decode = {"beam": 5, "threshold": 0, "known_words_only": False, "max_edit_words": None}
    assert recipe.decode.stored() == decode | {
        "dictionary_repairs": False,
        "drop_repetitions": True,
        "passes": 1,
        "word_threshold": 0,
        "form_threshold": 0.6,
        "lexicons": [],
    }
    corpora = [
        (p.corpus.text, p.corpus.noised_gold, p.corpus.gold) for p in recipe.phases().values()
    ]
    assert corpora == [(1, 0, 0), (0, 0, 1)]

    commands = dry_run(cli, "uk_paper")
    assert [value(command, "--seed") for command in commands] == list("112233")
    both = "--arch gec_transformer_big --encoder-embed-dim 1024 --dropout 0.3 --clip-norm 1.0"
    both += " --criterion label_smoothed_cross_entropy --label-smoothing 0.1"
    both += " --source-word-dropout 0.0"
    pretrain = "--optimizer adam --lr 0.0005 --lr-scheduler inverse_sqrt --warmup-updates 4000"
    finetune = "--optimizer adafactor --lr 3e-05 --lr-scheduler fixed"
    for command, own in zip(commands, [pretrain, finetune] * 3, strict=True):
        flags = f"{both} {own}".split()
        assert [value(command, flag) for flag in flags[::2]] == flags[1::2]
    assert value(commands[1], "--finetune-from-model").endswith("checkpoint_best.pt")


@pytest.mark.parametrize("gpus", [0, 1, 2, 8])
def test_tokens_per_update_do_not_depend_on_the_gpus(cli, gpus, tmp_path):
    command = dry_run(cli, "uk_paper", f"gpus={gpus}", f"output={tmp_path / 'run'}")[0]
    flags = ("--max-tokens", "--update-freq", "--distributed-world-size")
    tokens, batches, devices = (int(value(command, flag)) for flag in flags)
    assert tokens * batches * devices == 32000 and devices == max(gpus, 1)
    assert not (tmp_path / "run").exists()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["nonesuch"], "uk_paper"),
        (["uk_laptop"], "text.path"),
        (["uk_laptop", "text.path=absent.txt"], "absent.txt"),
        (["demo", "pretrain.updatse=5"], "pretrain.updatse"),
        (["demo", "+colour=red"], "colour"),
        (["demo", "+noise.spell.colour=red"], "colour"),
        (["demo", "+pretrain.options.colour=red"], "--colour"),
        (["demo", "pretrain.updates=many"], "pretrain.updates"),
        (["demo", "model=huge"], "edits_big"),
        (["demo", "language.aspell=xx"], "aspell-xx"),
        (["demo", "language.morphology=xx"], "xx"),
        (["demo", "gpus=99"], "gpus=99"),
        (["demo", "gold.source=two", "gold.target=three"], "two has 2 lines, but three has 3"),
        (["demo", "gold.path=absent.tsv"], "absent.tsv"),
        (["demo", "evaluation.m2=two"], "line 1"),
        (["demo", "output=."], "not a run's folder"),
        (["adapt", "start=absent"], "No model absent"),
    ],
)
def test_wrong_input_is_refused_before_any_work(cli, tmp_path, monkeypatch, arguments, cause):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "two").write_text("a\nb\n")
    (tmp_path / "three").write_text("a\nb\nc\n")
    assert cause in cli("run", *arguments).refusal()
    assert sorted(path.name for path in tmp_path.iterdir()) == ["three", "two"]


@pytest.mark.parametrize("module", ["aspell", "ua_gec"])
def test_a_missing_extra_is_named(cli, tmp_path, monkeypatch, module):
    monkeypatch.setitem(sys.modules, module, None)
    assert ".[aspell]" in cli("run", "demo", f"output={tmp_path}").refusal()


def test_a_config_of_the_first_release_still_runs(cli):
    assert len(dry_run(cli, Path(__file__).with_name("config_0.1.0.yaml"))) == 6


def test_a_bundled_model_is_adapted_to_new_gold(cli, tmp_path):
    nouns = ["кіт", "пес", "брат", "друг", "учень", "лікар", "сусід", "батько", "водій", "гість"]
    verbs = ["спить", "біжить", "читає", "пише", "їде", "стоїть", "чекає", "мовчить"]
    pairs = [f"Тут {noun} {verb}.\tТут {noun} {verb}!" for noun in nouns for verb in verbs]
    (tmp_path / "gold.tsv").write_text("\n".join(pairs), encoding="utf-8")
    small = ["finetune.tokens_per_update=1500", "cores=1"]
    outcome = cli("run", "adapt", f"gold.path={tmp_path}/gold.tsv", f"output={tmp_path}/o", *small)
    assert "subwords" not in built(outcome)
    texts = ["Тут студент співає.", "Київ - столиця України."]
    learned, kept = (each.corrected for each in Corrector.load(tmp_path / "o/model").correct(texts))
    assert learned == "Тут студент співає!" and "Київ — столиця" in kept
    assert (tmp_path / "o/model/spelling.json").is_file()
    assert "| start " in outcome.out and "result is better than the start" in outcome.out
    own, start = (read_group([each])[0].decode for each in (tmp_path / "o/model", "uk"))
    assert own == start  # twelve sentences move no threshold


def test_every_recipe_is_listed_and_takes_the_common_keys(cli):
    listed = re.findall(r"(?m)^  (\w+) +\S", cli("run", "--help").out.partition("recipes:")[2])
    assert listed == [*names_in("recipe"), "refit", *names_in("table")]
    assert cli("run", "refit", "labels=a.jsonl", "cores=1", "dry_run=true").status == 0
