"""Where a network runs."""

import gc
import logging
from collections.abc import Callable
from functools import cache
from typing import TypeVar

import torch

from matcher.errors import NewsloomError

log = logging.getLogger(__name__)

Device = torch.device
CPU = torch.device("cpu")
_Result = TypeVar("_Result")
# cuBLAS, cuDNN and the driver each say it in their own way, as a plain RuntimeError.
_OUT_OF_MEMORY = ("out of memory", "ALLOC_FAILED")


@cache
def _gpu_trouble() -> str | None:
    """It runs a kernel, since `is_available` is also true of a card that this build of torch has no code for."""
    if not torch.cuda.is_available():
        return "PyTorch finds no GPU"
    try:
        square = torch.ones(2, 2, device="cuda")
        (square @ square).sum().item()
    except (RuntimeError, AssertionError) as error:
        trouble = f"PyTorch cannot use the GPU ({str(error).strip().splitlines()[0]})"
        log.warning(trouble)
        return trouble
    return None


def choose_device(name: str) -> Device:
    if name == "cpu" or (name == "auto" and _gpu_trouble()):
        return CPU
    if trouble := _gpu_trouble():
        raise NewsloomError(f"device cuda was asked for, but {trouble}; use --device cpu or auto")
    return torch.device("cuda")


def is_out_of_memory(error: RuntimeError) -> bool:
    return isinstance(error, torch.cuda.OutOfMemoryError) or any(words in str(error) for words in _OUT_OF_MEMORY)


def or_on_cpu(device: Device, work: Callable[[Device], _Result]) -> _Result:
    """If the GPU runs out of memory, the work is asked for again on the CPU."""
    try:
        return work(device)
    except RuntimeError as error:
        if device == CPU or not is_out_of_memory(error):
            raise
    log.warning("the GPU is out of memory, so this goes on with the CPU")
    gc.collect()
    torch.cuda.empty_cache()
    return work(CPU)
