"""fairseq's traps. Each test fails without its fix."""

import argparse
import math
import shutil

import pytest
import torch
from commands import PLUGIN, ROOT, TEXT_SIZES, logged, run, torch_models, train
from fairseq import checkpoint_utils, tasks, utils
from fairseq.data import data_utils
from fairseq.dataclass.configs import FairseqConfig, GenerationConfig
from fairseq.file_io import PathManager
from fairseq.optim.amp_optimizer import AMPOptimizer
from hydra.core.config_store import ConfigStore

import fairseq_gec.plugin  # noqa: F401
from fairseq_gec import InputError
from fairseq_gec.models.settings import Settings
from fairseq_gec.network import hardware
from fairseq_gec.plugin.architectures import build_model
from fairseq_gec.plugin.muon import FairseqMuon, MuonConfig
from fairseq_gec.plugin.task import GecTask


@pytest.mark.parametrize("count", [0, 1, 5, 13, 16, 29])
def test_no_sentence_is_dropped_from_the_last_batch(count):
    batches = data_utils.batch_by_size(
        range(count), lambda _: 1, max_sentences=16, required_batch_size_multiple=8
    )
    assert [i for batch in batches for i in batch] == list(range(count))


def test_training_and_validation_see_every_sentence(text_training):
    log = text_training[1]
    updates_in_epoch = logged(log, "train_num_updates")[0]
    assert round(logged(log, "train_bsz")[0] * updates_in_epoch) == pytest.approx(1501, abs=1)
    assert logged(log, "valid_bsz")[0] == 14.5  # 24 and 5


def test_checkpoints_load_under_weights_only(text_checkpoint):
    state = torch.load(text_checkpoint, weights_only=True)
    assert isinstance(state["cfg"]["model"], argparse.Namespace)


def test_a_kill_during_a_copy_leaves_the_old_checkpoint(tmp_path, monkeypatch):
    def killed(source, target):
        target = tmp_path / target
        target.write_text("ha")
        raise KeyboardInterrupt

    (tmp_path / "last.pt").write_text("whole")
    monkeypatch.setattr(shutil, "copyfile", killed)
    with pytest.raises(KeyboardInterrupt):
        PathManager.copy("new.pt", str(tmp_path / "last.pt"), overwrite=True)
    assert (tmp_path / "last.pt").read_text() == "whole"


def test_two_cpu_processes_train_and_resume(plain_data, tmp_path):
    launch = ["--nnodes=1", "--nproc-per-node=2", "--rdzv-backend=c10d", "--local-addr=127.0.0.1"]
    launch += ["--rdzv-endpoint=127.0.0.1:0", "-m", "fairseq_cli.train", plain_data, *PLUGIN]
    options = f"--arch gec_transformer_small {TEXT_SIZES} --optimizer adam --max-tokens 200"
    for updates in (2, 4):
        rest = [*options.split(), "--num-workers=0", f"--save-dir={tmp_path}"]
        result = run("torchrun", *launch, *rest, f"--max-update={updates}")
    log = result.stdout + result.stderr
    assert "training on 2 devices" in log and "@ 2 updates)" in log and "@ 4 updates" in log


def test_bf16_is_autocast_and_not_tpu_mode(toy_shard, tmp_path):
    options = "--arch gec_edits_tiny --optimizer muon --max-tokens 300 --max-update 2"
    options += " --max-valid-steps 0 --source-word-dropout 0.1 --label-smoothing 0.1"
    half = train(toy_shard, options, "--bf16", save_dir=tmp_path / "half")
    full = train(toy_shard, options, "--precision fp32", save_dir=tmp_path / "full")
    assert "computing in bf16" in half
    losses = [logged(log, "train_loss")[0] for log in (half, full)]
    assert losses[0] != losses[1] and losses[0] == pytest.approx(losses[1], rel=0.05)
    weights = torch.load(tmp_path / "half/checkpoint_last.pt")["model"]
    assert {weight.dtype for weight in weights.values()} == {torch.float32}


@pytest.mark.parametrize(
    "imports",
    [
        "import fairseq, fairseq_gec",
        "import fairseq_gec.plugin, fairseq",
    ],
)
def test_either_import_order_registers_the_task(imports, tmp_path):
    (tmp_path / "fairseq_gec").symlink_to(ROOT / "fairseq_gec")  # the same package, by another path
    code = (
        f"{imports}; import argparse;"
        f"fairseq.utils.import_user_module(argparse.Namespace(user_dir='{tmp_path}/fairseq_gec'));"
        "print('gec' in fairseq.tasks.TASK_REGISTRY)"
    )
    assert run("python", "-c", code).stdout.strip() == "True"


