import pytest

from oboete_memory.kinds import BUILT_IN
from oboete_memory.preferences import Proposal
from oboete_memory.quotes import own_quote, quote_without

KEYS = {value: key for key, kind in BUILT_IN.items() for value in kind.values}


def wish(value, quote):
    return Proposal(KEYS.get(value, "favorite_topic"), value, quote)


@pytest.mark.parametrize(
    ("quote", "offered", "kept"),
    [
        ("I love rap and photography", ["rap", "photography"], "I love rap and photography"),
        ("I love photography and rap", ["rap"], "rap"),
        ("I love tea, golf, rap and zithers.", ["golf", "tea", "rap"], "I love tea, golf, rap"),
        ("I love Guns and Roses", ["Guns and Roses"], "I love Guns and Roses"),
        ("I love Dr. Who, but not opera", ["Dr. Who"], "I love Dr. Who"),
        ("I like opera and I prefer brief replies", ["short"], "I prefer brief replies"),
        ("Keep it snappy, always", ["short"], "Keep it snappy, always"),
        ("猫と犬と鳥と象が好き", ["犬", "猫", "鳥"], "猫と犬と鳥"),
        ("将棋も猫も好き", ["猫"], "猫も好き"),
        ("猫と遊ぶのが好き", ["猫と遊ぶの"], "猫と遊ぶのが好き"),
    ],
)
def test_a_quote_names_nothing_that_is_not_offered(quote, offered, kept):
    wishes = [wish(value, quote) for value in offered]
    assert own_quote(wishes[0], wishes) == kept


@pytest.mark.parametrize(
    ("quote", "own", "erased", "left"),
    [
        ("I love rap and photography", "photography", "rap", "photography"),
        ("I love photography", "photography", "rap", "I love photography"),
        ("I love jazz piano", "jazz piano", "jazz", "I love jazz piano"),
        ("I love jazz and jazz piano", "jazz", "jazz piano", "I love jazz"),
        ("I love C++ and C#", "C++", "C#", "I love C++"),
        ("I prefer short, casual answers", "casual", "short", "casual answers"),
        ("I love jazz, keep it snappy", "jazz", "short", "I love jazz"),
        ("I love jazz, keep it snappy", "short", "jazz", "keep it snappy"),
        ("ｼﾞｬｽﾞと将棋が好き", "将棋", "ジャズ", "将棋が好き"),
        ("ジャズが好きで返事は短めがいい", "short", "ジャズ", "短め"),
    ],
)
def test_a_quote_is_cut_to_lose_what_was_erased(quote, own, erased, left):
    assert quote_without(wish(own, quote), wish(erased, quote)) == left
