"""The plugin, through fairseq's own commands."""

import argparse
import random
import re
import shutil
from dataclasses import replace
from pathlib import Path

import pytest
import torch
from commands import PLUGIN, ROOT, logged, printed, run, torch_models, train
from fairseq.criterions.label_smoothed_cross_entropy import LabelSmoothedCrossEntropyCriterion

import fairseq_gec.plugin  # noqa: F401  (before fairseq, as a user's program would)
from fairseq_gec.languages.language import Language
from fairseq_gec.languages.word_features import WordFeatures
from fairseq_gec.models.vocabularies import Vocabularies
from fairseq_gec.network.padding import pad, source_batch
from fairseq_gec.plugin.architectures import build_model
from fairseq_gec.plugin.criterion import EditWeightedCrossEntropy
from fairseq_gec.plugin.precision import choose_precision
from fairseq_gec.plugin.task import GecConfig, GecTask
from fairseq_gec.plugin.word_dropout import drop_words
from fairseq_gec.text.vocabulary import EOS, PAD, SPECIALS, UNK, Vocabulary

CPU = torch.device("cpu")


def vocabularies_of(size):
    vocabulary = Vocabulary((*SPECIALS, *map(str, range(size - len(SPECIALS)))))
    return Vocabularies(vocabulary, vocabulary, Language())


def parameters(model):
    return sum(weight.numel() for weight in model.parameters())


def joined(paths):
    return ":".join(map(str, paths))


def test_the_big_model_has_the_papers_size():
    with torch.device("meta"):
        model = build_model({"arch": "gec_transformer_big"}, vocabularies_of(32000))
    assert round(parameters(model) / 1e6) == 275


def test_the_text_form_learns_and_the_best_checkpoint_has_the_best_f05(text_training):
    folder, log = text_training
    scores = logged(log, "valid_f05")
    best = torch.load(folder / "checkpoint_best.pt")["extra_state"]["val_loss"]
    assert scores[0] < best == max(scores) > 95


def test_generate_corrects_all_13_sentences_with_an_ensemble(plain_data, text_training, toy_text):
    paths = [text_training[0] / f"checkpoint{name}.pt" for name in ("_best", "_last", "10")]
    out = run("fairseq-generate", plain_data, *PLUGIN, "--path", joined(paths), "--nbest", 2).stdout
    hypotheses = printed(out, "D")
    assert [len(each) for each in hypotheses] == [2] * 13
    targets = (toy_text / "test.good").read_text(encoding="utf-8").splitlines()
    assert sum(h[0] == target for h, target in zip(hypotheses, targets, strict=True)) >= 12


def test_interactive_with_the_text_form(plain_data, text_checkpoint):
    options = [
        plain_data,
        *PLUGIN,
        "--path",
        text_checkpoint,
        "--buffer-size",
        8,
        "--batch-size",
        8,
    ]
    out = run("fairseq-interactive", *options, stdin="кіт ну спить але шо\nшо тут\n").stdout
    assert printed(out, "D") == [["кіт спить , але що"], ["що тут"]]


def test_generate_prints_distinct_texts_for_the_edits_form(toy_shard, toy_checkpoints):
    options = ["--path", joined(toy_checkpoints), "--gen-subset", "valid", "--nbest", 3]
    out = run("fairseq-generate", toy_shard, *PLUGIN, *options, "--post-process", "sentencepiece")
    lines = next(toy_shard.parents[1].glob("gold-*/valid.tsv")).read_text(encoding="utf-8")
    targets = [line.split("\t")[1] for line in lines.splitlines()]
    assert [each[0] for each in printed(out.stdout, "T")] == targets
    hypotheses = printed(out.stdout, "D")
    assert len(hypotheses) == len(targets) and all(len(set(each)) == 3 for each in hypotheses)
    assert sum(h[0] == target for h, target in zip(hypotheses, targets, strict=True)) > 5


def test_interactive_agrees_with_the_corrector_and_decodes_bytes(toy_shard, toy_checkpoints):
    lines = ["Я живу в 東京 🙂 .", "Київ - столиця .", "", "так " * 150 + "кінець"]
    options = [
        "--path",
        joined(toy_checkpoints),
        "--beam",
        1,
        "--buffer-size",
        4,
        "--batch-size",
        4,
    ]
    out = run("fairseq-interactive", toy_shard, *PLUGIN, *options, stdin="\n".join(lines)).stdout
    first, second, _, long = (each[0] for each in printed(out, "D"))
    assert "東京 🙂" in first and long.count("так") > 140 and "кінець" in long
    corrector = fairseq_gec.Corrector.load(toy_checkpoints)
    assert second == corrector.correct(lines[1], tokenized=True).corrected == "Київ — столиця ."


