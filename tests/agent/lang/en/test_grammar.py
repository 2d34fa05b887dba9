import pytest

from agent.lang.en.grammar import clause, is_question, retold


@pytest.mark.parametrize(
    ("said", "back"),
    [
        ("Um, I was late for my class.", "you were late for your class"),
        ("I really am fond of our cat", "you really are fond of your cat"),
        ("We flew to the US, by the way.", "you flew to the US"),
        ("My dad worked in a mine.", "your dad worked in a mine"),
        ("Gordon gave me his ladder.", "Gordon gave you his ladder"),
        ("You are easy to talk to, I told you.", "I am easy to talk to, you told me"),
        ("It's sold. We move in May.", "it's sold. You move in May"),
    ],
)
def test_a_statement_is_turned_round(said, back):
    assert retold(said) == back


@pytest.mark.parametrize(
    "said", ["Pass the salt over here.", "She said I am late.", "I think you are odd.", "I do."]
)
def test_what_could_change_its_meaning_is_not_said_back(said):
    assert clause(said) is None


@pytest.mark.parametrize(
    ("said", "expected"),
    [("so where did i park", True), ("It's red?", True), ("what a day", False)],
)
def test_a_question_is_told_with_or_without_its_mark(said, expected):
    assert is_question(said) == expected
