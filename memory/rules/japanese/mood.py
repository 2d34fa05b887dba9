"""Whether a Japanese predicate is meant. Its ending says most of that, and its subject the rest."""

import re

from memory.morphology import Token, tokens
from memory.rules.grammar import Clause, Span, either
from memory.rules.japanese.segments import SENTENCE_END
from memory.rules.japanese.words import SELF, any_of, is_gap, is_other_person

# What may stand between a predicate and the part of its ending that decides.
_LINK = r"(?:[てで](?:い?る|い|おり)?|し(?=ま)|いたし|な?[のん]|です|でし|ます|まし|だ|や|じゃ|よ|ね|な|わ|ねん|[、。 」』]){0,6}?"
_UNMEANT_ENDING = re.compile(
    _LINK
    + either(r"""
        (?<![、。 ])(?:だっ|やっ|じゃっ|かっ)?た(?!まら|い|く|め|だ) | (?<![、。 ])(?:だ|や)?ろう? | でしょ(?!うか)
        (?:じゃ|では|でも|や|く|くは|は|も)?(?<![、。 ])(?:な[いかく]|ね[えー]|ありませ|あらへ|ません|へん)(?<!てな[いか])(?!ですか[、。]) | (?:じゃ|では)な[いかく]
        でやって(?:まし|い)?た | (?<=て)な[いか] | (?<!っ)と?ちゃう | (?<![、。 ])(?:わけ|訳|はず|ふり|フリ|つもり|気が|時期|頃|ころ)
        (?<![、。 ])(?:らし|そう|みたい(?!なも[のん])|っぽ|よう[だでな]|なら|ならば|ば(?!い)|になれ|になり(?:たい|そう)|になる|になっ?たら)
        (?<![、。 ])(?:(?<!ねん)か(?![らなしね]|んじ)|かしら|っけ) | (?<=[のん])かな | (?<=んです)かね | かなって?思った
        (?:って|とか|なんて|と(?![、。よねう]|$|ころ|き|ても|にかく|くに|りあえず))(?![、 ]*(?:思[ういっ](?!た|てた|ました|て(?:い?な|ませ|へん)|ませ)|感じ|ことで?す|こと[。!]?$|いうか))
        [をは](?:英語|\w{1,5}語|翻訳|訳) | (?<=[のん])かね
    """)
)
_REMEMBER = re.compile(
    r".{0,10}(?:(?:覚え|おぼえ|記憶し|メモし|知っ)[てと](?![るたいま](?![てで]))|忘れないで)"
)
_TAKEN_BACK = any_of("""
    嫌味 | イヤミ | 皮肉 | 冗談 | なんちゃって | な[ーあ]?んてね | (?:わけ|訳)(?:が?ない|あるか|ねえ|あらへん) | 棒読み | 大嘘
    (?:のは|って|は|なんて)(?:嘘|うそ|ウソ) | と(?:でも)?(?:言う|いう|思った)と | 知らんけど | っ?ていう(?:人|子|方) | 忘れて(?![たいしるま]) | 消して | 削除して | 覚えないで
    今は(?:もう|そうでも|違|分から|わから|どう|微妙) | もう飽き | どっち(?:だろ|かな|も[。]?$|でも) | 迷[うっ] | 決め(?:られ|れ)な
""")
_UNREAL = any_of("""
    もし(?!もし|よ[けか]|でき|可能) | 仮に | もしも | (?:例えば|たとえば)(?=.{0,12}(?:たら|として)) | としたら | だったら.{0,15}(?:のに|だろう)
    また[^、。]{1,8}(?:だ|か|よ|た)[よわー]*[、。] | たぶん | 多分 | もしかし | はいはい | 曰く | いわく | によると | が言うには | (?:台詞|セリフ|例文|歌詞)[はでに、]
""")
_PAST = re.compile(r"(?:昔|以前|(?<![名午手人の])前|当時|頃|ころ|かつて|時代)(?:は|、)")
_NOW = any_of("今[はもでじや] | のに | 最近 | いま[はもで] | これから | 今後 | けど | ずっと")
_OPEN_QUOTE = re.compile(r"[「『“][^」』”]*$")
_QUESTION_WORD = any_of("""
    どんな(?![^、。]{1,6}でも) | どういう | どの(?![^、。]{1,6}も) | (?:どっち|どちら|どれ|誰|いつ|何|なに)[がのを](?!隠)
""")
_ECHOES = re.compile(
    r"な?[んの](?:です|だ)ね|(?<=好き)(?:だ|です)よね"
)  # 「猫が好きなんですね」 is said of the listener.
_FAVOUR = re.compile(
    r"(?:くれ|もらえ|いただけ|ください|お願いでき|でいい|しない|さない)[^、。]{0,8}\?$"
)
_KANSAI_PARENT = re.compile("おとん|おかん")  # Sudachi splits these; the stand-in is as long.
_NO_SUBJECT = re.compile(r"(?:屋さん\w+|感覚|口調|言葉|同士|向け|用)$")  # パン屋さん巡り, 友達感覚
_SELF = re.compile(SELF)


def is_sincere(clause: Clause, predicate: Span) -> bool:
    earlier = clause.before + clause.text[: predicate.start]
    lead = SENTENCE_END.split(earlier)[-1]
    rest = clause.text[predicate.end :] + clause.after
    if _OPEN_QUOTE.search(earlier) or _UNREAL.search(lead) or _TAKEN_BACK.search(rest[:40]):
        return False
    if _PAST.search(_NOW.split(lead)[-1]) or _is_about_someone_else(lead, predicate.start):
        return False
    if _ECHOES.match(clause.text, predicate.end) and not _SELF.search(lead):
        return False
    if _QUESTION_WORD.search(clause.text, 0, predicate.end):
        return False
    if clause.text.endswith("?") and not _FAVOUR.search(clause.text):
        return False
    ending = _UNMEANT_ENDING.match(clause.text + clause.after, predicate.end)
    return ending is None or _REMEMBER.match(rest) is not None


def _is_about_someone_else(lead: str, clause_length: int) -> bool:
    """The nearest subject decides. One marked with は outlives its clause; one with が does not."""
    words = tokens(_KANSAI_PARENT.sub("おやじ", lead))
    for index in reversed(range(len(words))):
        word = words[index]
        particle = words[index + 1] if index + 1 < len(words) else None
        if _SELF.match(lead, word.start) and not (particle and particle.surface == "の"):
            return False
        if particle and _is_someone(words, index):
            in_clause = word.start >= len(lead) - clause_length
            if particle.surface in ("は", "って", "も", "ったら") and not _is_the_object(
                words, index
            ):
                return True
            if (
                in_clause
                and is_other_person(word)
                and (
                    particle.surface == "が"
                    or is_gap(particle)
                    or (
                        particle.pos[0] in ("名詞", "副詞")
                        and not _NO_SUBJECT.search(lead, 0, particle.end)
                    )
                )
            ):
                return True
            if (
                in_clause
                and is_other_person(word)
                and particle.surface == "の"
                and index + 2 == len(words)
            ):
                return True  # 母の趣味は
    return False


def _is_someone(words: list[Token], index: int) -> bool:
    owned = index >= 2 and words[index - 2].surface + words[index - 1].surface == "うちの"
    return owned or is_other_person(words[index]) or words[index].pos[2] == "人名"


def _is_the_object(words: list[Token], index: int) -> bool:
    """In 「バッハも好き」 the name is what is liked."""
    return words[index].pos[2] == "人名" and index + 2 >= len(words)