@pytest.mark.parametrize("arch", ["gec_edits_tiny", "gec_transformer_small"])
def test_hydra_train_builds_the_same_model(arch, toy_shard, tmp_path):
    overrides = [
        f"task.data='{toy_shard}'",
        f"model._name={arch}",
        f"checkpoint.save_dir={tmp_path}",
        f"hydra.run.dir={tmp_path}",
        "optimization.max_update=2",
        "dataset.max_tokens=300",
        "dataset.num_workers=0",
        "dataset.max_valid_steps=0",
    ]
    config = ["--config-dir", ROOT / "conf/fairseq", "--config-name", "gec"]
    log = run("fairseq-hydra-train", *config, *overrides).stdout
    trained = torch_models([tmp_path / "checkpoint_best.pt"])
    expected = parameters(build_model({"arch": arch}, trained.vocabularies))
    assert f"model params: {expected:,}" in log and parameters(trained.models[0]) == expected


def test_the_plugin_works_from_an_installed_wheel(toy_shard, tmp_path):
    source, site = tmp_path / "source", tmp_path / "site"
    ignored = shutil.ignore_patterns(".*", "__pycache__", "runs", "build", "*.egg-info")
    shutil.copytree(ROOT, source, symlinks=True, ignore=ignored)
    flags = ["--no-deps", "--no-build-isolation", "--no-index"]
    run("python", "-m", "pip", "install", *flags, "--target", site, source)
    # fairseq looks for `--user-dir fairseq_gec` beside itself.
    shutil.copytree(Path(fairseq_gec.plugin.fixes.utils.__file__).parent, site / "fairseq")
    elsewhere = {"cwd": tmp_path, "env": {"PYTHONPATH": str(site)}}
    options = "--arch gec_edits_tiny --optimizer adam --max-tokens 300 --max-update 1"
    log = train(toy_shard, options, save_dir=tmp_path, **elsewhere)
    assert "model params: " in log and logged(log, "valid_f05")
    code = (
        "import fairseq_gec as g; from fairseq_gec.recipes.recipe import load_recipe;"
        "load_recipe('demo'); c = g.Corrector.load();"
        "print(g.__file__, c.correct('Київ - місто.').corrected)"
    )
    out = run("python", "-c", code, **elsewhere).stdout
    assert re.match(f"{site}.* Київ — місто.", out)


@pytest.mark.parametrize("arch", ["gec_edits_tiny", "gec_transformer_small"])
def test_edit_weight_multiplies_the_loss_of_edits_alone(arch):
    vocabularies = vocabularies_of(20)
    task, model = (
        GecTask.from_vocabularies(vocabularies),
        build_model({"arch": arch}, vocabularies).eval(),
    )

    def loss(target, weight):
        net_input = source_batch([[5, 6, 7]], CPU) | {
            "prev_output_tokens": pad([[EOS, *target]], CPU)
        }
        sample = {"net_input": net_input, "target": pad([[*target, EOS]], CPU), "ntokens": 4}
        criterion = EditWeightedCrossEntropy(task, 0.1, weight, 0)
        return criterion(model, model.training_sample(sample, vocabularies))[0].item()

    assert loss([5, 6, 7], 3) == loss([5, 6, 7], 1)
    for target in ([5, 9, 7], [5, 7]):
        of_edits = loss(target, 1) - loss(target, 0)
        assert of_edits > 0
        assert loss(target, 3) == pytest.approx(loss(target, 1) + 2 * of_edits, rel=1e-4)


