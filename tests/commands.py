"""Running the real commands, and the toy data that they run on."""

import json
import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[1]
PLUGIN = ["--user-dir", "fairseq_gec", "--task", "gec"]
TEXT_SIZES = " ".join(
    f"--{side}-{option}"
    for side in ("encoder", "decoder")
    for option in ("layers 2", "embed-dim 48", "ffn-embed-dim 96", "attention-heads 2")
)
TOY_RECIPE = [
    "demo",
    "seeds=[1,2]",
    "cores=1",
    "gold.sentences=1500",
    "noise.spell.aspell_words=200",
    "subwords.size=700",
    "pretrain.updates=20",
    "pretrain.checkpoint_every=10",
    "pretrain.tokens_per_update=600",
    "pretrain.options.warmup_updates=5",
    "finetune.updates=60",
    "finetune.tokens_per_update=1000",
]
TOY_BASELINE = [
    "baseline_demo",
    "cores=1",
    "gold.tokenized=true",
    "gold.held_out=0.05",
    "noise.spell.aspell_words=20",
    "subwords.size=330",
    "baseline.sizes={d_model:48,d_kv:12,d_ff:64,num_layers:1,num_decoder_layers:1}",
    "pretrain.updates=10",
    "finetune.updates=400",
    "finetune.options.learning_rate=0.008",
    "finetune.checkpoint_every=200",
]


def command_line(name, *arguments):
    return [sys.executable if name == "python" else Path(sys.executable).with_name(name)] + [
        str(argument) for argument in arguments
    ]


def run(name, *arguments, stdin=None, cwd=ROOT, env=None, check=True):
    result = subprocess.run(
        command_line(name, *arguments),
        input=stdin,
        cwd=cwd,
        env={**os.environ, "OMP_NUM_THREADS": "1", **(env or {})},
        capture_output=True,
        encoding="utf-8",
    )
    assert not check or result.returncode == 0, result.stdout[-2000:] + result.stderr[-3000:]
    return result


def train(data, *options, save_dir, **keywords):
    common = f"--num-workers 0 --log-format json {' '.join(options)}".split()
    result = run("fairseq-train", data, *PLUGIN, "--save-dir", save_dir, *common, **keywords)
    return result.stdout + result.stderr


def logged(log, key):
    """The values of one statistic in a JSON training log."""
    lines = [line[line.index('{"epoch"') :] for line in log.splitlines() if f'"{key}"' in line]
    return [float(json.loads(line)[key]) for line in lines]


def printed(output, letter):
    """The texts of fairseq's `D-3`, `T-3`... lines, as a list for each sentence."""
    found = {}
    for line in output.splitlines():
        if line.startswith(f"{letter}-"):
            found.setdefault(int(line[2 : line.index("\t")]), []).append(line.split("\t")[-1])
    return [found[i] for i in sorted(found)]


def assert_same_corpora_and_weights(run_folder, whole_run):
    import torch

    shards = list(run_folder.glob("stages/*-corpus-*/shard*/*"))
    checkpoints = list(run_folder.glob("stages/*-seed*/checkpoint_last.pt"))
    assert shards and checkpoints
    for path in shards:
        assert path.read_bytes() == (whole_run / path.relative_to(run_folder)).read_bytes(), path
    for path in checkpoints:
        twin = whole_run / path.relative_to(run_folder)
        ours, whole = (torch.load(each, weights_only=False)["model"] for each in (path, twin))
        assert all(torch.equal(ours[name], whole[name]) for name in whole), path


def toy_pair(rng):
    """A language with three errors: a misspelling, a filler, and a missing comma."""
    fixes = {"шо": "що", "ну": "", "але": ", але"}
    words = rng.sample(["кіт", "пес", "спить", "біжить", "тут", "там", *fixes], rng.randint(2, 5))
    return " ".join(words), " ".join(" ".join(fixes.get(word, word) for word in words).split())


def torch_models(names):
    from fairseq_gec.backends.ensemble import Ensemble
    from fairseq_gec.backends.loading import read_group

    return Ensemble.build(read_group(names))
