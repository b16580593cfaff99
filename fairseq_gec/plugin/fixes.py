"""Repairs to fairseq, applied on import. Each has a test in tests/test_fixes.py."""

import argparse
import functools
import multiprocessing
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import torch
from fairseq import options, utils
from fairseq.data import data_utils, iterators
from fairseq.distributed import utils as distributed_utils
from fairseq.file_io import PathManager
from fairseq.optim.amp_optimizer import AMPOptimizer
from fairseq.trainer import Trainer

from fairseq_gec.plugin.task import GecTask
from fairseq_gec.text.output import replacing

Function = Callable[..., Any]

# Checkpoints hold their options as a Namespace. Allowing it keeps `weights_only` on.
torch.serialization.add_safe_globals([argparse.Namespace])


def _wraps(owner: Any, name: str) -> Callable[[Function], None]:
    """Put the decorated function in the place of `owner.name`, which it gets as first argument."""
    original = getattr(owner, name)

    def install(fix: Function) -> None:
        @functools.wraps(original)
        def fixed(*args: Any, **kwargs: Any) -> Any:
            return fix(original, *args, **kwargs)

        setattr(owner, name, fixed)

    return install


@_wraps(data_utils, "batch_by_size")
def _keep_last_batch(batch_by_size: Function, indices: Any, *args: Any, **kwargs: Any) -> Any:
    """fairseq drops the last batch unless its size is a multiple of 8."""
    if not isinstance(indices, np.ndarray):
        indices = np.fromiter(indices, dtype=np.int64)
    if len(indices) == 0:
        return []
    batches = batch_by_size(indices, *args, **kwargs)
    remainder = indices[sum(map(len, batches)) :]
    return [*batches, remainder] if len(remainder) else batches


@_wraps(iterators.EpochBatchIterator, "__init__")
def _fork_loaders(init: Function, *args: Any, **kwargs: Any) -> None:
    """Python's other ways to start a worker would pickle the model, and import fairseq again."""
    multiprocessing.set_start_method("fork", force=True)
    init(*args, **kwargs)


@_wraps(PathManager, "copy")
def _copy_then_rename(copy: Function, src_path: str, dst_path: str, overwrite: bool = False) -> Any:
    """A kill during a plain copy would truncate checkpoint_last.pt or checkpoint_best.pt."""
    if not PathManager.supports_rename(dst_path):
        return copy(src_path, dst_path, overwrite)
    with replacing(Path(dst_path)) as scratch:
        return copy(src_path, str(scratch), overwrite)


@_wraps(distributed_utils, "_broadcast_object_slow")
def _broadcast_config(_: Function, obj: Any, src_rank: int, group: Any, device: Any) -> Any:
    """On resuming, fairseq reads the config from rank 0 with `torch.load`, which refuses it."""
    objects = [obj]
    torch.distributed.broadcast_object_list(objects, src=src_rank, group=group, device=device)
    return objects[0]


@_wraps(distributed_utils, "infer_init_method")
def _allow_torchrun_on_cpu(infer_init_method: Function, cfg: Any, *args: Any, **kw: Any) -> None:
    """Without a GPU, fairseq ignores torchrun's processes or divides by zero."""
    if torch.cuda.is_available() or int(os.environ.get("WORLD_SIZE", 1)) == 1:
        infer_init_method(cfg, *args, **kw)
        return
    cfg.distributed_init_method = "env://"
    cfg.distributed_world_size = int(os.environ["WORLD_SIZE"])
    cfg.distributed_rank = int(os.environ["RANK"])
    cfg.distributed_no_spawn = True
    cfg.distributed_backend = "gloo"
    cfg.ddp_backend = "legacy_ddp"


@_wraps(utils, "import_user_module")
def _accept_imported_plugin(import_user_module: Function, args: Any) -> None:
    """fairseq calls the name "not globally unique" if it finds this package by another path."""
    user_dir = getattr(args, "user_dir", None)
    if user_dir is None or Path(user_dir).name != "fairseq_gec":
        import_user_module(args)


@_wraps(options, "parse_args_and_arch")
def _parse_for_gec(parse: Function, parser: Any, input_args: Any = None, **kwargs: Any) -> Any:
    """Give the task its defaults, and stop `--bf16` from switching to TPU mode."""
    peek = argparse.ArgumentParser(add_help=False, allow_abbrev=False)
    peek.add_argument("--task")
    if peek.parse_known_args(input_args)[0].task != "gec":
        return parse(parser, input_args, **kwargs)
    parser.set_defaults(criterion="edit_weighted_cross_entropy", best_checkpoint_metric="f05")
    parsed = parse(parser, input_args, **kwargs)
    args = parsed[0] if isinstance(parsed, tuple) else parsed
    if getattr(args, "bf16", False):
        args.bf16 = args.memory_efficient_bf16 = args.tpu = False
        args.precision = "bf16"
    return parsed


@_wraps(AMPOptimizer, "step")
def _unscale_once(_: Function, amp: Any) -> None:
    """Clipping unscales through torch's optimiser. fairseq steps its wrapper, so it does again."""
    amp.scaler.step(amp.optimizer)
    amp.scaler.update()


@_wraps(Trainer, "__init__")
def _let_task_configure(init: Function, trainer: Any, cfg: Any, task: Any, *args: Any) -> None:
    """A task cannot reach the trainer's options, on which precision and selection depend."""
    if isinstance(task, GecTask):
        task.configure_training(cfg, args[0])
        task.prepare_ahead(cfg.dataset, args[0])
    init(trainer, cfg, task, *args)
