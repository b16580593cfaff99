"""Models on a pretrained encoder: with a tiny one of XLM-R's class, and once with the real one."""

import json
import math
import random
import shutil
from dataclasses import replace

import pytest
import torch
import transformers
from commands import ROOT, logged, run
from safetensors.torch import load_file

from fairseq_gec import Corrector, InputError
from fairseq_gec.backends.ensemble import Ensemble
from fairseq_gec.backends.loading import read_group
from fairseq_gec.backends.pytorch import BeamSearch, load_torch
from fairseq_gec.baseline.tiny import write_tiny_encoder
from fairseq_gec.correction.sentences import SentenceCorrector
from fairseq_gec.hub import fetch
from fairseq_gec.models.names import BUNDLED
from fairseq_gec.models.settings import Settings
from fairseq_gec.network.padding import source_batch
from fairseq_gec.network.pretrained import merge_adapters
from fairseq_gec.plugin.architectures import build_model
from fairseq_gec.plugin.muon import MuonConfig, MuonWithAdamW
from fairseq_gec.plugin.teacher import Teacher
from fairseq_gec.text.script import run_script

WRONG, RIGHT = "кіт шо спить але тут", "кіт що спить , але тут"
TOY = [
    *("adapt", "seeds=[1]", "cores=1", "gold.tokenized=true", "decode.threshold=0.3"),
    *("evaluation.tune_threshold=false", "finetune.tokens_per_update=500"),
    *("finetune.checkpoint_every=500", "finetune.options.dropout=0"),
]


@pytest.fixture(scope="module")
def encoder(tmp_path_factory):
    return write_tiny_encoder(tmp_path_factory.mktemp("encoder"), seed=1)


@pytest.fixture(scope="module")
def large_run(encoder, toy_gold, tmp_path_factory):
    output = tmp_path_factory.mktemp("large")
    options = [
        *("start=null", "model=edits_pretrained", f"model.pretrained_encoder={encoder}"),
        *("+model.encoder_embed_dim=32", "+model.encoder_ffn_embed_dim=64", "subwords.size=330"),
        *("finetune.updates=120", "finetune.options.lr=0.01", "+finetune.options.num_workers=1"),
    ]
    run("fairseq-gec", "run", *TOY, toy_gold, *options, f"output={output}")
    return output


def corrected(model, *overrides):
    return Corrector.load(model, overrides).correct(WRONG, tokenized=True).corrected


def test_it_learns_and_stores_only_what_it_trained(large_run):
    assert corrected(large_run / "model") == RIGHT
    [log] = large_run.glob("stages/finetune-seed*/train.log")
    first, *_, last = logged(log.read_text(encoding="utf-8"), "form_loss")
    assert last < first / 2
    weights = load_file(large_run / "model/weights-1.safetensors")
    of_encoder = {name: each for name, each in weights.items() if ".reader.model." in name}
    assert all(name.endswith((".up.weight", ".down.weight")) for name in of_encoder)
    assert of_encoder and all(each.any() for each in of_encoder.values())


def test_merged_adapters_give_the_same_states(large_run):
    ensemble = Ensemble.build(read_group([large_run / "model"]))
    [model], encode = ensemble.models, ensemble.vocabularies.source.encode
    batch = source_batch([encode(WRONG), encode("пес " * 200)], torch.device("cpu"))
    before = model.encoder(**batch)["states"]
    merge_adapters(model)
    assert not any(".down." in name for name, _ in model.encoder.reader.named_parameters())
    assert torch.allclose(model.encoder(**batch)["states"], before, atol=1e-3)


def test_without_adapters_the_upper_layers_are_tuned_slowly(encoder):
    vocabularies = read_group([ROOT / "tests/stored/0.2.0/model"])[0].vocabularies
    options = {"pretrained_encoder": str(encoder), "adapter_rank": 0, "unadapted_layers": 3}
    reader = build_model({"arch": "gec_edits_pretrained", **options}, vocabularies).encoder.reader
    assert {name.split(".")[2] for name in reader.model.state_dict()} == {"3"}
    before = {name: each.clone() for name, each in reader.named_parameters()}
    for each in reader.parameters():
        each.grad = torch.ones_like(each)
    MuonWithAdamW(list(reader.parameters()), MuonConfig(lr=[0.1], pretrained_rate=0.05)).step()
    steps = {name: (before[name] - w).mean().item() for name, w in reader.named_parameters()}
    assert steps["projection.bias"] == pytest.approx(0.1, rel=1e-3)
    assert steps["model.encoder.layer.3.output.dense.weight"] == pytest.approx(0.005, rel=1e-3)


