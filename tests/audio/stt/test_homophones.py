import pytest

from audio.lang.ja.homophones import respell


@pytest.mark.parametrize(
    "meant", ["猫を飼っています。", "柴犬を二匹飼ってるんだ", "私が飼っているペットは何ですか?"]
)
def test_a_pet_is_kept_and_not_bought(meant):
    assert {respell(meant.replace("飼", other)) for other in "飼買勝"} == {meant}


@pytest.mark.parametrize(
    "text",
    ["金魚を買った", "猫の餌を買っています", "いつも買ってる猫の餌", "買っているペットフード"],
)
def test_shopping_is_left_alone(text):
    assert respell(text) == text
