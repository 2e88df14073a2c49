import math
from itertools import combinations

import numpy as np
import pytest
import torch

from matcher.neural.gcn import WIDTH, GraphView, PairNetwork, TorchScorer, event_and_story
from matcher.neural.training import match_loss
from matcher.optional.siam import ConvolutionEncoder, DynamicEncoder, k_max_pool
from matcher.scoring.scorer import NumpyScorer
from matcher.scoring.variant import Variant
from matcher.text.lexicon import DIMENSIONS
from tests.support import SAMPLE, of_event

COMMUNITIES = pytest.param(Variant(communities=True), marks=pytest.mark.slow)  # its kernels are compiled on first use
VARIANTS = [Variant(), COMMUNITIES, Variant(siam="convolution"), Variant(sim=False, siam="dcnn")]


@pytest.fixture(scope="module")
def pairs(vectorise):
    english = [record for record in SAMPLE if record["title"].isascii()][:12]
    return list(
        combinations(map(vectorise, [*english, {"title": "the"}, {"title": "fog tug"}, {"title": "tug rope"}]), 2)
    )


@torch.no_grad()
def test_the_gcn_layer_by_hand():
    """A path of three vertices and one of padding. With A + I, the degrees are 2, 2.5 and 1.5."""
    view = GraphView(1, layers=1)
    view.vertex.weight.fill_(1), view.vertex.bias.zero_()
    view.convolutions[0].lin.weight.copy_(2 * torch.eye(WIDTH))
    edges = torch.tensor([[[0, 1, 0, 0], [1, 0, 0.5, 0], [0, 0.5, 0, 0], [0, 0, 0, 0]]])
    pooled = view(torch.tensor([[[1.0], [2], [4], [99]]]), edges, torch.tensor([3]))[0, ::WIDTH]
    left, right = 1 / math.sqrt(2 * 2.5), 0.5 / math.sqrt(2.5 * 1.5)
    convolved = [1 / 2 + 2 * left, 1 * left + 2 / 2.5 + 4 * right, 2 * right + 4 / 1.5]
    assert pooled.tolist() == pytest.approx([7 / 3, 4, 2 * sum(convolved) / 3])


def test_the_event_probability_is_the_product_of_the_two_outputs():
    heads = torch.logit(torch.tensor([[0.8, 0.5]]))
    assert event_and_story(heads).sigmoid()[0].tolist() == pytest.approx([0.4, 0.8])


def test_the_loss_skips_unknown_targets():
    heads = torch.logit(torch.tensor([[0.8, 0.5], [0.8, 0.5]]))
    loss = match_loss(heads, torch.tensor([[1, math.nan], [math.nan, 0]]), torch.tensor([1.0, 3]))
    assert float(loss) == pytest.approx(-(math.log(0.4) + 3 * math.log(0.2)) / 4)


def test_k_max_pooling_keeps_the_order_and_ignores_padding():
    maps = torch.tensor([[[3.0, 1, 5, 4, 9]], [[-1, -3, -2, 9, 9]]])
    assert k_max_pool(maps, torch.tensor([4, 3]), torch.tensor([3, 2])).tolist() == [[[3, 5, 4]], [[-1, -2, 0]]]


@torch.no_grad()
@pytest.mark.parametrize("length", [2, 7, 13])
def test_the_dcnn_agrees_with_a_plain_reference(length):
    torch.manual_seed(length)
    encoder, words = DynamicEncoder(), torch.randn(length, DIMENSIONS)
    encoder.first_bias.normal_(), encoder.second_bias.normal_()
    first, second = encoder.first.weight.numpy()[..., ::-1], encoder.second.weight.numpy()[..., ::-1]
    rows, expected = encoder.project(words).numpy().T, []

    def k_max(row, k):
        return row[np.sort(np.argsort(-row)[:k])]

    k = max(4, math.ceil(length / 2))
    layer = [
        np.tanh(k_max(np.convolve(rows[c // 2], first[c, 0]), k) + float(encoder.first_bias[c])) for c in range(16)
    ]
    wide = [sum(np.convolve(layer[c // 2 * 2 + i], second[c, i]) for i in range(2)) for c in range(16)]
    for c in range(8):
        row, feature_map = divmod(c, 2)
        folded = wide[4 * row + feature_map] + wide[4 * row + 2 + feature_map]
        expected += np.tanh(k_max(folded, 4) + float(encoder.second_bias[c])).tolist()
    vectors = torch.cat([torch.zeros(1, DIMENSIONS), words, torch.randn(20, DIMENSIONS)])
    found = encoder(vectors, torch.tensor([[*range(1, length + 1), *[0] * (20 - length)], [*range(1, 21)]]))[0]
    assert found.tolist() == pytest.approx(expected, abs=1e-5)


@torch.no_grad()
def test_padding_does_not_reach_the_convolution_encoder():
    encoder, vectors = ConvolutionEncoder(), torch.cat([torch.zeros(1, DIMENSIONS), torch.randn(3, DIMENSIONS)])
    bare, padded = (encoder(vectors, torch.tensor([words])) for words in ([1, 2, 3], [1, 2, 3, 0, 0, 0]))
    assert torch.allclose(bare, padded, atol=1e-5)


@pytest.mark.parametrize("variant", VARIANTS)
def test_a_score_depends_on_neither_the_order_nor_the_batch(pairs, variant):
    scorer = TorchScorer(PairNetwork(variant))
    scores = scorer(pairs)
    assert np.isfinite(scores).all()
    assert np.array_equal(scores, scorer([(b, a) for a, b in pairs]))
    assert np.allclose(scores[:5], np.concatenate([scorer([pair]) for pair in pairs[:5]]), atol=1e-5)


@pytest.mark.parametrize(
    "variant", [Variant(), Variant(layers=0, overall=False), Variant(sim=False), Variant(layers=3)]
)
def test_the_numpy_scorer_gives_what_the_network_does(pairs, variant):
    network = PairNetwork(variant)
    for each in (*network.parameters(), network.centre):
        each.data += 0.1 * torch.randn_like(each)
    network.spread += torch.rand_like(network.spread)
    scorer = NumpyScorer(variant, {name: each.numpy() for name, each in network.state_dict().items()})
    assert np.allclose(scorer(pairs), TorchScorer(network)(pairs), atol=1e-4)


def test_a_trained_model_tells_event_story_and_look_alike_apart(models, vectorise):
    ferry, fire = of_event("ferry-aground")[0], of_event("fire-dunmarrow")[0]
    others = of_event("ferry-aground")[2], of_event("ferry-inquiry")[0], of_event("fire-kelsworth")[0]
    scores = models.scorer([(vectorise(a), vectorise(b)) for a, b in zip((ferry, ferry, fire), others, strict=True)])
    assert (scores[:, 1:] > 0).tolist() == [[True, True], [False, True], [False, False]]


@pytest.mark.gpu
@pytest.mark.skipif(not torch.cuda.is_available(), reason="there is no GPU")
@pytest.mark.parametrize("variant", VARIANTS)
def test_gpu_scores_equal_cpu_scores(pairs, variant):
    network = PairNetwork(variant)
    on_cpu = TorchScorer(network, "cpu")(pairs)
    assert np.allclose(TorchScorer(network, "cuda")(pairs), on_cpu, atol=1e-2)
