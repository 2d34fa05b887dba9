import time

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from audio.lang import LANGUAGES
from audio.tts.reading import aloud
from audio.tts.splitter import Splitter
from audio.tts.voices import OpenJTalkVoice, PiperVoice
from tests.support.rig import loader

READINGS = {
    ("en", "money"): {
        "$500, $3.50, $1.01, $0.99": "500 dollars, 3 dollars and 50 cents, 1 dollar and 1 cent, "
        "99 cents",
        "£2.5M or 5€ or ¥1,000": "2.5 million pounds or 5 euros or 1,000 yen",
        "$5–$10 million": "5 to 10 million dollars",
        "a $5 bill, $15/hr, -$5": "a 5 dollar bill, 15 dollars per hour, minus 5 dollars",
        "$1908 and 20 GBP": "1,908 dollars and 20 pounds",
    },
    ("en", "years"): {
        "1908, 1066, 2005": "nineteen oh eight, ten sixty-six, two thousand five",
        "In 2024 scientists met 1950 people": "In twenty twenty-four scientists met 1,950 people",
        "the 1980s and '90s": "the nineteen eighties and nineties",
        "1914-1918": "nineteen fourteen to nineteen eighteen",
        "in AD 79 and 2500 BC": "in 79 A.D. and twenty-five hundred BC",
    },
    ("en", "numerals"): {
        "World War I ended, WWII began": "World War One ended, World War Two began",
        "Elizabeth I was no Henry VIII": "Elizabeth the First was no Henry the Eighth",
        "Pope John Paul II": "Pope John Paul the Second",
        "Chapter XIV of Part I": "Chapter fourteen of Part one",
        "an IV drip": "an I.V. drip",
    },
    ("en", "ranges and units"): {
        "5–10 min, between 2-3 kg": "5 to 10 minutes, between 2 and 3 kilograms",
        "a 5 km run at 1 mph": "a 5 kilometer run at 1 mile per hour",
        "−1.2℃ to 72°F": "minus 1.2 degrees Celsius to 72 degrees Fahrenheit",
        "60km/h, 20 m², 5'10\"": "60 kilometers per hour, 20 square meters, 5 foot 10",
        "10%-20%, ~5, #1": "10% to 20%, about 5, number 1",
    },
    ("en", "times and dates"): {
        "3:05, 9:00-17:30": "three oh five, nine o'clock to seventeen thirty",
        "10:30am or 3:00 p.m.": "ten thirty AM or 3 p.m.",
        "2024-03-05": "March fifth, twenty twenty-four",
        "25/12/1999": "December twenty-fifth, nineteen ninety-nine",
        "4 July, Dec. 20-22": "the fourth of July, December twentieth to twenty-second",
    },
    ("en", "fractions"): {
        "1½ cups, 1/2 tsp, 3/4 cup": "1 and a half cups, half a teaspoon, three quarters of a cup",
        "2/3 gave it 9/10, 24/7": "two thirds gave it 9 out of 10, 24 7",
    },
    ("en", "telephone"): {
        "call 911 or 1-800-555-0134": "call 9 1 1 or 1, 8 0 0, 5 5 5, 0 1 3 4",
        "9-8-8 or 1800 247 247": "9, 8, 8 or 1 8 0 0, 2 4 7, 2 4 7",
    },
    ("en", "other scripts"): {
        "盆栽, 抹茶, 東京, ラーメン": "bonsai, matcha, tokyo, ramen",
        "こんにちは、ちょっと待って": "konnichiwa, chotto matte",
        "a bonsai (盆栽) tree": "a bonsai tree",
        "你好, Москва, Kyōto": "nihao, moskva, Kyoto",
    },
    ("ja", "times and dates"): {
        "1:18、9:00〜17:05、１０：３０": "1時18分、9時から17時5分、10時30分",
        "2024/3/5と12/25と3/5(火)": "2024年3月5日と12月25日と3月5日(火)",
        "10:30am、3:2で勝った": "午前10時30分、3対2で勝った",
    },
    ("ja", "quantities"): {
        "−1.2℃、-5〜-2°C、72°F": "マイナス1.2度、マイナス5からマイナス2度、華氏72度",
        "$3.50、￥1,000、$100万": "3ドル50セント、1,000円、100万ドル",
        "3-5個、1〜2人": "3から5個、1人から2人",
        "2L、5 GB、20㎡、60km/h": "2リットル、5ギガバイト、20平方メートル、時速60キロメートル",
        "1/2カップ、5-3=2": "2分の1カップ、5ひく3イコール2",
        "エリザベスII世、ヘンリーVIII、第Ⅳ章": "エリザベス2世、ヘンリー8世、第4章",
    },
    ("ja", "Latin words"): {
        "hikingとSwiftとcafé": "ハイキングとスイフトとカフェ",
        "OboeteのappとfolkloreAPI": "オボエテのアップとフォークロアAPI",
    },
}

