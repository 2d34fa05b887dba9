"""The Japanese constructions that say what the speaker likes."""

import re
from collections.abc import Iterator

from memory.morphology import tokens
from memory.rules.grammar import Clause, Span
from memory.rules.japanese.mood import is_sincere
from memory.rules.japanese.phrases import phrases_before
from memory.rules.japanese.segments import CORRECTS
from memory.rules.japanese.words import any_of

_LIKE = "(?:(?<!お)(?:大|だい)?(?:好き|すき|スキ)|大?好物|お気に入り)"
# 好きな人, 好きに and 好きとして do not say that the speaker likes anything.
_AS_PREDICATE = r"(?=$|[^\w]|な[のん](?![はがをもに])|[でだやじかっよねさすばたー]|と[よね、。]|なこと[を、]?(?:覚|おぼ))"
_ING = "(?:て(?:い?る|います|ます|て|いて|おり|ん|しまって)|と[るんう]|ちゃって|ちゃいまして)"

# Each predicate, after the particles that can join a topic to it.
_PREDICATES = {
    "が|も|は|とかも?|って|なら|": any_of(f"""
        {_LIKE}{_AS_PREDICATE} | 好(?:い|いと)[とう]う? | 好っきゃ | 愛してやまない
    """),
    "が|も|は": any_of(f"""
        (?:趣味|生きがい|生き甲斐|マイブーム|推し|癒や?し|ライフワーク|楽しみ(?=で[、す]|なん)(?<=の楽しみ)|たまら(?:ない|ん)|たまりません|やめられ(?:ない|ん|ません)){_AS_PREDICATE}
        (?:一番|いちばん|何より)の?(?:楽しい|楽しみ|幸せ|落ち着く|面白い|おもろい|好み|ご褒美) | 至福 | 楽しくて(?:仕方|しょうが|しかた)が?ない
        (?:ない|無い)(?:と生きて|人生は考え)(?:いけ|られ)(?:ない|ません|へん)
    """),
    "に[はも]?|": any_of(f"""
        (?:ど|ド|激)?(?:[はハ][まマ]|嵌ま?|沼|凝)っ{_ING} | [どド]?[はハ][まマ]り(?:中|し{_ING}|まく) | 夢中{_AS_PREDICATE} | 目が(?:ない|無い|なくて|ありません)
        (?:熱中|没頭)し{_ING} | のめり込んで(?:い?る|います|ます|て) | (?:興味|関心)が?(?:ある|あります|あって|津々) | ぞっこん | 首ったけ | 心を奪われ{_ING}
    """),
    "を|が|": any_of(f"(?:こよなく)?(?:愛し|推し|偏愛し){_ING} | 気に入っ{_ING}"),
    "の|": any_of(r"""
        (?:大?ファン|オタク|おたく|マニア|愛好家|フリーク|一筋|ひとすじ|推し|虜|とりこ|命|(?<=[犬猫])派)(?=$|[。!]|なん|なの|で[、すし]|だ|や)
        沼に(?:落ち|はまっ|ハマっ|浸かっ)て | 沼から抜け出せ(?:ない|ません)
    """),
    "": any_of("""
        (?:なし|無し|抜き)(?:では|じゃ|の(?:人生|生活)は?)(?:生き|考え|やって)[^、。]{0,6}(?:ない|ません|へん)
        ほど(?:面白い|楽しい|好きな|おもしろい)[^、。]{1,4}は(?:ない|ありません) | に勝る[^、。]{1,4}は(?:ない|ありません)
        さえあれば(?:幸せ|満足|ご機嫌)
    """),
}

# 「好きなのは」 and its kin put the topic last, before the copula.
_ANNOUNCES = any_of(f"""
    (?:{_LIKE}な|お気に入りの|(?:[はハ][まマ]|凝)ってい?る|夢中な|夢中になってい?る|興味が?ある|(?:一番|いちばん)(?:楽しい|盛り上がる|話したい))[^、。はがをでも]{{0,6}}(?:もの|こと)?(?:は|と[い言]えば|って[い言]ったら)
    (?<!の)(?:趣味|マイブーム|推し|生きがい|大?好物)(?:は|と[い言]えば) | (?:私|僕|俺|最近|今|一番|唯一|休日)の(?:趣味|マイブーム|推し|楽しみ|生きがい)は
""")
_COPULA = re.compile(r"(?:(?:なん|なの)?(?:です|だ|や|でして|で|かな)?(?:よ|ね|な|わ|ねん|けど|が|から|し|ので|あ|ー|ぁ|さ){0,3}|なので|くらいです|一択)[。!、 ]*$")

# A subject of conversation is a favourite when the same breath shows an appetite for it.
_SUBJECT_RAISED = re.compile(r"の(?:話題?|お話|はなし|こと)|について|トーク|談義|(?=を?(?:語らせ|見てると|見ていると|してると|聴いてると))")
_APPETITE = any_of("""
    楽し[いく] | 止まら(?:ない|ん|へん|なくな[るっり]) | 止まりません | 飽き(?:ない|ません|へん|ん) | 尽き(?:ない|ません) | (?:テンション|気分)が?(?:上が|あが)[るりっ]
    (?:いくら|何時間|いつまで|一晩中|一日中|永遠に|ずっと|延々と?|朝まで)(?:でも|だって)?[^、。]{0,6}(?:でき[るまち]|[せれけ](?:る|ます|ちゃう)) | 盛り上が[るれり] | ワクワク | わくわく
    大?歓迎 | 食いつ[くき] | 目が輝[くき] | 時間を忘れ[るまち] | 熱くな[るっり] | 夢中にな[るっり] | 幸せ | 元気(?:が出|にな)[るりま]
    (?:これからも|今後も|いつも|いつでも|毎回|どんどん|たくさん|いっぱい)[^、。]{0,16}(?:たい|ほしい|欲しい|しよう|振って|して(?:ね|ください|$)) | (?:と|たら)(?:嬉しい|うれしい|喜[ぶび])
""")
_KEEPS_ON = re.compile(r"(?:これからも|今後も|いつも|毎回)[^。]{1,20}(?:たい|ほしい|しよう)")


def topics(clause: Clause) -> Iterator[Span]:
    text = clause.text
    for particles, predicate in _PREDICATES.items():
        for match in predicate.finditer(text):
            if is_sincere(clause, Span(*match.span())):
                yield from phrases_before(clause, match.start(), particles)
    if announced := _ANNOUNCES.search(text):
        yield from _before_copula(clause, Span(*announced.span()))
    if raised := _SUBJECT_RAISED.search(text):
        eager = _APPETITE.search(text, raised.end()) or _KEEPS_ON.search(text)
        if eager and is_sincere(clause, Span(raised.start(), eager.end())):
            yield from phrases_before(clause, raised.start(), "")


def bare_topics(clause: Clause) -> Iterator[Span]:
    marker = CORRECTS.match(clause.text)
    return _before_copula(clause, Span(0, marker.end() if marker else 0))


def _before_copula(clause: Clause, opening: Span) -> Iterator[Span]:
    starts = [word.start for word in tokens(clause.text) if word.start > opening.end]
    end = next((s for s in starts if _COPULA.match(clause.text, s)), len(clause.text))
    if is_sincere(clause, Span(opening.start, end)):
        yield from phrases_before(clause, end, "", earliest=opening.end)
