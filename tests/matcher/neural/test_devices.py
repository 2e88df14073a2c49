"""With no GPU: a CPU with an index stands in for one, and its failures are raised by hand."""

import numpy as np
import pytest
import torch

from matcher.errors import NewsloomError
from matcher.neural import devices
from matcher.neural.gcn import PairNetwork, TorchScorer
from matcher.optional.dc_match.network import HeadlineModel, HeadlineNetwork, load_pretrained
from matcher.scoring import loading, scorer
from matcher.scoring.variant import Variant
from tests.support import SAMPLE

GPU = torch.device("cpu", 0)


def failing(error):
    def fail(*_, **__):
        raise error

    return fail


def test_auto_passes_over_a_gpu_that_runs_no_kernel(monkeypatch, models):
    monkeypatch.setattr(devices, "_gpu_trouble", devices._gpu_trouble.__wrapped__)
    monkeypatch.setattr(loading, "_has_a_gpu", lambda: True)
    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr(torch, "ones", failing(RuntimeError("CUDA error: no kernel image is available\nmore")))
    matcher = models.trained.matcher
    assert isinstance(loading.load_scorer(matcher.variant, matcher.weights, "auto"), scorer.NumpyScorer)
    with pytest.raises(NewsloomError, match="no kernel image"):
        devices.choose_device("cuda")


@pytest.mark.parametrize(("room", "ends_on"), [(300, GPU), (0, devices.CPU)])
def test_a_scorer_halves_its_chunks_and_then_moves_to_the_cpu(vectorise, monkeypatch, room, ends_on):
    documents = [vectorise(record) for record in SAMPLE if record["text"].isascii()]
    pairs, network = [(a, b) for a in documents for b in documents] * 2, PairNetwork(Variant())
    expected, on = TorchScorer(network)(pairs), []
    monkeypatch.setattr("matcher.neural.gcn.choose_device", lambda _: GPU)
    monkeypatch.setattr(network, "to", lambda device: on.append(device) or network)

    def allocate(_, inputs):
        if on[-1] == GPU and len(inputs[0].sizes) > room:
            raise torch.cuda.OutOfMemoryError

    network.register_forward_pre_hook(allocate)
    score = TorchScorer(network, "cuda")
    assert len(pairs) > 600
    assert np.allclose(score(pairs), expected, atol=1e-5)
    assert score.device == ends_on


def test_the_headline_encoder_moves_to_the_cpu(tiny_encoder, monkeypatch):
    tokeniser, encoder = load_pretrained(tiny_encoder)
    model, pairs = HeadlineModel(tokeniser, HeadlineNetwork(encoder, 0), {"length": 32}, GPU), [("ferry", "strike")]
    expected = model(pairs)
    full = failing(RuntimeError("CUDA error: CUBLAS_STATUS_ALLOC_FAILED"))
    model.network.register_forward_pre_hook(lambda *_: full() if model.device == GPU else None)
    assert np.allclose(model(pairs), expected)
    assert model.device == devices.CPU


def test_another_error_is_not_hidden():
    tried = []
    with pytest.raises(RuntimeError, match="shapes"):
        devices.or_on_cpu(GPU, lambda device: tried.append(device) or failing(RuntimeError("shapes differ"))())
    assert tried == [GPU]
