"""All fictional."""

import pytest

from matcher.scoring.alignment import in_order
from matcher.scoring.graph import build_graphs
from matcher.scoring.templates import have_other_subjects

TEXT = "据{0}卫生部门消息，3月4日0时至24时，{0}新增输入流感确诊病例3例，治愈出院2例。目前病例均在定点医院治疗。"
ADVICE = "各地继续加强监测，提醒居民勤洗手、多通风、少聚集，如有发热及时就医。" * 2


def count(place, text=""):
    return {"title": f"{place}新增输入流感确诊病例3例", "text": text or TEXT.format(place)}


@pytest.mark.parametrize(
    ("other", "expected"),
    [
        (count("云南"), True),
        (count("云南", f"{TEXT.format('云南')}{ADVICE}该病例经北京转机。"), True),
        (count("北京", TEXT.format("北京") + ADVICE), False),
        (count("海淀", TEXT.format("北京海淀")), False),
    ],
)
def test_one_wording_for_two_places(vectorise, other, expected):
    pair = in_order(vectorise(count("北京")), vectorise(other))
    assert have_other_subjects(*pair, build_graphs([pair]).overall[0]) is expected
