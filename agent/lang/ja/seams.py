"""Where two halves of a Japanese sentence meet."""

import re

from oboete_memory.lang.ja.morphology import tokens

_LINK = re.compile(r"それ(?:と|から|に)|あと[は、]|特に|とくに|って|とか|けど")
_FRESH_START = re.compile(
    r"いや|いえ|やっぱ|じゃなく|ではなく|違う|ちがう|ごめん|(?:私|僕|俺|わたし)[はも]"
)
_BOUND = ("助詞", "助動詞", "接尾辞")


def leans_back(text: str) -> bool:
    """True of それと陶芸も, and of a bare 陶芸です."""
    kinds = [token.pos[0] for token in tokens(text) if token.pos[0] not in ("補助記号", "空白")]
    if not kinds or _FRESH_START.match(text):
        return False
    is_a_noun = kinds[0] == "名詞" and set(kinds) <= {"名詞", "接尾辞", "助動詞"}
    return is_a_noun or kinds[0] in _BOUND or bool(_LINK.match(text))


def join(before: str, after: str) -> str:
    """A comma keeps 返事が、いや、… from reading as 返事が嫌."""
    last, first = tokens(before)[-1].pos, tokens(after)[0].pos
    is_apart = (
        not {"感動詞", "接続詞"}.isdisjoint((last[0], first[0]))
        or last[1] in ("接続助詞", "終助詞")
        or before.endswith(("です", "ます", "した", "だ", "ので"))
        or any(rule.match(after) for rule in (_FRESH_START, _LINK))
    )
    return before + ("、" if is_apart and first[0] not in _BOUND else "") + after
