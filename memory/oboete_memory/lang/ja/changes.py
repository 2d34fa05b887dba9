"""Saying in Japanese that something is over, or that a name was misheard."""

import re
from difflib import SequenceMatcher

from oboete_memory.lang.ja import morphology
from oboete_memory.lang.phrasebook import Changes

_OPENING = "(?:えっと|あの|実は|正直|なんか|最近は?|今は|もう|(?:私|わたし|僕|俺)は?)*"
_ASIDE = (
    "(?:もう|最近は?|今は|あん?まり|そんなに|それほど|すっかり|全然|この前|先[週月日]|去年|昨日)*"
)
_WHAT = f"{_OPENING}(?P<what>.+?)(?:には|[はがをにも]|って)?{_ASIDE}"
_DID = "(?:た|ました|ちゃった|ちゃいました|ちゃって|てしまった|てしまいました|てしまって|てきた)"
_NOT = f"(?:ない|ありません|なくなっ{_DID}|なくなりました)"
_CLOSING = "(?:んだ|んです|んや|の|です)?(?:よね|[よねなわ]|けど|から|ので|んで)?[ぁあー]?、?"
_GAVE_UP = f"(?:やめ|辞め|止め|卒業し|引退し){_DID}"
_YES = "(?:うん|はい|ええ|もちろん|ぜひ)"  # Once: うんうん only shows that one is listening.
_DO_SO = (
    "(?:(?:それは)?(?:もう)?(?:忘れ|わすれ|消し|削除し|そうし)(?:て|ちゃって)"
    "(?:ください|いいよ|いいです|ね)?|(?:お願い|おねがい)(?:します)?)"
)


def _clauses(*patterns: str) -> tuple[re.Pattern[str], ...]:
    return tuple(re.compile(each + _CLOSING) for each in patterns)


_MENDING = re.compile(
    r"(?P<no>(?:(?:違う|ちがう|違います|いや|いいえ|ううん|ごめん|あっ?(?=\W))よ?\W*)+)?"
    r"(?:(?:私の)?名前は)?(?:(?P<wrong>\w{1,12}?)(?:じゃ|では|や)(?:なくて|なく|ないよ?)\W*)?"
    r"(?P<name>\w{1,12}?)(?:です|だよ|だ|やで|って(?:言|い)(?:います|うの)|と(?:言|い)います)?[よね]?\W*"
)


def _mended(text: str, pending: str) -> str | None:
    said = _MENDING.fullmatch(text.replace("「", "").replace("」", ""))
    if not said or not (_alike(said["wrong"], pending) if said["wrong"] else said["no"]):
        return None
    name = said["name"]
    if all(token.pos[2] == "人名" for token in morphology.tokens(name)):
        return name
    if not (_alike(name, pending) or (said["wrong"] and re.fullmatch("[ァ-ーA-Za-z]+", name))):
        return None
    # A recogniser writes an unexpected ユキ as 雪.
    return morphology.reading(name) if re.search("[一-鿿]", name) else name


def _alike(one: str, other: str) -> bool:
    return SequenceMatcher(None, morphology.reading(one), morphology.reading(other)).ratio() >= 0.6


CHANGES = Changes(
    gone_off=_clauses(
        f"(?=.*(?:もう|なくな|今は)){_WHAT}(?:好き(?:じゃ|では|や)|興味[がは]?){_NOT}",
        f"(?=.*もう){_WHAT}(?:聴か|聞か|見|観|読ま|やら)(?:ない|なくなった)",
        f"{_WHAT}(?:(?:飽き|あき|冷め|嫌いになっ){_DID}|嫌いになりました|{_GAVE_UP})",
    ),
    ended=_clauses(
        f"{_WHAT}(?:{_GAVE_UP}|(?:手放し|(?<![でに])売っ|退職し){_DID})",
        f"(?=.*もう){_WHAT}(?:(?:飼っ|持っ|やっ|し|働い|通っ)てい?|住んでい?|い)(?:ない|ません)",
        f"(?=.*もう){_WHAT}(?:じゃ|では){_NOT}",
    ),
    # Of anything but a plan, なくなった may be a death.
    called_off=_clauses(f"{_WHAT}(?:(?:中止|キャンセル)に|なく)(?:なっ{_DID}|なりました)"),
    unsure=re.compile(
        "もし|かも|らしい|だって|そうだ"
        "|(?:[父母兄姉弟妹夫妻娘孫彼]|息子|彼女|友達|旦那|さん)[はがも]?\\|"
    ),
    death=re.compile("死|亡|逝|他界|永眠|天国|虹の橋|旅立|息を引き取|看取|葬"),
    assent=re.compile(f"(?:あ|えっと|じゃあ)*(?:{_YES}(?:{_DO_SO}|いいよ|いいです)?|{_DO_SO})"),
    mended=_mended,
)
