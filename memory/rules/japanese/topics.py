"""The Japanese constructions that say what the speaker likes."""

import re
from collections.abc import Iterator

from memory.morphology import tokens
from memory.rules.grammar import Clause, Span
from memory.rules.japanese.mood import is_sincere
from memory.rules.japanese.phrases import ADVERB, phrases_before
from memory.rules.japanese.segments import CORRECTS
from memory.rules.japanese.words import any_of

_LIKE = "(?:(?<!お)(?:大|だー?い)?(?:好き|すき|スキ)|大?好物|お気に入り)"
# 好きな人, 好きに and 好きとして do not say that the speaker likes anything.
_AS_PREDICATE = r"(?=$|[^\w]|な[のん](?![はがをもに])|[でだやじかっよねさすばたー]|と[よね、。]|なこと[をは、]{0,2}(?:覚|おぼ|忘れない)|みたいなも|な(?:人間|人|タイプ|性分)(?:なん|なの|です|で[、。]))"
_ING = "(?:て(?:い?る|います|ます|て|いて|おり|ん|しまって)|と[るんう]|ちゃって|ちゃいまして)"

# Each predicate, after the particles that can join a topic to it.
_PREDICATES = {
    "が|も|は|とかも?|って|なら|": any_of(f"""
        {_LIKE}{_AS_PREDICATE} | 好(?:い|いと)[とう]う? | 好っきゃ | 愛してやまない
    """),
    "が|も|は": any_of(f"""
        (?:(?:続けて(?:い?る|きた)|長年の|一番の|唯一の|[私僕俺]の)?趣味|生きがい|生き甲斐|マイブーム|推し|癒や?し|ライフワーク|楽しみ(?=で[、す]|なん)(?<=の楽しみ)|大?好物){_AS_PREDICATE} | たまら(?:ない|ん) | たまりません | やめられ(?:ない|ん|ません)
        (?:一番|いちばん|何より|なにより|最高に)の?(?:楽しい|楽しみ|幸せ|しあわせ|落ち着く|面白い|おもしろい|おもろい|うれしい|嬉しい|好み|ご褒美|癒や?し|息抜き|ツボ) | 至福
        (?:楽しく|面白く|おもしろく|おもろく|可愛く|かわいく)て(?:仕方|しょうが|しかた|しゃあ|たまら)が?(?:ない|ありません) | やめられへん | どストライク | ど?ツボ(?=[でだな])
        (?:何[回度年][^、。]{{1,4}}ても|いくら[^、。]{{1,4}}ても)飽き(?:ない|ません|へん) | 飽きることがない
        (?:日々|毎日|毎週|唯一|人生|[私僕俺])の(?:楽しみ|癒や?し|生きがい|喜び|すべて|全て|原動力) | 心の(?:支え|オアシス) | 元気の(?:源|もと) | 楽しすぎ(?:て|る|ます)
        (?:ない|無い)(?:と生きて|人生は考え)(?:いけ|られ)(?:ない|ません|へん)
    """),
    "に[はも]?|": any_of(f"""
        (?:ど|ド|激)?(?:[はハ][まマ]|嵌ま?|沼|凝)っ{_ING} | [どド]?[はハ][まマ]り(?:中|し{_ING}|まく) | 夢中{_AS_PREDICATE} | 目が(?:ない|無い|なくて|ありません)
        (?:熱中|没頭)し{_ING} | のめり込んで(?:い?る|います|ます|て) | (?:興味|関心)が?(?:ある(?!のは)|あります|あって|津々) | 心?[惹引]かれ(?:る|ます|て) | 魅了され{_ING} | どっぷり(?=です|だ|なん|[浸つ]か|$) | 病みつき | やみつき | メロメロ | お熱 | ときめ(?:く|きます) | 目覚め(?:て|まして) | ぞっこん | 首ったけ | 心を奪われ{_ING}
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

_LIKED_BECAUSE = re.compile(
    rf"は、?[^、。は]{{2,16}}(?:[くっしれ]て|[いるな]ので|[^の]で)、?(?:{ADVERB})?{_LIKE}{_AS_PREDICATE}"
)

# 「好きなのは」 and its kin put the topic last, before the copula.
_ANNOUNCES = any_of(f"""
    (?:{_LIKE}な|お気に入りの|(?:[はハ][まマ]|凝)ってい?る|夢中な|夢中になってい?る|興味が?ある|(?:一番|いちばん)(?:楽しい|盛り上がる|話したい|テンション(?:が)?上がる|ワクワクする|落ち着く|幸せな)|やめられない|目がない|気になって仕方が?ない|熱中してい?る|愛してやまない)[^、。はがをでも]{{0,6}}(?:もの|こと)?(?:は|を挙げる(?:なら|と)|(?<=の)が|と[い言]えば|(?:って|と)[い言](?:ったら|うと|えば))
    (?:何|なに)が好き(?:か)?って(?:[言い]うと|聞かれたら)? | (?<!の)(?:趣味|マイブーム|推し|生きがい|大?好物)(?:は|と[い言]えば|(?:って|と)[い言](?:うと|ったら)) | (?:私|わたし|僕|ぼく|俺|自分|最近|今|一番|いちばん|唯一|休日|休みの日|週末|毎日|人生)の(?:趣味|マイブーム|推し|楽しみ|生きがい|関心事|癒や?し|お気に入り)は
""")
_COPULA = re.compile(
    r"(?:[がに]|(?:なん|なの)?(?:です|だ|や|でして|で|かな|ですかね|でしょうか|だった|でした)?(?:よ|ね|な|わ|ねん|けど|が|から|し|ので|あ|ー|ぁ|さ){0,3}|なので|くらいです|一択)[。!、 ]*$"
)

# A subject of conversation is a favourite when the same breath shows an appetite for it.
_SUBJECT_RAISED = any_of("""
    の(?:話題?|お話|はなし|こと) | について | に関して | トーク | 談義 | ネタ | と聞くと | って聞くと | となると | なら(?=、?(?:ずっと|いくら|何時間|一日中|一晩中|永遠|毎日))
    を?(?:語らせ|語り[だ出]す|(?:見|観|し|聴い|聞い|読ん|やっ|眺め)[てで]い?ると|(?:見る|観る|聴く)と)
""")
_APPETITE = any_of("""
    楽し[いく] | 止まら(?:ない|ん|へん|なくな[るっり]) | 止まりません | 飽き(?:ない|ません|へん|ん) | 尽き(?:ない|ません) | (?:テンション|気分)が?(?:上が|あが)[るりっ]
    (?:いくら|何時間|いつまで|一晩中|一日中|永遠に|ずっと|延々と?|朝まで)(?:でも|だって)?[^、。]{0,6}(?:でき[るまち]|付き合(?:[うい]|え[るま])|聞[くき]|話[すし]|[せれけめ](?:る|ます|ちゃう)) | 盛り上が[るれり] | ワクワク | わくわく
    させたら(?:長い|止まら) | 目がない | 燃え[るま] | 早口にな[るっり] | 饒舌にな[るっり] | 前のめり | 血が騒[ぐぎ] | 胸が(?:躍|高鳴)[るり] | 心が(?:躍|弾)[るりむみ] | 癒や?され[るま] | 任せて | ばっ?かり考え | 語れ[るま] | あっという間
    大?歓迎 | 食いつ[くき] | 目が輝[くき] | 時間を忘れ[るまち] | 熱くな[るっり] | 夢中にな[るっり] | 幸せ | 元気(?:が出|にな)[るりま]
    (?:これからも|今後も|いつも|いつでも|毎回|どんどん|たくさん|いっぱい)[^、。]{0,16}(?:たい|ほしい|欲しい|しよう|振って|して(?:ね|ください|$)) | (?:と|たら)[^、。]{0,4}(?:嬉しい|うれしい|喜[ぶびん])
""")
_KEEPS_ON = re.compile(r"(?:これからも|今後も|いつも|毎回)[^。]{1,20}(?:たい|ほしい|しよう)")

LIKES_PREVIOUS = re.compile(
    rf"^(?:あれ[はが]?|これが|{ADVERB}|[、 ]){{0,4}}(?:{_LIKE}{_AS_PREDICATE}|[はハ][まマ]っ{_ING}|夢中)"
)
LIKES_NEXT = re.compile(
    rf"^(?:{ADVERB}|[、 ]){{0,4}}(?:{_LIKE}|[はハ][まマ]ってる?)(?:なん|なの|ん|の|です|だ|や|ねん|よ|ね|わ|て){{0,4}}$"
)
_NAMES_ONLY = re.compile(
    r"([^、。!がに]{1,20}?)(?:[がに]?[。!]?$|(?:って|は)?[^、。]{0,4}(?:いい|最高|面白い|楽しい)(?:です)?よね|の話を[^、。]{0,6}たい)"
)


def topics(clause: Clause) -> Iterator[Span]:
    text = clause.text
    word_starts = {word.start for word in tokens(text)}  # There is no スキ in ウイスキー.
    for particles, predicate in _PREDICATES.items():
        for match in predicate.finditer(text):
            inside_a_word = match.start() not in word_starts and not match[0].startswith("好")
            if not inside_a_word and is_sincere(clause, Span(*match.span())):
                yield from phrases_before(clause, match.start(), particles)
    if (explained := _LIKED_BECAUSE.search(text)) and is_sincere(clause, Span(*explained.span())):
        yield from phrases_before(clause, explained.start(), "")
    if announced := _ANNOUNCES.search(text):
        end = _copula(text, announced.end())
        if is_sincere(clause, Span(announced.start(), end)):
            yield from phrases_before(clause, end, "", earliest=announced.end())
    if raised := _SUBJECT_RAISED.search(text):
        eager = _APPETITE.search(text, raised.end()) or _KEEPS_ON.search(text)
        if eager and is_sincere(clause, Span(raised.start(), eager.end())):
            yield from phrases_before(clause, raised.start(), "")


def bare_topics(clause: Clause) -> Iterator[Span]:
    text = clause.text
    if marker := CORRECTS.match(text):
        yield from phrases_before(clause, _copula(text, marker.end()), "", earliest=marker.end())
    elif named := _NAMES_ONLY.match(text):
        yield from (span for span in phrases_before(clause, named.end(1), "") if span.start == 0)


def _copula(text: str, after: int) -> int:
    """Where the closing です or だよね begins."""
    starts = (word.start for word in tokens(text) if word.start > after)
    return next((start for start in starts if _COPULA.match(text, start)), len(text))
