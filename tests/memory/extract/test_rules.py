import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from oboete_memory.extract.extractor import MAX_ITEMS
from oboete_memory.extract.rules.extractor import RuleExtractor
from oboete_memory.kinds import BUILT_IN, MAX_EVIDENCE, MAX_VALUE
from oboete_memory.reading import Reading
from tests.support.data import DATA, TESTS, needs_data
from tests.support.extraction import FIRST_KINDS, figures, propose
from tests.support.rig import loader

LANGS = ["en", "ja"]


def extract(text, lang):
    return RuleExtractor().extract(Reading(text, lang))


def cases(lang):
    """The sections of a file of cases, each a list of (utterance, what is due)."""
    sections = {}
    for line in (TESTS / f"memory/lang/{lang}/wishes.txt").read_text("utf-8").splitlines():
        if line.startswith("["):
            section = sections[line.strip("[]")] = []
        elif line and not line.startswith("#"):
            text, _, due = line.partition(" => ")
            section.append((text, due.lower().split("; ") if due else []))
    return sections


async def heard(text, lang, embedder=None):
    """Of the kinds that the cases have labels for."""
    turn = Reading(text, lang, embedder=embedder)
    items = [
        each for each in (await RuleExtractor().extract(turn)).items if each.key in FIRST_KINDS
    ]
    lasting = [("@" if BUILT_IN[item.key].choices else "") + item.value.lower() for item in items]
    return lasting + [f"now:{style}" for style in turn.styles_for_now]


def meets(wish, due):
    fixed = ("@", "now:")
    return wish == due if wish.startswith(fixed) or due.startswith(fixed) else due in wish


async def faults(lang, sections, embedder=None):
    """The cases with a wrong wish, and those with one missed."""
    wrong, missed = [], []
    for text, expected in (case for section in sections for case in cases(lang)[section]):
        wishes = await heard(text, lang, embedder)
        wrong += [text] * any(not any(meets(wish, due) for due in expected) for wish in wishes)
        missed += [text] * any(not any(meets(wish, due) for wish in wishes) for due in expected)
    return wrong, missed


@pytest.mark.parametrize("lang", LANGS)
async def test_the_rules_hear_every_choice(lang):
    assert (await faults(lang, ["styles", "times", "for now"]))[1] == []


@pytest.mark.slow
@pytest.mark.parametrize("lang", LANGS)
async def test_hears_what_is_due_and_nothing_else(lang):
    """Of some 750 cases. A score near its threshold falls either way from one CPU to another."""
    wrong, missed = await faults(lang, ["topics", "several", "nothing"], loader().embedder())
    assert len(wrong) <= 2 and len(missed) <= 8, (wrong, missed)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("lang", "key", "frame", "values"),
    [
        ("en", "favorite_topic", "I like {}", "jazz cats chess anime golf coffee football poetry"),
        ("en", "avoided_topic", "I hate {}.", "jazz cats chess anime golf coffee football poetry"),
        ("en", "preferred_name", "Call me {}.", "Sam Dee Priya Tom Kenji Maria"),
        ("ja", "favorite_topic", "{}が好き", "猫 犬 映画 ジャズ 野球 将棋 読書 コーヒー"),
        ("ja", "avoided_topic", "{}が嫌いです。", "猫 犬 映画 ジャズ 野球 将棋 読書 コーヒー"),
        ("ja", "preferred_name", "{}って呼んで", "ケン ゆき 田中 さくら タロウ"),
    ],
)
def test_the_plainest_wordings_never_fail(lang, key, frame, values):
    found = propose([frame.format(value) for value in values.split()], lang)
    assert [[(each.key, each.value) for each in some] for some in found] == [
        [(key, value)] for value in values.split()
    ]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("lang", "text", "due"),
    [
        ("en", "I love Guns and roses", {"favorite_topic": "Guns and roses"}),
        ("en", "I prefer rock to jazz", {"favorite_topic": "rock"}),
        ("ja", "自然な風景のある映画も好き", {"favorite_topic": "自然な風景のある映画"}),
        ("en", "call me Dee", {"preferred_name": "Dee"}),
        ("en", "I'm a nurse", {"about_me": "I'm a nurse"}),
        ("en", "remember that I have a beagle", {"about_me": "I have a beagle"}),
        ("ja", "仕事の話はしないで", {"avoided_topic": "仕事"}),
        ("ja", "火曜に面接があるんだ", {"plan": "火曜に面接がある"}),
        ("en", "My dog is called Rex now", {"about_me": "My dog is called Rex now"}),
        ("en", "My sister Anna lives in Leeds", {"about_me": "My sister Anna lives in Leeds"}),
        ("en", "My cat Pickle knocked it over this morning", {"about_me": "My cat Pickle"}),
        ("en", "Tonight I'm going to a quiz.", {"plan": "Tonight I'm going to a quiz"}),
        ("ja", "私の名前はケンだって覚えておいて", {"preferred_name": "ケン"}),
        ("ja", "あした面接があります", {"plan": "あした面接があります"}),
        ("en", "I hate it when it rains", {}),
        ("en", "I'm Irish", {}),
        ("ja", "月曜に保護司と会うんだ", {}),
        ("en", "I have an interview some time soon", {}),
        ("en", "I'm on insulin. Anyway, I love hiking.", {"favorite_topic": "hiking"}),
        ("en", "I'm on insulin. That's why I love hiking.", {}),
        ("en", "I see my parole officer on Tuesday", {}),
        ("ja", "水曜は透析の日なんだ", {}),
    ],
)
def test_each_kind_is_proposed_whole_and_nothing_sensitive(lang, text, due):
    [proposals] = propose([text], lang)
    assert {each.key: each.value for each in proposals} == due


