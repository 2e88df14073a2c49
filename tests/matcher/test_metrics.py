import pytest

from matcher.metrics import b_cubed, lea, pairwise, purity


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


def test_lea_by_hand():
    found = lea("aaabbc", [1, 1, 2, 2, 2, 3])
    assert found.precision == pytest.approx((1 + 1 + 0 + 1 / 2 + 1 / 2) / 5)
    assert found.recall == pytest.approx((1 / 2 + 1 / 2 + 0 + 1 + 1) / 5)


def test_lea_pays_nothing_for_singletons_and_ignores_the_unlabelled():
    assert lea([*"aaabb", *"cde", None, None], [1, 1, 2, 2, 2, 3, 4, 5, 1, 5]) == lea("aaabb", [1, 1, 2, 2, 2])
    assert lea("aabc", [1, 2, 3, 4]).f1 == 0


def test_purity_is_the_mean_over_the_twenty_with_most_labelled_articles():
    assert purity("aaabcc", [1, 1, 1, 1, 2, 2]) == (3 / 4 + 1) / 2
    mixed = [(label, cluster) for cluster in range(20) for label in "aab"]
    gold, found = zip(*[("c", 20)] * 2, *[(None, 20)] * 9, *mixed, strict=True)
    assert purity(gold, found) == pytest.approx(2 / 3)