def test_the_edit_bias_raises_the_odds_of_an_edit(large_run):
    def odds(bias):
        [stored] = read_group([large_run / "model"])
        biased = replace(stored, architecture=stored.architecture | {"edit_bias": bias})
        backend = load_torch(Ensemble.build([biased]), Settings.parse().decode)
        return math.expm1(-backend.likelihoods([(["тут"], ["тут"])])[0][-1])

    assert odds(7.0) == pytest.approx(math.e * odds(6.0), rel=0.01)


def test_int8_reads_and_teaches_nearly_as_fp32_does(large_run):
    results = []
    for is_int8 in (False, True):
        ensemble = Ensemble.build(read_group([large_run / "model"]))
        encoder, rng = ensemble.models[0].encoder, random.Random(1)
        if is_int8:
            encoder.quantize(for_training=True)
        texts = [" ".join(rng.choices(WRONG.split(), k=rng.randint(1, 30))) for _ in range(20)]
        sources = list(map(ensemble.vocabularies.source.encode, texts))
        read = encoder.reader(*encoder.inputs(sources, torch.device("cpu"))[-4:])
        alone = encoder.reader(*encoder.inputs(sources[5:6], torch.device("cpu"))[-4:])[0]
        assert torch.allclose(read[5, : len(alone)], alone, atol=0.05 if is_int8 else 1e-4)
        read.square().sum().backward()
        gradients = [each.grad.flatten() for each in encoder.reader.model.parameters()]
        results.append((read.flatten(), torch.cat(gradients)))
    for exact, rounded in zip(*results, strict=True):
        assert 0 < (exact - rounded).norm() < 0.1 * exact.norm()


def test_beam_search_in_bf16_runs_through_the_int8_encoder(large_run):
    ensemble = Ensemble.build(read_group([large_run / "model"]))
    config = Settings.parse(["decode.precision=int8", "decode.beam=2"]).decode
    drafting = load_torch(ensemble, config).search.models
    search = BeamSearch(drafting, ensemble.models, replace(config, precision="bf16"))
    encode = ensemble.vocabularies.source.encode
    [found] = search.best([encode(WRONG)])
    assert run_script(encode(WRONG), found.script) == encode(RIGHT)


def test_a_pupil_doubts_what_its_teacher_doubts_though_its_data_is_clean(cli, large_run, tmp_path):
    words, rng = ["кіт", "шо", "спить", "але", "тут"], random.Random(1)
    texts = {" ".join(["кіт", *rng.choices(words, k=rng.randint(3, 6))]) for _ in range(400)}
    (tmp_path / "copies.tsv").write_text("".join(f"{t}\t{t}\n" for t in sorted(texts)), "utf-8")
    cli(
        *("run", *TOY, f"gold.path={tmp_path}/copies.tsv", "start=null", "adaptation=false"),
        *(f"partner={large_run}/model", "model=edits_tiny", "finetune.updates=60"),
        *(f"+finetune.options.teacher={large_run}/model", "+finetune.options.teacher_weight=0.9"),
        *("finetune.options.lr=0.01", f"output={tmp_path}/pupil"),
    )
    [pupil] = tmp_path.glob("pupil/stages/finetune-seed*/checkpoint_last.pt")
    [copying] = Corrector.load(pupil).sentences.likelihoods([(WRONG.split(), WRONG.split())])
    doubted = [word for word, each in zip(WRONG.split(), copying, strict=False) if each < -0.7]
    assert doubted == ["шо", "але"]
    with pytest.raises(InputError, match="subwords"):
        Teacher(str(large_run / "model"), read_group(["uk"])[0].vocabularies)


