"""Saying the user's own Japanese back to them. It is quoted, so its style may stay."""

import re
from datetime import date

from oboete_memory.lang.dates import MARK
from oboete_memory.lang.ja.dates import DATES, NUMBER, WEEKDAYS
from oboete_memory.lang.ja.facts.nouns import PERSON, PET

_I = "(?:私|僕|俺|わたし|わたくし|あたし|ぼく|おれ|わし)"
_WE = f"{_I}(?:たち|達|ら)?"
_HOME = "(?:うち|ウチ|我が家)"
_NO_PRONOUN = "(?![立服鉄塾様]|生活|小説|[大学][にのでを]|自身)"  # 私立, but not 私大学生

_FACT = [
    (re.compile(pattern), said)
    for pattern, said in (
        (f"^{_HOME}の(?={PERSON}|{PET}|[ァ-ー]+の)", ""),
        (f"^{_HOME}の(?=会社|職場|店|学校|クラス|チーム)", "自分の"),
        (f"^{_HOME}の", "おうちの"),
        (f"^{_HOME}(?=に|で)", "家"),
        (f"^{_WE}(?:には|[はがもの]|って)?、? ?(?![とをに]){_NO_PRONOUN}(?=..)", ""),
        (f"^{_HOME}(?:は、?|、|(?=[ァ-ー一-鿿]))", ""),
        (f"(?<=[はがにと、]){_WE}(?:は、?|の(?={PERSON}))", ""),
        (f"(?<=[はがにと、]){_HOME}の(?={PERSON}|{PET})", ""),
        ("(?<![一-鿿])[私僕俺](?=たち|[がのとをにもで])", "自分"),
        (r"(?<=[ァ-ー一-鿿])な$|[。、!]+$", ""),
    )
]
# Any other noun may belong to a title, as in 僕のヒーローアカデミア. Dropping the owner from
# うちの猫 would make it cats in general.
_TOPIC = [
    (re.compile(pattern), said)
    for pattern, said in (
        (f"^(?:{_WE}|{_HOME})の(?={PERSON}(?:$|の|たち|と))", ""),
        (f"^{_HOME}の(?={PET}|子|庭)", "おうちの"),
        (
            f"^(?:{_WE}|{_HOME})の(?={PET}|(?:[一-鿿]{{1,3}}|元カ[レノ]|こと)(?:$|の話|のこと))",
            "自分の",
        ),
    )
]


def _rewritten(text: str, rules: list[tuple[re.Pattern[str], str]]) -> str:
    for pattern, said in rules:
        text = pattern.sub(said, text)
    return text


def fact(clause: str) -> str:
    return _rewritten(clause, _FACT)


def topic(words: str) -> str:
    return _rewritten(words, _TOPIC)


_TIME = f"(?:朝一?|昼|夕方|夜|晩|午前中?|午後|放課後|{NUMBER}時半?)"
_DAYS = f"(?:連休[一-鿿]*の)?{MARK}(?:[のは、 ]?{MARK})*"
_PARTICLE = "(?:までに|まで|から|には|[にはもでの](?![ちかわんも]))"
_WHEN = re.compile(
    rf"(?:[がは]{_DAYS}(?:の?{_TIME})*(?:です|だ)?$)|{_DAYS}(?:の?{_TIME})*{_PARTICLE}?[、 ]*"
)
_ARRANGED = re.compile(
    "[がは](?:(?:延期|変更)(?:にな|され)|決ま|変わ|ずれ|延び|な)[っり]?(?:まし)?た$"
)
_PARTS_OF_DAY = {"の夜": "今夜|今晩|今宵|明晩|こんや|こんばん", "の朝": "今朝|明朝"}


def plan(clause: str, day: date | None) -> str:
    marked = fact(DATES.marked(clause))
    if day is None:
        return fact(_ARRANGED.sub("", _WHEN.sub("", marked)))
    when = f"{day.month}月{day.day}日{WEEKDAYS[day.weekday()]}曜日"
    when += next((part for part, words in _PARTS_OF_DAY.items() if re.search(words, clause)), "")
    spans = [each.span() for each in re.finditer(_DAYS, marked)]
    if not spans:
        return f"{when}に{marked}"
    start, end = spans[-1]  # The last is the narrowest: 来週、出張で金曜に発つ.
    before, rest = _WHEN.sub("", marked[:start]), marked[end:]
    if re.match(_TIME, rest):
        when += "の"
    elif not re.match(rf"$|{_PARTICLE}|[、がへ]|です|だ$", rest):
        when += "に"
    return before + when + rest.lstrip()
