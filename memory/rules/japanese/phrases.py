"""Finds the noun phrase before a Japanese predicate, and judges whether it can stand alone."""

import re
from collections.abc import Iterator

from memory.morphology import Token, tokens
from memory.rules.grammar import Clause, Span, either
from memory.rules.japanese.words import SELF, any_of, is_other_person

ADVERB = either(f"""
    {SELF}(?:[はもね]|的に[はも]?|としては)? | 一番 | いちばん | 最近[はも]? | 今[はも]? | 今でも | 実は | 本当[には]? | ほんと[うに]* | ホント | ほんまに? | まじで? | マジで?
    (?:昔|前|(?:子供|子ども|小さい|学生)の?(?:頃|ころ|時))から | ずっと | すごく | すごい | 凄く | とても | とっても | かなり | 結構 | けっこう | めっちゃ | めちゃ(?:くちゃ|めちゃ)?
    超 | 大変 | 特に | やっぱり? | 割と | わりと | 何より(?:も)? | なにより | もう | 断然 | 意外と | 基本(?:的に)? | すっかり | どっぷり | 完全に | ちょっと | でら | ばり | なまら | ぶち
    どうしても | 死ぬほど | 三度の飯より | 未だに | 相変わらず | なんか | なぜか | まあ | とにかく | すっごく | 一生 | 心から | ものすごく | むっちゃ | えらい | 大の | 根っからの | 無類の | 筋金入りの | 熱狂的な | もっぱら | 主に | いっちゃん | いっち | 誰よりも? | だいぶ | 相当 | 非常に | 人一倍 | 普通に | ガチで? | めっぽう | ぶっちゃけ | 正直 | そりゃあ? | やはり | 今じゃ | 今や | ここんとこ | このところ | 近頃 | この頃 | ここ最近
""")
_TRAILING_ADVERBS = re.compile(rf"(?:{ADVERB}|[、 ]|(?<=[がはも])ね){{0,6}}$")
_LEADING_ADVERBS = re.compile(rf"(?:{ADVERB}|あとは?|[、 ]){{0,6}}")

# Around a topic without being part of it: 将棋「の話をするの」, 映画「を観るの」.
_WRAPPING = re.compile(
    either("""
        (?:の|に関する|についての|関係の|系の)(?:話題?|お話|はなし|こと|事)(?:を?(?:する|してる|している|聞く|話す|語る|考える|考えてる)(?:の|こと|ん|時間|時|とき))?
        について(?:話す|語る|しゃべる|喋る|調べる|考える|おしゃべりする)(?:の|こと|ん)
        (?:を|とか)?(?:見る|観る|みる|聞く|聴く|きく|読む|する|やる|食べる|飲む|(?:して|見て|観て|聴いて|聞いて|読んで|やって)い?る)(?:の|こと|事|ん|時間|時|とき)
        [にへ]行く(?:の|こと|ん) | の(?:方|ほう) | (?:とか)?そういう(?:の|やつ|系) | 沼 | の(?:面白さ|魅力|楽しさ|世界) | 全般 | 自体 | とか | など | なんか
    """)
    + "$"
)
_NOMINALISER = ("の", "こと", "事", "ん", "時", "とき", "時間")
_JOINS = ("と", "や", "とか")
_POINTER = re.compile(
    r"[こそあど](?:れ|の|っち|ちら|こ|んな|ういう|ういった|あいう)|ああいう|何|なに|両方|どれ"
)
_DEMONSTRATIVE = re.compile(r"[こそあ](?:の|んな|ういう|ういった|あいう)[^、。はがも]{0,10}$")
_VAGUE = any_of("""
    (?:.*(?:の|な|い|る|た))?(?:やつ|感じ|ところ|とこ|方|ほう|の|点|部分|雰囲気|タイプ|瞬間|食感|感覚|言い方|考え方|話し方|返事|説明|声)
    もの | 物 | こと | 事 | 話題? | お話 | 時間 | 全部 | 全て | 色々 | いろいろ | 一つ | 趣味 | 味 | 系 | (?:よう|みたい)な.* | 曲 | 作品 | 種類 | ジャンル | 自分 | 一番 | 他 | 最高 | 名前 | 色 | 音 | [こそあ]のまま.* | いう | 秘密 | 内緒 | 特に.* | なし | .*(?:くれる|もらう|もらえる|される) | 本当 | 同感 | 確か | いま | 今 | [^を]*[てで]る | .*の(?:朝|昼|夜|夕方|午[前後])
    話す | 話すこと | おしゃべり | 会話 | 通話 | 電話 | 見る | 観る | 聞く | 行く | する | やる | 出来る | できる | 作る | 朝 | 昼 | 夜 | 夕方 | 深夜 | 週末 | 午[前後] | 今日 | 毎日 | 大 | お | [ぁ-ん]
""")
_NUISANCE = any_of(
    "残業 | 満員電車 | 渋滞 | 休日出勤 | 月曜 | 説教 | クレーム | 通勤 | 自慢話 | 愚痴 | 確定申告 | 早起き | 宿題 | あなた | 君[のと] | 遅延 | 待たされ | 怒られ | 雑用"
)