def test_the_encoder_may_move_but_not_change(cli, large_run, encoder, tmp_path):
    model = shutil.copytree(large_run / "model", tmp_path / "model")
    description = json.loads((model / "model.json").read_bytes())
    description["architectures"][0]["pretrained_encoder"] = "nobody/nothing"
    (model / "model.json").write_text(json.dumps(description))
    assert corrected(model, f"decode.encoder={encoder}") == RIGHT

    other = write_tiny_encoder(tmp_path / "other", seed=2)
    assert "other weights" in cli("correct", "--model", model, f"decode.encoder={other}").refusal()
    offline = {"env": {"HF_HUB_OFFLINE": "1"}, "stdin": WRONG, "check": False}
    result = run("fairseq-gec", "correct", "--model", model, **offline)
    assert result.returncode == 2 and "hf download nobody/nothing" in result.stderr


def test_it_averages_with_a_small_model_of_the_same_subwords(large_run):
    ensemble = Ensemble.build(read_group([large_run / "model"]))
    ensemble.models.append(build_model({"arch": "gec_edits_tiny"}, ensemble.vocabularies).eval())
    config = Settings.parse(["decode.precision=fp32"]).decode
    pair = [(WRONG.split(), RIGHT.split())]
    ensemble.stored = [*ensemble.stored] * 2
    backends = (load_torch(each, config) for each in (ensemble, *map(ensemble.member, (0, 1))))
    both, *alone = (math.exp(each.likelihoods(pair)[0][-1]) for each in backends)
    assert both == pytest.approx(sum(alone) / 2, rel=1e-3)


def test_a_bundled_large_model_reads_with_the_real_encoder():
    try:
        fetch("FacebookAI/xlm-roberta-base")
    except InputError:
        pytest.skip("the hub cannot be reached")
    ensemble = Ensemble.build(read_group(["uk-large"]))
    assert [bool(each.encoder) for each in ensemble.stored] == [True, False]
    encoder, encode = ensemble.models[0].encoder, ensemble.vocabularies.source.encode
    sources = [encode(each) for each in ("Я знаю , що він прийде .", "Так")]
    inputs = encoder.inputs(sources, torch.device("cpu"))
    *_, tokens, _, firsts, lasts = inputs
    tokenizer = transformers.AutoTokenizer.from_pretrained(fetch("FacebookAI/xlm-roberta-base"))
    assert tokens[0].tolist() == tokenizer.encode("Я знаю, що він прийде.")
    words = [
        tokenizer.decode(tokens[0, a : b + 1]) for a, b in zip(firsts[0], lasts[0], strict=True)
    ]
    assert words == ["Я", "знаю", ",", "що", "він", "прийде", ".", "</s>"]
    corrector = SentenceCorrector([load_torch(ensemble, Settings.parse().decode)])
    [[edit]] = corrector.best([["Я", "знаю", "що", "він", "прийде", "."]])
    assert edit[:3] == (2, 2, ",")


@pytest.mark.parametrize("name", ["uk-large", "uk-fluency-large", "ru-large"])
def test_a_bundled_large_model_is_light_and_fits_its_small_one(name):
    assert sum(path.stat().st_size for path in (BUNDLED / name).iterdir()) < 15e6
    large, small = read_group([name])
    assert large.encoder and small.weights.parent.name == name.removesuffix("-large")


def test_a_small_model_grows_large_and_stays_through_adapting(cli, encoder, toy_gold, tmp_path):
    partner, quick = (
        ROOT / "tests/stored/0.2.0/model",
        [toy_gold, "finetune.updates=3", "gold.sentences=50"],
    )
    large = [f"start={partner}", "model=edits_pretrained", f"model.pretrained_encoder={encoder}"]
    cli("run", *TOY, *quick, *large, f"partner={partner}", f"output={tmp_path}/a")
    cli("run", *TOY, *quick, f"start={tmp_path}/a/model", f"output={tmp_path}/b")
    weights = [
        [load_file(each.weights) for each in read_group([folder])]
        for folder in (tmp_path / "a/model", tmp_path / "b/model", partner)
    ]
    (first, small), (second, kept), (own,) = weights
    assert all(torch.equal(each[name], own[name]) for each in (small, kept) for name in own)
    assert any(not torch.equal(first[name], second[name]) for name in first)
