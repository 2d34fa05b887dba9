import pytest

from audio.lang import LANGUAGES
from audio.tts.splitter import Splitter


def spoken(text, lang):
    splitter = Splitter(lang)
    pieces = [piece for character in text for piece in splitter.feed(character)]
    return LANGUAGES[lang].space.join(pieces + splitter.flush())


@pytest.mark.parametrize(
    ("lang", "text", "said"),
    [
        ("en", "*a long sigh* Well. [pause] Right. *smiles*", "Well. Right."),
        ("en", "(In a soft voice) Go on. （nods）Yes. _Shrugs._ No.", "Go on. Yes. No."),
        ("en", "Hi! *adjusts glasses* So. *(sighs)* (*waves*) Bye.", "Hi! So. Bye."),
        ("en", "Oh *laughs* that is good (chuckles), good.", "Oh that is good, good."),
        ("ja", "（微笑む）はい。*ため息* そう。【沈黙】ええ。", "はい。そう。ええ。"),
        ("ja", "（お茶をすする）さて。(優しい声で)大丈夫（笑）。", "さて。大丈夫。"),
        ("ja", "そうですね（笑）でも、いい。", "そうですね、でも、いい。"),
    ],
)
def test_a_stage_direction_is_dropped(lang, text, said):
    assert spoken(text, lang) == said


@pytest.mark.parametrize(
    ("lang", "text"),
    [
        ("en", "That is *really* good. *Really*? *Hamlet* is a play. Read *Great Expectations*."),
        ("en", "She *smiles* a lot. It was a *long pause*. *Laughter* helps."),
        ("en", "**Take a deep breath.** Then go. **Smile** Or not."),
        ("en", "Tea (green, usually) is nice. (Just kidding.) Egao (a smile) is a word."),
        ("en", "Ask your friend(s). (Cats are odd.) Fine (and this one never closes"),
        ("ja", "東京（とうきょう）は広い。**笑顔**が大切です。*本当に*いい。"),
        ("ja", "千円です。（税込み）はい。（冗談です）英語のsmile（微笑む）です。"),
    ],
)
def test_emphasis_and_a_true_parenthesis_stay(lang, text):
    assert spoken(text, lang) == text.replace("*", "")


@pytest.mark.parametrize(
    ("lang", "so_far", "ready"),
    [
        ("en", "That is *lovely*,", ["That is lovely,"]),
        ("en", "*sighs* Well,", ["Well,"]),
        ("en", "Of course, (smi", ["Of course,"]),
        ("ja", "（微笑む）はい、", ["はい、"]),
    ],
)
def test_the_first_clause_does_not_wait(lang, so_far, ready):
    assert Splitter(lang).feed(so_far) == ready