def phrases_before(
    clause: Clause, position: int, particles: str, earliest: int = 0
) -> Iterator[Span]:
    """The phrase, or list of phrases, joined to a predicate here by one of these particles."""
    text = clause.text[:position]
    end = _without_adverbs(text)
    particle = re.search(f"(?:{particles})$", text[:end])
    if particle is None:
        return
    end = len(text[: particle.start()].rstrip("、 "))
    while wrapping := _WRAPPING.search(text, earliest + 1, end):
        end = wrapping.start()
    words = [word for word in tokens(clause.text) if earliest <= word.start < end]
    found: list[Span] = []
    while words and (span := _last_phrase(clause, words, end)):
        found.append(span)
        words = [word for word in words if word.end <= span.start and word.surface not in "、 「『"]
        if not words or words[-1].surface not in (*_JOINS, "も", "か"):
            break
        words = words[: -2 if words[-1].surface == "か" else -1]
        end = words[-1].end if words else 0
    yield from reversed(found)


def _without_adverbs(text: str) -> int:
    starts = {word.start for word in tokens(text)}
    return min(
        (start for start in starts if _TRAILING_ADVERBS.match(text, start)), default=len(text)
    )


def _last_phrase(clause: Clause, words: list[Token], end: int) -> Span | None:
    if words[-1].surface in ("」", "』"):
        opening = max(clause.text.rfind(bracket, 0, end) for bracket in "「『")
        return Span(opening + 1, end - 1) if 0 <= opening < end - 2 else None
    if (
        len(words) > 1
        and words[-1].surface in _NOMINALISER
        and words[-2].pos[0] in ("動詞", "助動詞")
    ):
        first = _start_of_activity(words[:-1])
        end = end if words[-1].surface == "こと" else words[-2].end
    elif _is_nominal(words[-1]):
        first = _start_of_noun(words)
    else:
        return None
    if _DEMONSTRATIVE.search(clause.text, 0, words[first].start):
        return None
    starts = [word.start for word in words[first:]]
    adverbs = _LEADING_ADVERBS.match(clause.text, starts[0], end)
    start = adverbs.end() if adverbs and adverbs.end() in (*starts, end) else starts[0]
    text = clause.text[start:end]
    if (
        not text
        or _POINTER.match(text)
        and words[first].pos[0] != "名詞"
        or _VAGUE.fullmatch(text)
        or _NUISANCE.search(text)
    ):
        return None
    lone_person = is_other_person(words[-1]) and words[-1].pos[0] != "接尾辞"
    return None if lone_person else Span(start, end)


def _is_nominal(word: Token) -> bool:
    return (
        word.pos[0] in ("名詞", "接尾辞", "接頭辞", "記号")
        or word.surface == "・"
        or bool(re.fullmatch("[ァ-ヶー]{2,}", word.surface))
    )


def _start_of_noun(words: list[Token]) -> int:
    """Walks back over a compound and its modifiers: 昔の日本映画, 甘いもの."""
    first = len(words) - 1
    while first:
        word, before = words[first - 1], words[first - 2] if first > 1 else None
        if _is_nominal(word):
            if word.pos[2] == "副詞可能" and word.pos[0] == "名詞" and len(word.surface) > 1:
                break
            first -= 1
        elif word.pos[0] in ("形容詞", "形状詞") and word.form.startswith(("連体形", "*")):
            first -= 1
        elif (
            before
            and word.surface in ("の", "な")
            and (
                _is_nominal(before)
                or before.pos[0] == "形状詞"
                or _POINTER.fullmatch(before.surface)
            )
        ):
            first -= 2
        elif (
            before
            and word.surface in " -&./"
            and before.surface.isascii()
            and words[first].surface.isascii()
        ):
            first -= 2
        else:
            break
    return first


def _start_of_activity(words: list[Token]) -> int:
    """Walks back over a verb and its nearest complement: 絵を描く."""
    first = len(words) - 1
    while first and (
        words[first].pos[0] != "動詞"
        or words[first - 1].pos[0] == "動詞"
        or words[first - 1].surface == "て"
    ):
        first -= 1
    if first > 1 and words[first - 1].surface in ("を", "に", "で", "と"):
        return _start_of_noun(words[: first - 1])
    return _start_of_noun(words[:first]) if first and _is_nominal(words[first - 1]) else first
