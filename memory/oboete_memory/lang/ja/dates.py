"""Japanese words for days."""

import re
from datetime import date

from oboete_memory.lang import dates as on
from oboete_memory.lang.dates import DAY, LAST, WEEK, Clue, Dates, Day, Period, Rule

WEEKDAYS = "月火水木金土日"
_WEEKDAYS_IN_KANA = ("げつ", "か", "すい", "もく", "きん", "ど", "にち")
_DAYS_IN_KANA = {
    **{"ついたち": 1, "ふつか": 2, "みっか": 3, "よっか": 4, "いつか": 5, "むいか": 6},
    **{"なのか": 7, "ようか": 8, "ここのか": 9, "とおか": 10, "はつか": 20},
}
_DAYS_ON = {
    "今日(?!子)|本日|今夜|今晩|今朝|今宵|こんや|こんばん(?![はわ])"
    "|(?<![うん])きょう(?!だい|と|りゅう|しつ|かい|み|りょく)": 0,
    "明日(?!香)|あした|あす(?![かなみ])|みょうにち|明朝|明晩": 1,
    "明後日|あさって|みょうごにち": 2,
    "明[々明]後日|し(?:あさって|明後日)": 3,
}
_STEPS = {"今": 0, "こん": 0, "来": 1, "らい": 1, "再来": 2, "さ来": 2, "さらい": 2}

_DIGITS = "〇一二三四五六七八九"
NUMBER = f"(?<![0-9{_DIGITS}十])(?:[0-9]{{1,4}}|[{_DIGITS}]?十[{_DIGITS}]?|[{_DIGITS}]{{1,4}})"


def number(numeral: str) -> int:
    digits = numeral.translate(str.maketrans(_DIGITS, "0123456789"))
    tens, ten, units = digits.rpartition("十")
    return int(tens or 1) * 10 + int(units or 0) if ten else int(digits)


def _weekday(phrase: re.Match[str]) -> int:
    name = phrase["weekday"]
    return WEEKDAYS.index(name) if name in WEEKDAYS else _WEEKDAYS_IN_KANA.index(name)


def _month(phrase: re.Match[str], today: date) -> Period:
    if phrase["month"]:
        return on.month_named(number(phrase["month"]))
    return on.month_from(today, _STEPS[phrase["step"] or "今"])


def _length(phrase: re.Match[str]) -> int:
    return number(phrase["count"]) * (1 if phrase["unit"] == "日" else 7)


