import pytest

from matcher.metrics import b_cubed, pairwise


def test_b_cubed_by_hand():
    found = b_cubed("aaabb", [1, 1, 2, 2, 2])
    assert found.precision == pytest.approx((1 + 1 + 1 / 3 + 2 / 3 + 2 / 3) / 5)
    assert found.recall == pytest.approx((2 / 3 + 2 / 3 + 1 / 3 + 1 + 1) / 5)


def test_an_unlabelled_article_is_a_false_member_and_is_not_scored_itself():
    found = b_cubed(["a", "a", None, None], [1, 1, 1, 2])
    assert (found.precision, found.recall, found.f1) == pytest.approx((2 / 3, 1, 0.8))


def test_pairwise_by_hand():
    found = pairwise("aaabb", [1, 1, 1, 1, 2])
    assert (found.precision, found.recall) == (3 / 6, 3 / 4)
