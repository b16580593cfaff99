"""The device and the number format that suit the hardware."""

import ctypes
import re
import sys
from pathlib import Path

import torch

from fairseq_gec.errors import InputError
from fairseq_gec.network.low_precision import has_int8

PRECISIONS = {"fp32": torch.float32, "bf16": torch.bfloat16, "fp16": torch.float16}
_CUBLAS = "libcublas.so.12"
_ARCH = re.compile(r"(?<=^sm_)\d+")
_INT8_WORK = 10_000_000  # multiplications a step; in a smaller model, converting eats the gain

# cuDNN's attention compiles a kernel for each new shape, and our batches have many.
torch.backends.cuda.enable_cudnn_sdp(False)


def usable_gpus() -> int:
    """None, if one is older than all that this build of torch has kernels for."""
    built = [int(match[0]) for name in torch.cuda.get_arch_list() if (match := _ARCH.search(name))]
    count = torch.cuda.device_count() if torch.cuda.is_available() else 0
    visible = map(torch.cuda.get_device_capability, range(count))
    return count * all(10 * major + minor >= min(built, default=0) for major, minor in visible)


def load_cublas_12() -> bool:
    """Whether it can be had. CTranslate2 is built for CUDA 12, and torch brings 13."""
    in_wheels = (Path(folder, "nvidia/cublas/lib", _CUBLAS) for folder in sys.path)
    try:
        ctypes.CDLL(str(next(filter(Path.is_file, in_wheels), _CUBLAS)), ctypes.RTLD_GLOBAL)
    except OSError:
        return False
    return True


def choose_device(name: str) -> torch.device:
    has_gpu = usable_gpus() > 0
    if name == "cuda" and not has_gpu:
        raise InputError("decode.device=cuda, but torch sees no GPU that it has kernels for.")
    return torch.device("cuda" if has_gpu and name != "cpu" else "cpu")


def choose_precision(precision: str, device: torch.device) -> str:
    if precision != "auto":
        return precision
    if device.type == "cuda":
        major, _ = torch.cuda.get_device_capability(device)
        return "bf16" if major >= 8 else "fp16" if major == 7 else "fp32"
    # Without these instructions bf16 is emulated, and far slower than fp32.
    has_bf16 = torch.cpu._is_avx512_bf16_supported() or torch.cpu._is_amx_tile_supported()
    return "bf16" if has_bf16 else "fp32"


def choose_dtype(precision: str, device: torch.device, work_per_step: int) -> torch.dtype:
    """For drafting, which also has int8."""
    can_int8 = device.type == "cpu" and has_int8()
    if precision == "int8" and not can_int8:
        raise InputError("decode.precision=int8 needs an x86 CPU, and decode.device=cpu.")
    if precision == "int8" or (precision == "auto" and can_int8 and work_per_step >= _INT8_WORK):
        return torch.int8
    return PRECISIONS[choose_precision(precision, device)]
