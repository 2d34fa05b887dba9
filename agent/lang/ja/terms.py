"""The words of a Japanese text that carry its meaning."""

import re
from dataclasses import replace

from agent.lang.talk import Sort, Term
from oboete_memory.lang.ja.morphology import Token, tokens

_EMPTY = re.compile(
    "ぼく|僕|うち|こと|もの|ため|わけ|ところ|とき|ほう|やつ|事|物|方|為|訳|所|時|人|奴|感じ|気|自分|本当|今|今日|今夜|最近|先程|さっき|先|何|後|前|中|辺|他"
    "|為る|成る|有る|居る|言う|思う|良い|無い|遣る|出来る|申す|覚える|一寸|結局|[ぁ-んァ-ヶー]"
)
_HELPERS = ("来る", "見る", "仕舞う", "置く", "呉れる", "貰う", "下さる", "頂く", "上げる")
_NAMING, _CALLED = (
    re.compile(r"名前[はが]、?$"),
    re.compile("(?:さん|くん|ちゃん|様|先生|っていう|という)"),
)
_SORTS: dict[Sort, re.Pattern[str]] = {
    "day": re.compile("[月火水木金土日]曜日?|明日|明後日"),
    "month": re.compile(r"(?:\d+|[一二三四五六七八九十]+)月"),
    "colour": re.compile(
        "[赤青白黒緑紫紺]い?|.{1,3}色い?|ピンク|オレンジ|グレー|ベージュ|ブルー|グリーン|シルバー"
    ),
}


def terms(text: str) -> list[Term]:
    found: list[Term] = []
    before: Token | None = None
    for token in tokens(text):
        counts = before and before.pos[1] == "数詞" and token.pos[0] in ("名詞", "接尾辞")
        if counts and found and found[-1].end == token.start:  # the 階 of 七階
            number = found.pop()
            whole = number.text + token.surface
            is_counter = token.pos[0] == "接尾辞" or "助数詞" in token.pos[2] or number.text != "一"
            sort: Sort | None = _listed(whole) or (
                "number" if is_counter else None
            )  # 一苦労 counts nothing.
            stem = number.stem + token.normalised
            found.append(
                replace(
                    number,
                    text=whole,
                    stem=stem,
                    end=token.end,
                    sort=sort,
                    counter=token.normalised,
                )
            )
        elif _carries_meaning(token):
            stem = (
                token.normalised.removesuffix("日") if "曜" in token.surface else token.normalised
            )
            inflected = token.form != "*"
            is_named = _NAMING.search(text, max(0, token.start - 4), token.start) or _CALLED.match(
                text, token.end
            )
            sort = _sort(token) or ("name" if is_named and not inflected else None)
            found.append(Term(token.surface, stem, token.start, token.end, sort, inflected))
        before = token
    return found


def _carries_meaning(token: Token) -> bool:
    open_class = token.pos[0] in ("名詞", "動詞", "形容詞", "形状詞")
    helper = token.pos[1] == "助動詞語幹" or token.normalised in _HELPERS
    return open_class and not helper and not _EMPTY.fullmatch(token.normalised)


def _sort(token: Token) -> Sort | None:
    if token.pos[1] == "数詞":
        return "number"
    if token.pos[1] == "固有名詞":
        return "place" if token.pos[2] == "地名" else "name"
    return _listed(token.surface)


def _listed(text: str) -> Sort | None:
    return next((sort for sort, pattern in _SORTS.items() if pattern.fullmatch(text)), None)
