import pytest

from matcher.lang.counts import count_reader
from matcher.summaries.figures import Reading, series_in


@pytest.mark.parametrize(
    ("code", "sentence", "expected"),
    [
        ("en", "Ferry fire kills at least 21, injures five", [("dead", "", 21), ("injured", "", 5)]),
        ("en", "Death toll from the Wend flood rises to 1,200", [("dead", "", 1200)]),
        ("en", "Three dead and 23 soldiers missing", [("dead", "", 3), ("missing", "soldiers", 23)]),
        ("en", "Over 700 of the yard's 770 employees have signed a letter", [("signatories", "", 700)]),
        ("en", "Nearly 500 employees of Marlin threaten to quit", [("signatories", "", 500)]),
        ("en", "Second person dies in melon outbreak", [("dead", "", 2)]),
        ("en", "Nine people died, including two children killed on deck", [("dead", "", 9)]),
        ("en", "A pilot, 54, died; his mate was killed two days later", []),
        ("en", "A storm killed 30 people there in 1998", []),
        ("en", "Twenty-one dead, and another 3 missing", []),
        ("zh", "地震已造成至少22人死亡、1.2万余人受伤，其中2人失踪", [("dead", "", 22), ("injured", "", 12000)]),
        ("zh", "已造成北岸方面9人遇难，30人受伤", [("dead", "北岸", 9), ("injured", "北岸", 30)]),
        ("zh", "死亡人数升至704人", [("dead", "", 704)]),
        ("zh", "二十三人死亡", []),
    ],
)
def test_the_counts_of_a_sentence(code, sentence, expected):
    assert [count[:3] for count in count_reader(code)(sentence)] == expected


def moved(*headlines):
    readings = [Reading(event, 3600 * at, at, [headline]) for at, (event, headline) in enumerate(headlines)]
    return [[step.stated.value for step in series.steps] for series in series_in(readings, "en")]


def test_a_late_copy_is_no_step_and_a_confirmed_correction_is():
    fire = "Harbour fire kills {}".format
    assert moved(*((1, fire(each)) for each in (7, 7, 13, 7, 13))) == [[7, 13]]
    assert moved(*((1, fire(each)) for each in (4, 3, 3))) == [[4, 3]]
    assert moved(*((1, fire(each)) for each in (4, 3))) == []


def test_other_incidents_and_other_sides_stay_out_of_a_series():
    assert moved((1, "Drone kills 2 in Northam"), (1, "Pipeline blast leaves 9 dead in Southey")) == []
    assert moved(
        (1, "War death toll in Northam rises to 900"),
        (2, "War death toll in Southey rises to 1,000"),
        (3, "Strike on a market kills 40 in Northam"),
        (4, "War death toll in Northam rises to 1,300"),
    ) == [[900, 1300]]
