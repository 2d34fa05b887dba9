import pytest

from agent.lang.ja.grammar import clause, is_question, retold


@pytest.mark.parametrize(
    ("said", "restated"),
    [
        ("海で泳ぎました", "海で泳いだ"),
        ("学校に行きました。", "学校に行った"),
        ("妹が来ませんでした", "妹が来なかった"),
        ("お酒は飲みません", "お酒は飲まない"),
        ("時間がありません", "時間がない"),
        ("毎朝勉強しています", "毎朝勉強している"),
        ("私は紅茶が好きです", "紅茶が好きな"),
        ("寝坊したけど、電車に間に合ったよ", "電車に間に合った"),
        ("会場は満員でした", "会場は満員だった"),
        ("朝は部屋が寒くて", "朝は部屋が寒い"),
        ("駅前で花屋やってんねん", None),
        ("ちょっと待ってください", None),
        ("駅に着いたら", None),
    ],
)
def test_a_sentence_is_restated_in_plain_form(said, restated):
    assert clause(said) == restated


@pytest.mark.parametrize(
    ("said", "quoted"),
    [("あのね、犬を飼ったんだよ。", "犬を飼った"), ("先生は森さんなんです", "先生は森さん")],
)
def test_a_quotation_loses_only_its_frame(said, quoted):
    assert retold(said) == quoted


@pytest.mark.parametrize(
    ("said", "expected"), [("どこに置いたっけ", True), ("犬ですか。", True), ("そうですか", False)]
)
def test_a_question_is_told_with_or_without_its_mark(said, expected):
    assert is_question(said) == expected
