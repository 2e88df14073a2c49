"""Where a network runs."""

import torch

from matcher.errors import NewsloomError

Device = torch.device


def choose_device(name: str) -> Device:
    if name == "cpu" or (name == "auto" and not torch.cuda.is_available()):
        return torch.device("cpu")
    if not torch.cuda.is_available():
        raise NewsloomError("device cuda was asked for, but PyTorch finds no GPU; use --device cpu or auto")
    return torch.device("cuda")
