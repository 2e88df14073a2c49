"""Chooses between the numpy scorer and the torch one, without importing torch where it is not needed."""

import ctypes
import os
from collections.abc import Mapping
from importlib.util import find_spec

from matcher.arrays import Array
from matcher.scoring.scorer import NumpyScorer, Scorer
from matcher.scoring.variant import Variant


def _has_a_gpu() -> bool:
    """Asks the driver: images and login nodes often have its library and no device."""
    try:
        driver, count = ctypes.CDLL("nvcuda.dll" if os.name == "nt" else "libcuda.so.1"), ctypes.c_int()
        return driver.cuInit(0) == 0 and driver.cuDeviceGetCount(ctypes.pointer(count)) == 0 and count.value > 0
    except (OSError, AttributeError):
        return False


def _means_cpu(device: str) -> bool:
    if device == "cpu" or (device == "auto" and not (_has_a_gpu() and find_spec("torch"))):
        return True
    from matcher.neural.devices import CPU, choose_device

    return choose_device(device) == CPU


def load_scorer(variant: Variant, weights: Mapping[str, Array], device: str) -> Scorer:
    if not variant.siam and _means_cpu(device):
        return NumpyScorer(variant, weights)
    from matcher.neural.gcn import TorchScorer

    return TorchScorer.of(variant, weights, device)
