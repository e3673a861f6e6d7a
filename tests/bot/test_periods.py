from datetime import date

import pytest

from bot.reading.periods import find_periods

THIS_YEAR = date.today().year


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        ("1985年", "1985年"),
        ("一九八三年", "1983年"),
        ("85年", "1985年"),
        ("2010年以后", "2010年及以后"),
        ("自2010年起", "2010年及以后"),
        ("2010年至今", "2010年及以后"),
        ("晚于2010年", "2011年及以后"),
        ("2000年之前", "1999年及以前"),
        ("2000年及以前", "2000年及以前"),
        ("2000年以前(含2000年)", "2000年及以前"),
        ("截至2000年", "2000年及以前"),
        ("1980~1990年", "1980至1990年"),
        ("二〇一〇年至二〇一五年", "2010至2015年"),
        ("80年代", "1980至1989年"),
        ("上世纪九十年代", "1990至1999年"),
        ("七八十年代", "1970至1989年"),
        ("上世纪五六十年代", "1950至1969年"),
        ("20世纪70至80年代", "1970至1989年"),
        ("80年代以前", "1979年及以前"),
        ("十三五期间", "2016至2020年"),
        ("近五年", f"{THIS_YEAR - 4}年及以后"),
    ],
)
def test_periods(written, expected):
    assert [period.subject() for start, end, period in find_periods(written) if (start, end) == (0, len(written))] == [
        expected
    ]


@pytest.mark.parametrize("written", ["1:2000", "002010", "ZK2001", "20份"])
def test_other_numbers_are_not_years(written):
    assert list(find_periods(written)) == []
