from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from audio.tts.splitter import Splitter

# After these, the voice has its head start.
OPENING = {"en": "Here is what I know. ", "ja": "それではお話しします。"}


def split(*chunks, lang="en"):
    splitter = Splitter(lang)
    return [piece for chunk in chunks for piece in splitter.feed(chunk)] + splitter.flush()


def later_pieces(text, lang):
    return split(OPENING[lang], text, lang=lang)[1:]


@pytest.mark.parametrize(
    "marked",
    [
        "It rained, so we stayed in. |Did you? |Good!",
        "Pi is about 3.14, not .5 or 1,000. |It costs $4.50. |Really?! |Yes.",
        "Dr. Lee met Mrs. Park on St. Mark's Road. |They talked.",
        "J. R. R. Tolkien wrote it. |So did I. |What about you?",
        "The U.S. Navy sails at 5 p.m. on Monday. |I live in the U.S. |It is big.",
        "Bring fruit, e.g. Fuji apples, pears, etc. and a knife. |No. 5 is mine.",
        'She said "Go home. Now." |Then she left.',
        '"Really?" she asked. |He nodded (twice. Or more). |Fine.',
        'It is 6" long. |That is all.',
        "Well... maybe not... |Let me think.",
        "all lower case. |still two sentences.",
        "I use Node.js and C# at Amazon.com. |Is 2 < 3? |Yes.",
    ],
)
def test_english_sentences(marked):
    assert later_pieces(marked.replace("|", ""), "en") == marked.split(" |")


@pytest.mark.parametrize(
    "marked",
    [
        "晴れたら、出かけます。|本当ですか！？|とても楽しみ！|はい",
        "彼は「もう帰る。またね！」と言いました。|円周率は3.14です。",
        "「こんにちは。」|「やあ。」|二人は笑った（たぶん。いや確かに）。|終わり。",
        "本当？と思いました。|えっ？って言った。",
        "いいね!|次は?|距離は３．５キロです。",
    ],
)
def test_japanese_sentences(marked):
    assert later_pieces(marked.replace("|", ""), "ja") == marked.split("|")


@pytest.mark.parametrize(
    ("lang", "so_far", "ready"),
    [
        ("en", "That sounds lovely,", ["That sounds lovely,"]),
        ("en", "Oh, that sounds lovely, and if it is warm, go", ["Oh,", "that sounds lovely,"]),
        ("en", "A long walk sounds lovely when the", ["A long walk sounds lovely"]),
        ("en", "I went to the", []),
        ("en", "It costs 1,", []),
        ("en", "It is 3.", []),
        ("en", "Ask Dr. ", []),
        ("en", "At 10:30 ", []),
        ("ja", "なるほど、", ["なるほど、"]),
        ("ja", "いいですね。", ["いいですね。"]),
        ("ja", "天気のいい日の朝の散歩は気持", ["天気のいい日の朝の散歩は"]),
        ("ja", "「はい、", []),
    ],
)
def test_the_opening_is_released_as_soon_as_is_safe(lang, so_far, ready):
    assert Splitter(lang).feed(so_far) == ready


MARKUP = [
    (
        "**Bold**, _soft_, ~~gone~~ and `code` in snake_case.",
        "Bold, soft, gone and code in snake case.",
    ),
    (
        "\n# Title\n- one\n  * two\n1. three\n2) four\n> five\n---\n",
        "Title one two three four five",
    ),
    ("\n42. That is 6 * 7, or 2*21.", "42. That is 6 × 7, or 2×21."),
    ("\n| a | b |\n|---|:-:|\n| c | d |", "a b c d"),
    ("Try:\n```python\nprint('x.y')\n```\nDone.", "Try: Done."),
    ("See [the map](https://example.com/a.b) and ![a cat](cat.png).", "See the map and a cat."),
    ("Go to https://example.com/a?b=1. Or www.example.org, or example.net/x", "Go to. Or, or"),
    ("Read it (https://example.com) or <https://example.com> now.", "Read it or now."),
    ("Great 😊! We 👨‍👩‍👧 won 🇯🇵 ❤️ :) (^_^)", "Great! We won"),
    ("<think>Hm. A < b.</think>Yes.<Reasoning a='1'>no</Reasoning>", "Yes."),
    ("<b>Hi</b><br>there<|im_end|><!-- no -->", "Hi there"),
    ("Say [[ həˈloʊ ]] it [*[now]*].", "Say it now."),
    ("Yes.<think>never closed", "Yes."),
    ("Yes\x1b\x00.", "Yes."),
]


@pytest.mark.parametrize(("text", "spoken"), MARKUP)
def test_markup_is_not_spoken(text, spoken):
    assert " ".join(later_pieces(text, "en")) == spoken


def test_an_address_ends_where_japanese_resumes():
    text = "詳しくはhttps://example.com/aをどうぞ😊。(´・ω・`)\n・**りんご**"
    assert later_pieces(text, "ja") == ["詳しくは をどうぞ。", "りんご"]


@pytest.mark.parametrize(
    ("lang", "unit", "longest"),
    [("en", "word ", 160), ("en", "(a, ", 160), ("en", "x", 160), ("ja", "あ", 70)],
)
def test_endless_text_is_cut_and_nothing_is_lost(lang, unit, longest):
    pieces = split(unit * 500, lang=lang)
    assert max(map(len, pieces)) <= longest
    assert "".join(pieces).replace(" ", "") == unit.strip().replace(" ", "") * 500


FRAGMENTS = [
    *(text for text, _ in MARKUP),
    *'<>[]()`*_.,!?"\n 、。！「」あ雨a1',
    *("<think>", "</think>", "http://", "Dr.", " and ", "U.S. ", "sighs", "笑"),
]


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.lists(st.sampled_from(FRAGMENTS), max_size=20), st.sampled_from(["en", "ja"]), st.data())
def test_any_chunking_speaks_the_same_pieces(fragments, lang, data):
    text = "".join(fragments)
    cuts = sorted(data.draw(st.lists(st.integers(0, len(text)))))
    pieces = split(*(text[a:b] for a, b in pairwise([0, *cuts, len(text)])), lang=lang)
    assert pieces == split(text, lang=lang)
    for piece in pieces:
        assert piece == piece.strip()
        assert any(map(str.isalnum, piece))
        assert not set(piece) & set("[]`*\n😊")
