"""The loss that the pair network and the classifiers share."""

from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits

from matcher.neural.gcn import event_and_story


def match_loss(heads: Tensor, targets: Tensor, weights: Tensor) -> Tensor:
    """Cross-entropy at each level whose target is known (not NaN), so either kind of corpus can teach."""
    odds = event_and_story(heads)
    losses = binary_cross_entropy_with_logits(odds, targets.nan_to_num().expand_as(odds), reduction="none")
    return ((losses * ~targets.isnan()).sum(-1) * weights).sum() / weights.sum()
