import pytest

from geology.people import name_key, person_name


@pytest.mark.parametrize(
    ("written", "name"),
    [
        ("王 伟", "王伟"),
        ("王　伟等", "王伟"),
        ("王伟[等]", "王伟"),
        ("王伟（等）", "王伟"),
        ("王伟等三人", "王伟"),
        ("王伟等编著", "王伟"),
        ("王伟（执笔）", "王伟"),
        ("張偉", "张伟"),
        ("阿依古丽 • 吐尔逊", "阿依古丽·吐尔逊"),
        ("阿依古丽．吐尔逊", "阿依古丽·吐尔逊"),
        ("Erik Norin et al.", "ERIK NORIN"),
        ("[等]", ""),
    ],
)
def test_person_name(written, name):
    assert person_name(written) == name


def test_a_name_is_one_person_with_or_without_its_dot():
    assert name_key("阿依古丽吐尔逊") == name_key("阿依古丽·吐尔逊") != name_key("阿依古丽")