UNCHANGED = {
    "en": [
        "Call or text 9 8 8, or 1 1 6, 1 2 3, or see findahelpline.com.",
        "I told Mary I was there. Thanks, Henry I think the part I like is Malcolm X.",
        "I have 3 cats, 250 books, 1500 stamps and 3.14 of a 5-year-old's 2nd pie: 50%.",
        "May I mix vitamin C in size XL? I put 5 in. Then COVID-19 came.",
    ],
    "ja": [
        "0 1 2 0、2 7 9、3 3 8か、1 1 9へ。findahelpline.comもあります。",
        "0120-279-338、〒100-0001",
        "３つと250円、1908年、50%。いいね〜！NHKとAIとビタミンCとTシャツ。",
    ],
}


@pytest.mark.parametrize(("lang", "kind"), READINGS)
def test_it_reads_as_a_person_would(lang, kind):
    readings = READINGS[lang, kind]
    assert {written: aloud(written, lang) for written in readings} == readings
    # A gateway's client may read the text again with these same voices.
    assert all(aloud(spoken, lang) == spoken for spoken in readings.values())


@pytest.mark.parametrize("lang", UNCHANGED)
def test_what_a_voice_reads_well_is_unchanged(lang):
    assert [aloud(text, lang) for text in UNCHANGED[lang]] == UNCHANGED[lang]


@pytest.mark.parametrize(
    ("lang", "written"),
    [
        ("en", "On March 5, 1990 it rained."),
        ("en", "Jul. 4th, 1776."),
        ("en", "For 5 – 10 km."),
        ("en", "So it is. " * 2 + "word " * 28 + "word word word $5 million more."),
        ("ja", "あ" * 66 + "1,200kmです。"),
    ],
)
def test_the_splitter_leaves_a_reading_whole(lang, written):
    splitter = Splitter(lang)
    pieces = splitter.feed(written) + splitter.flush()
    assert LANGUAGES[lang].space.join(aloud(each, lang) for each in pieces) == aloud(written, lang)


FRAGMENTS = [*"0139/:-–.,$£ IVXms°½〜盆ッー٣é'", "12", "1900", "May ", "Henry ", "km"]


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.lists(st.sampled_from(FRAGMENTS), max_size=12), st.sampled_from(["en", "ja"]))
def test_any_text_is_read_and_its_words_survive(fragments, lang):
    said = aloud(f"OK {''.join(fragments)} OK", lang)
    assert said.startswith("OK")
    assert said.endswith("OK")


@pytest.mark.slow
@pytest.mark.parametrize("lang", ["en", "ja"])
def test_long_runs_take_linear_time(lang):
    start = time.process_time()
    for unit in ("1", "1,", " ", "A", "-", "あ"):
        aloud(unit * 30_000, lang)
    assert time.process_time() - start < 5


@pytest.mark.slow
def test_the_voices_apply_it():
    name = LANGUAGES["en"].voice
    piper = PiperVoice(loader().library.path(name) / f"{name}.onnx", threads=1, steady=True)
    for voice, written, spoken in (
        (piper, "$5", "5 dollars"),
        (OpenJTalkVoice(), "1:18", "1時18分"),
    ):
        assert len(voice.synthesise(written)) == len(voice.synthesise(spoken))