@pytest.mark.parametrize(
    ("lang", "text", "value", "evidence"),
    [
        ("en", "Well. I really love Jazz Piano, do you?", "Jazz Piano", "I really love Jazz Piano"),
        ("en", "I love talking about old maps a lot", "old maps", None),
        ("en", "İİİ ﬁ… I’m into ＢＭＸ", "ＢＭＸ", "I’m into ＢＭＸ"),
        ("en", "I love tennis, no wait, squash", "squash", "squash"),
        ("ja", "そうそう。僕はＲＰＧの話が大好き。", "ＲＰＧ", "僕はＲＰＧの話が大好き。"),
        ("ja", "最近は古い日本映画を観るのが好き", "古い日本映画", None),
    ],
)
async def test_a_topic_and_its_evidence_are_the_users_own_characters(lang, text, value, evidence):
    (item,) = (await extract(text, lang)).items
    assert (item.value, item.evidence) == (value, evidence or text)


@pytest.mark.parametrize(
    ("lang", "chatter", "wish", "value"),
    [
        ("en", "and then we drove on so it was a slow day ", "i love sailing ", "sailing"),
        ("ja", "それで駅まで歩いたんですけど", "私は落語が好きなんですよ", "落語"),
    ],
)
async def test_finds_a_wish_deep_in_an_unpunctuated_monologue(lang, chatter, wish, value):
    (item,) = (await extract(chatter * 60 + wish + chatter * 20, lang)).items
    assert item.value == value
    assert len(item.evidence) <= MAX_EVIDENCE


async def test_topics_give_way_when_there_are_too_many_wishes():
    text = "I love tea, chess and jazz. I prefer short answers."
    assert await heard(text, "en") == ["@short", "tea", "chess"]


def shuffled_speech(lang):
    """Scraps of real cases, spliced anywhere with stray characters."""
    lines = [text for section in cases(lang).values() for text, _ in section]
    scrap = st.builds(
        lambda line, start, end: line[start:end],
        st.sampled_from(lines),
        st.integers(0, 12),
        st.integers(4, 80),
    )
    pieces = st.lists(scrap | st.sampled_from(lines) | st.text(max_size=3), max_size=6)
    return pieces.map("".join).map(lambda text: (text, lang))


@settings(max_examples=200, derandomize=True, deadline=None, database=None)
@given(st.one_of(*map(shuffled_speech, LANGS)))
async def test_any_text_gives_items_within_the_schema(speech):
    text, lang = speech
    items = (await extract(text, lang)).items
    assert len(items) <= MAX_ITEMS
    for item in items:
        assert item.evidence in text
        assert 0 < len(item.evidence) <= MAX_EVIDENCE
        if groups := BUILT_IN[item.key].choices:
            assert any(item.value in group for group in groups)
            assert item.value not in Reading(text, lang).styles_for_now
        else:
            assert item.value in item.evidence
            assert 0 < len(item.value) <= MAX_VALUE


@pytest.mark.slow
@needs_data
def test_meets_its_targets_on_the_shared_data():
    bounds = {
        "first three kinds found, extraction": (0.9, 1),
        "a wrong proposal, extraction": (0, 0.03),
        "sensitive cases with a proposal, extraction": (0, 0),
        "sensitive cases with a proposal, facts": (0, 0),
        "requests found": (0.8, 1),
        "plans found": (0.6, 1),
        "none is due, facts": (0, 0.08),
        "that are right": (0.9, 1),
    }
    rows = figures(DATA, sort="-likes")
    for name, (least, most) in bounds.items():
        shares = [value.split()[0].split("/") for what, _, value in rows if name in what]
        assert [least <= int(part) / int(whole) <= most for part, whole in shares] == [True, True]