def _from_now(phrase: re.Match[str], today: date) -> Clue:
    days = _length(phrase)
    if phrase["unit"] == "日":
        return on.days_on(today, days)
    return on.week(today, days // 7, usual=today + days * DAY)  # の土曜 may follow.


def _solar(month: int, in_1980: float) -> Day:
    """A day set by the sun, which comes 0.2422 days later each year until a leap day."""

    def fits(day: date) -> bool:
        years = day.year - 1980 - (month <= 2)
        return (day.month, day.day) == (month, int(in_1980 + 0.242194 * years) - years // 4)

    return Day(fits)


_HOLIDAYS = {
    "元日|元旦": on.dated(1, 1),
    "成人の日": on.nth_weekday(2, 0, 1),
    "節分": _solar(2, 3.29),
    "建国記念の?日": on.dated(11, 2),
    "バレンタイン(?:デー)?": on.dated(14, 2),
    "天皇誕生日": on.dated(23, 2),
    "(?:ひな|雛)(?:祭り?|まつり)": on.dated(3, 3),
    "ホワイトデー": on.dated(14, 3),
    "春分": _solar(3, 20.8431),
    "エイプリルフール": on.dated(1, 4),
    "昭和の日": on.dated(29, 4),
    "憲法記念日": on.dated(3, 5),
    "みどりの日": on.dated(4, 5),
    "(?:こども|子ども|子供)の日": on.dated(5, 5),
    "母の日": on.nth_weekday(2, on.SUNDAY, 5),
    "父の日": on.nth_weekday(3, on.SUNDAY, 6),
    "七夕": on.dated(7, 7),
    "海の日": on.nth_weekday(3, 0, 7),
    "山の日": on.dated(11, 8),
    "敬老の日": on.nth_weekday(3, 0, 9),
    "秋分": _solar(9, 23.2488),
    "(?:スポーツ|体育)の日": on.nth_weekday(2, 0, 10),
    "ハロウィー?ン": on.dated(31, 10),
    "文化の日": on.dated(3, 11),
    "勤労感謝の日": on.dated(23, 11),
    "(?:クリスマス・?|(?<![ァ-ー]))イ[ブヴ]": on.dated(24, 12),
    "クリスマス": on.dated(25, 12),
    "大晦日|大みそか|おおみそか": on.dated(31, 12),
}


def _days_on(days: int) -> Rule:
    return lambda phrase, today: on.days_on(today, days)


_STEP = f"(?P<step>{'|'.join(_STEPS)})"
_WEEK = "(?:週|しゅう)"
_MONTH = f"(?:(?P<month>1[0-2]|[1-9]|十[一二]?|[{_DIGITS[1:]}])月|{_STEP}(?:月|げつ))(?!曜)"
_WEEKDAY = f"(?P<weekday>[{WEEKDAYS}]|{'|'.join(_WEEKDAYS_IN_KANA)})(?:曜日?(?!大工)|ようび)"
_LENGTH = f"(?P<count>{NUMBER})(?P<unit>日|週)間?"
_LATER = "(?:後|したら|経ったら)"
_A_DAY = f"(?:[{WEEKDAYS}]曜日?|{NUMBER}日|{'|'.join(_DAYS_ON)})"
# What may follow a date, and not a length of time (三日休む) or a name (クリスマス会).
_ENDS = rf"(?=$|[\W]|[にはもだなや]|から|まで|です|で(?!き)|の|[{WEEKDAYS}]曜)"
_TIME = "朝|昼|夕|夜|晩|午|[翌前当]日|[次前]の日"
_NOT_A_LENGTH = "(?![間後前目中分月]|おき|ごと|連続|かけ|かか|以)"

_RULES: list[tuple[str, Rule]] = [
    *((words, _days_on(days)) for words, days in _DAYS_ON.items()),
    (f"(?:今から|ちょうど)?{_LENGTH}{_LATER}", _from_now),
    (f"(?:あと|後){_LENGTH}(?:で|したら|寝たら)", _from_now),
    (f"(?:の|から){_LENGTH}後", lambda m, _: _length(m) * DAY),
    (f"の{_LENGTH}前", lambda m, _: -_length(m) * DAY),
    ("の(?:翌日|次の日)", lambda *_: DAY),
    ("の(?:前日|前の日)", lambda *_: -DAY),
    (f"{_STEP}週の(?=今日|明日)", lambda m, _: _STEPS[m["step"]] * WEEK),
    ("同じ曜日", lambda _, today: on.coming(today.weekday(), today + DAY)),

    (f"(?:(?:今度|こんど|次|つぎ)の? ?)?{_WEEKDAY}",
     lambda m, today: on.coming(_weekday(m), today + DAY)),
    (f"この{_WEEKDAY}", lambda m, today: on.coming(_weekday(m), today)),
    (f"(?:次|今度)の次の{_WEEKDAY}", lambda m, today: on.coming(_weekday(m), today + DAY + WEEK)),
    (rf"\((?P<weekday>[{WEEKDAYS}])\)", lambda m, today: on.coming(_weekday(m), today)),
    (f"第(?P<nth>{NUMBER})の?{_WEEKDAY}",
     lambda m, _: on.nth_weekday(number(m["nth"]), _weekday(m))),
    (f"最初の{_WEEKDAY}", lambda m, _: on.nth_weekday(1, _weekday(m))),
    (f"最[終後]の?{_WEEKDAY}", lambda m, _: on.nth_weekday(LAST, _weekday(m))),

    (f"(?:(?<=月)|(?<=月の)|(?<=月 ))({NUMBER})日(?![間後])", lambda m, _: on.dated(number(m[1]))),
    (f"(?<![泊第])(?<!から)({NUMBER})日(?!に{NUMBER}[回度食])"
     f"(?:{_ENDS}|(?<=[0-9{_DIGITS}十]{{2}}日){_NOT_A_LENGTH})",
     lambda m, _: on.dated(number(m[1]))),
    # Without a month, いつか, なのか and ようか are other words.
    (f"(?:(?<=月)|(?<=月の))(?:{'|'.join(_DAYS_IN_KANA)})"
     f"|(?:ついたち|ふつか|みっか|よっか|むいか|ここのか|とおか|はつか){_ENDS}",
     lambda m, _: on.dated(_DAYS_IN_KANA[m[0]])),
    (r"(?<![0-9])(?:(20[0-9]{2})[/-])?([0-9]{1,2})(?(1)[/-]|/)([0-9]{1,2})(?![0-9])",
     lambda m, _: on.dated(int(m[3]), int(m[2]), int(m[1] or 0) or None)),
    (f"(?P<name>{'|'.join(_HOLIDAYS)})(?:の日|当日)?(?!の(?!{_TIME}|{NUMBER}[日週])){_ENDS}",
     on.holiday(_HOLIDAYS)),

    (f"{_STEP}{_WEEK}", lambda m, today: on.week(today, _STEPS[m["step"]])),
    ("週明け", lambda _, today: on.week(today, 1, usual=on.monday(today, 1))),
    (f"(?:{_STEP}|{_STEP.replace('step', 'of')}週の?|この|今度の|次の)?(?:週末|土日)",
     lambda m, today: on.weekend(today, _STEPS[m["step"] or m["of"] or "今"])),
    (_MONTH, _month),
    (f"(?:{_MONTH}の?月?|月)(?:末日?|最終日|最後の日)",
     lambda m, today: on.month_end(today, _month(m, today))),
    ("お?正月|年明け", lambda *_: on.month_named(1)),
    ("年末", lambda *_: on.month_named(12)),
    (f"{_STEP}年", lambda m, today: on.year_named(today.year + _STEPS[m["step"]])),
    (f"(20[0-9]{{2}}|二〇[{_DIGITS}]{{2}})年", lambda m, _: on.year_named(number(m[1]))),
    (f"令和({NUMBER})年", lambda m, _: on.year_named(2018 + number(m[1]))),

    (rf"(?:{_STEP}週の?)?{_A_DAY}\W*(?:じゃなくて?|ではなくて?|いや|じゃない(?=\W))\W*",
     on.set_aside),
    ("一?昨[日夜晩]|きのう|おととい", on.set_aside),
    (f"{_A_DAY}から(?=.*[にへ](?:変|延|ずれ|なっ|なり|移))", on.set_aside),

    ("毎[日週月年朝晩]|まいしゅう|隔週|いつも|たいてい|昨年|先[々日週月]|去年"
     "|(?:この[前間]|こないだ|(?<![一-鿿])前)の(?=.曜)|(?:いつか|どこか)の", on.unclear),
    (f"(?:{_A_DAY}|{NUMBER}(?:日|週間)後|週末|月末|クリスマス)"
     "(?:頃|ごろ|あたり|辺り|[くぐ]らい|前後|以降|過ぎ|すぎ)"
     f"|{_A_DAY}から{_A_DAY}まで"
     f"|(?:{NUMBER}[、,~〜か]|[数何])(?:{NUMBER})?(?:日|週間){_LATER}|(?:二三|四五)日", on.unclear),
]  # fmt: skip

# 決まった and its like tell of the arranging, and not of the day itself.
_PAST = (
    "^(?!.*(?:明日|明後日|あした|あさって|来[週月年]|今度|今夜|今晩|予定|予約|約束|誘われ|頼まれ|決[まめ]"
    "|にな[っり]|[にと]し[たま]|んだった|入[っれり]|変[更わえ]|延[期び]|ずれ))"
    r".*(?:[っいしきてれめえけべみ来見出]た|[飲読遊休]んだ)(?:ん|の)?(?:だ|です)?[よねわ]*\W*$"
)

DATES = Dates(_RULES, frame="{}", past=_PAST)