def test_fairseq_is_imported_only_where_a_model_runs_and_then_quietly():
    code = (
        "import sys, logging, fairseq_gec.cli.correct, fairseq_gec.cli.run;"
        "print('fairseq' in sys.modules or 'torch' in sys.modules);"
        "fairseq_gec.Corrector.load(); print(logging.root.level, logging.root.handlers)"
    )
    result = run("python", "-c", code)
    assert (result.stdout, result.stderr) == ("False\n30 []\n", "")


def test_our_configs_do_not_collide_with_those_that_fairseq_stores():
    assert Settings.parse(["tokenizer=moses"]).tokenizer.name == "moses"
    assert "moses.yaml" in ConfigStore.instance().list("tokenizer")


def test_one_models_sizes_do_not_leak_into_the_next(text_checkpoint):
    vocabularies = torch_models([text_checkpoint]).vocabularies
    model = build_model({"arch": "gec_transformer_small"}, vocabularies)
    assert (len(model.encoder.layers), model.encoder.embed_tokens.embedding_dim) == (3, 256)


def test_a_checkpoint_needs_no_data_folder(toy_checkpoints, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copy(toy_checkpoints[0], "moved.pt")
    assert fairseq_gec.Corrector.load("moved.pt").correct("Київ - місто.").edits


def test_mixed_forms_are_refused(toy_checkpoints):
    edits = torch_models(toy_checkpoints[:1])
    models = [*edits.models, build_model({"arch": "gec_transformer_small"}, edits.vocabularies)]
    with pytest.raises(InputError, match="mixes"):
        GecTask.from_vocabularies(edits.vocabularies).build_generator(models, GenerationConfig())


def test_generation_refuses_a_checkpoint_of_other_data(plain_data, toy_checkpoints):
    task = tasks.setup_task(argparse.Namespace(task="gec", data=str(plain_data)))
    with pytest.raises(InputError, match="Checkpoint 1 .* other dictionaries"):
        checkpoint_utils.load_model_ensemble(utils.split_paths(str(toy_checkpoints[0])), task=task)


def test_output_is_not_cut_at_200_pieces(text_checkpoint):
    ensemble = torch_models([text_checkpoint])
    task = GecTask.from_vocabularies(ensemble.vocabularies)
    generator = task.build_generator(ensemble.models, GenerationConfig(beam=1, min_len=300))
    source = torch.tensor([[4] * 300 + [2]])
    sample = {"net_input": {"src_tokens": source, "src_lengths": torch.tensor([301])}}
    assert len(task.inference_step(generator, ensemble.models, sample)[0][0]["tokens"]) > 300


@pytest.mark.parametrize("has_overflow", [False, True])
def test_amp_unscales_once_and_skips_an_overflow(has_overflow):
    def trained(is_scaled):
        torch.manual_seed(1)
        layer, cfg = torch.nn.Linear(16, 16), FairseqConfig(optimizer=MuonConfig(lr=[0.1]))
        start, muon = (
            layer.weight.detach().clone(),
            FairseqMuon(cfg.optimizer, [*layer.parameters()]),
        )
        amp = AMPOptimizer(cfg, None, muon)
        amp._grad_scaler = torch.amp.GradScaler("cpu", enabled=is_scaled)
        amp.backward(layer(torch.randn(4, 16)).sum() * (math.inf if has_overflow else 1))
        amp.clip_grad_norm(1.0)
        amp.step()
        return start, layer.weight, muon.optimizer.state[layer.weight].get("mean")

    start, weight, momentum = trained(True)
    assert (
        torch.equal(start, weight) if has_overflow else torch.allclose(momentum, trained(False)[2])
    )


@pytest.mark.parametrize(("capability", "count"), [((7, 0), 0), ((7, 5), 2), ((12, 0), 2)])
def test_a_gpu_that_torch_has_no_kernels_for_is_not_chosen(monkeypatch, capability, count):
    facts = {"is_available": True, "device_count": 2, "get_device_capability": capability}
    for name, value in (facts | {"get_arch_list": ["sm_75", "sm_100", "compute_120"]}).items():
        monkeypatch.setattr(torch.cuda, name, lambda *_, value=value: value)
    assert hardware.usable_gpus() == count
    assert hardware.choose_device("auto").type == ("cuda" if count else "cpu")


def test_int8_is_not_tried_on_arm(monkeypatch):
    monkeypatch.setattr("platform.machine", lambda: "aarch64")
    assert hardware.choose_dtype("auto", torch.device("cpu"), 10**9) != torch.int8
