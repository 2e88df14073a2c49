"""DC-Match's losses, against values worked out from the definitions."""

from math import exp, log

import numpy as np
import pytest
import torch

from matcher.optional.dc_match.network import Batch, agreement_loss, keyword_loss, load_pretrained, match_loss
from matcher.optional.dc_match.texts import Tagged, blended, doubts, most_doubted, tag
from matcher.text.profiler import Profiler

NAN = float("nan")


def sigmoid(odds):
    return 1 / (1 + exp(-odds))


def divergence(p, q):
    return p * log(p / q) + (1 - p) * log((1 - p) / (1 - q))


def test_the_match_loss_skips_unknown_labels():
    found = match_loss(torch.tensor([[0.5, 9.0], [-1.0, 2.0]]), torch.tensor([[1, NAN], [0, 0]]))
    assert found.item() == pytest.approx(-(log(sigmoid(0.5)) + log(1 - sigmoid(-1)) + log(1 - sigmoid(2))) / 3)


def test_the_keyword_loss():
    assert keyword_loss(torch.tensor([[2.0, -0.5]])).item() == pytest.approx(-log(sigmoid(2)) - log(1 - sigmoid(-0.5)))


def test_the_agreement_loss_is_the_mean_of_both_divergences():
    p, q = sigmoid(1.5), sigmoid(0.3) * sigmoid(-0.7)
    found = agreement_loss(*(torch.tensor([[each, 5.0]]) for each in (1.5, 0.3, -0.7)), torch.tensor([[1, NAN]]))
    assert found.item() == pytest.approx((divergence(p, q) + divergence(q, p)) / 2)


def test_names_and_numbers_are_keywords():
    tagged = tag("It is said that 214 have left Skerrow", "en", Profiler())
    assert {"214", "Skerrow"} <= {tagged.text[start:end] for start, end in tagged.keywords}
    assert min(tagged.keywords)[0] > len("It is")


def test_one_pass_hides_the_intents_and_the_other_the_keywords(tiny_encoder):
    tokeniser, _ = load_pretrained(tiny_encoder)
    batch = Batch.of(
        tokeniser, [(Tagged("ferry runs", [(0, 5)]), Tagged("the tugs", [(4, 8)]))], 16, torch.device("cpu")
    )
    assert tokeniser.batch_decode(batch.masked(1, tokeniser.mask_token_id).inputs["input_ids"]) == [
        "[CLS] ferry [MASK] [SEP] [MASK] tugs [SEP]",
        "[CLS] [MASK] runs [SEP] the [MASK] [SEP]",
    ]


def test_only_short_doubtful_pairs_are_asked_and_a_clear_decision_stands():
    lengths, graph = np.array([[9, 9], [9, 500], [9, 9], [9, 9]]), np.array([[-2, 5], [0, 0], [-6, 4], [-7, 0.5]])
    assert most_doubted(doubts(lengths, graph), 9).tolist() == [3, 0]
    assert most_doubted(doubts(lengths, graph), 1).tolist() == [3]
    found = blended(graph[[0, 3]], np.array([[99.0, -99], [99, -1]]), np.array([[0, 1, 0], [0, 1, 0]]))
    assert found.tolist() == [[1, 5], [-7, -0.5]]