@pytest.mark.parametrize("precision", ["fp32", "bf16"])
@pytest.mark.parametrize("arch", ["gec_edits_tiny", "gec_transformer_small"])
def test_fairseqs_own_criterion_gives_the_same_likelihood(arch, precision):
    torch.manual_seed(0)
    vocabularies = vocabularies_of(20)
    task, model = GecTask.from_vocabularies(vocabularies), build_model({"arch": arch}, vocabularies)
    task.precision = precision
    net_input = source_batch([[5, 6, 7]], CPU) | {"prev_output_tokens": pad([[EOS, 5, 9, 7]], CPU)}
    sample = {"net_input": net_input, "target": pad([[5, 9, 7, EOS]], CPU), "ntokens": 4}
    stock = LabelSmoothedCrossEntropyCriterion(task, False, 0.1)
    loss, _, theirs = task.valid_step(sample, model, stock)
    _, _, ours = task.valid_step(sample, model, EditWeightedCrossEntropy(task, 0.1, 1, 0))
    # Ours does not rule impossible steps out while it trains, so the edits form pays a little more.
    assert loss.isfinite() and ours["nll_loss"] == pytest.approx(float(theirs["nll_loss"]), rel=0.2)
    stock(model, model.training_sample(sample, vocabularies))[0].backward()
    assert all(weight.grad.isfinite().all() for weight in model.parameters())


@pytest.mark.parametrize("count", [1, 2, 7])
def test_a_sentence_is_encoded_alike_alone_and_in_any_batch(count):
    torch.manual_seed(0)
    rng, vocabulary = random.Random(count), Vocabulary((*SPECIALS, "▁він", "▁зна", "▁,", "є", "ю"))
    vocabularies = Vocabularies(vocabulary, vocabulary, Language.load("uk"))
    encoder = build_model(
        {"arch": "gec_edits_words", "encoder_layers": 2}, vocabularies
    ).encoder.eval()
    sources = [rng.choices(range(4, 9), k=rng.randint(0, 12)) for _ in range(count)]
    together = encoder(**source_batch(sources, CPU))["states"]
    for source, states in zip(sources, together, strict=True):
        [alone] = encoder(**source_batch([source], CPU))["states"]
        assert torch.allclose(states[: len(alone)], alone, atol=1e-4)


def test_word_dropout_hides_whole_words():
    torch.manual_seed(0)
    vocabulary = Vocabulary((*SPECIALS, "▁a", "b"))
    dropped = drop_words(pad([[4, 5] * 500 + [EOS], [4, EOS]], CPU), vocabulary, 0.2)
    words = [tuple(word) for word in dropped[0, :-1].view(-1, 2).tolist()]
    assert set(words) == {(4, 5), (UNK, UNK)} and 70 < words.count((UNK, UNK)) < 130
    assert dropped[1, 1:3].tolist() == [EOS, PAD]


def feature_names(features, text):
    words, _ = features.of_sentence(text.split())
    return [{name for i, name in enumerate(features.names) if bits >> i & 1} for bits in words]


def test_the_second_feature_set_tells_agreement_and_keeps_the_first_ones_numbers():
    first = WordFeatures(Language.load("ru"))
    second = WordFeatures(replace(Language.load("ru"), feature_set=2))
    assert second.names[: len(first)] == first.names
    words = feature_names(second, "новая книга ‒ новый книгу")
    told = [word - set(first.names) for word in words]
    assert {"agrees-right", "nomn:femn", "likeliest:ADJF"} <= told[0]
    assert told[2] == {"dash"}
    assert "clashes-right" in told[3] and "clashes-left" in told[4]


def test_word_features_tell_what_the_dictionary_knows():
    features = WordFeatures(Language.load("uk"))
    known, unknown, first, _ = feature_names(features, "Столи незнаю будь який")
    assert {"known", "capital", "NOUN", "plur", "0:consonant", "-1:vowel"} <= known
    assert "unknown" in unknown and "hyphen-right" in first


@pytest.mark.parametrize(("major", "expected"), [(9, "bf16"), (7, "fp16"), (6, "fp32")])
def test_precision_follows_the_gpu(monkeypatch, major, expected):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr(torch.cuda, "device_count", lambda: 1)
    monkeypatch.setattr(torch.cuda, "get_arch_list", lambda: ["sm_60"])
    monkeypatch.setattr(torch.cuda, "get_device_capability", lambda _: (major, 0))
    assert choose_precision("auto", torch.device("cuda")) == expected
    common = argparse.Namespace(bf16=False, fp16=False, amp=False, cpu=False)
    checkpoint = argparse.Namespace(best_checkpoint_metric="loss")
    task = GecTask(GecConfig(), None, None, vocabularies_of(9))
    task.configure_training(
        argparse.Namespace(common=common, checkpoint=checkpoint), torch.nn.Module()
    )
    assert common.amp == (expected == "fp16")
