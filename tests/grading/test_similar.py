import csv
import itertools
import random

import pytest
from playwright.sync_api import expect

from blackjack_helpers.ipynb import stamp_for
from blackjack_tools.grading.similarity.search import find_similar
from tests.browser import accessibility_faults, screenshot
from tests.grading.generated_class import GeneratedClass, Written, master_of, record_of, renamed
from tests.marking.students import LESSON, ROOT, WRONG_TEN, Work, assignment_of

POINTS = """def hand_points(hand):
    # go thru evry card and add up the pionts </pre><script>window.ran = true</script>
    runing_sum = 0
    for c in hand:
        runing_sum += {'A': 11, 'J': 10, 'Q': 10, 'K': 10}.get(c[:-1]) or int(c[:-1])
    return runing_sum"""
WHY = "Becuase the fucntion gets the very same list as me, whatever it takes away is gone for me aswell."


def with_typos(points=POINTS):
    return Work(solved=False).write("hand_points", points).write("explain_dealing", WHY)


def similar(evening):
    with (evening.out / "similar.csv").open(encoding="utf-8", newline="") as file:
        return {(row["student"], row["other"]): row["evidence"] for row in csv.DictReader(file)}


@pytest.fixture
def copied(evening):
    bob = with_typos(POINTS.replace("runing_sum", "t").replace("    ", "  "))
    evening.hand_in(ada=with_typos(), bob=bob, di=Work(solved=False), ed=Work(solved=False))
    evening.hand_in(flo=Work(solved=False).write("hand_points", WRONG_TEN), gus=Work("03_dealer"))
    (evening.root / "class" / "cy.ipynb").write_bytes((ROOT / "solutions" / LESSON / f"{LESSON}.ipynb").read_bytes())
    evening.grade("class")
    return evening


def test_a_renamed_copy_and_the_master_are_listed_with_their_marks_until_they_are_forgotten(copied):
    found = similar(copied)
    assert found.keys() == {("ada", "bob"), ("cy", "master")}
    assert "hand_points: the same code, apart from names" in found["ada", "bob"]
    assert 'the spelling "pionts"' in found["ada", "bob"]
    assert [copied.column("total")[student] for student in ("ada", "bob", "cy")] == ["3", "3", "13"]
    assert "bob" not in copied.page("ada")

    copied.grade("--forget", "bob", "--forget", "cy")
    assert (copied.out / "similar.csv").read_text(encoding="utf-8") == "student,other,evidence\n"


def test_a_class_of_two_can_be_a_pair(evening):
    evening.hand_in(ada=with_typos(), bob=with_typos())
    assert "no mark changed: 1 pair." in evening.grade("class")
    assert similar(evening).keys() == {("ada", "bob")}


def test_the_starter_of_an_older_release_counts_for_nothing(evening):
    older = with_typos()
    older.notebook["metadata"]["blackjack"] = stamp_for(older.notebook, LESSON)
    evening.hand_in(ada=older, bob=older, cy=Work(solved=False), di=Work(solved=False))
    evening.grade("class")
    assert similar(evening) == {}


def test_the_report_shows_a_pair_side_by_side(copied, page):
    page.goto((copied.out / "report.html").as_uri())
    pair = page.locator(".bj-pair", has_text="ada and bob")
    pair.evaluate("pair => pair.open = true")
    left, right = pair.locator("pre", has_text="def hand_points").all()
    expect(left).to_have_text(POINTS)
    expect(right.locator("mark", has_text="pionts")).to_be_visible()
    assert left.bounding_box()["y"] == right.bounding_box()["y"]
    assert page.evaluate("window.ran") is None
    for scheme, width in (("light", 1100), ("dark", 375)):
        page.emulate_media(color_scheme=scheme)
        page.set_viewport_size({"width": width, "height": 700})
        assert page.evaluate("document.documentElement.scrollWidth") == width
        assert accessibility_faults(page, "main") == []
        screenshot(pair, f"similar-{scheme}")


@pytest.mark.slow
def test_nine_in_ten_planted_copies_are_found_in_a_class_of_300():
    generated = GeneratedClass(LESSON, 300, seed=0, copies=20, rings=(3, 5), masters=4)
    flagged = generated.flagged()
    assert len(flagged & generated.planted.keys()) >= 0.9 * len(generated.planted)
    assert len(flagged - generated.related) <= 1


@pytest.mark.parametrize("size", [25, 300])
def test_whole_notebooks_may_coincide_where_every_answer_is_a_common_one(size):
    chance, stock = random.Random(size), GeneratedClass(LESSON, 1, seed=0).stock
    common = {name: right[1:4] for name, (right, _) in stock.items()}
    works = [{name: Written(chance.choice(each)) for name, each in common.items()} for _ in range(size)]
    assert any(one == other for one, other in itertools.combinations(works, 2))
    works[0]["hand_points"], works[1]["hand_points"] = Written(POINTS), Written(renamed(POINTS, chance))
    records = [record_of(f"s{number}", work) for number, work in enumerate(works)]
    found = find_similar(assignment_of(), master_of(LESSON), records, {})
    assert [(each.pair.student, each.other) for each in found] == [("s0", "s1")]
