"""Times, dates, money, units and signs in Japanese. Open JTalk passes over most signs."""

from audio.tts.notation import DASH, NUMBER, ROMAN, Match, after, any_of, before, reading, roman

_START = r"(?<![\dA-Za-z.,:/])"
_CURRENCIES = {
    **{"$": "ドル", "US$": "米ドル", "¥": "円", "€": "ユーロ", "£": "ポンド", "₩": "ウォン"},
    **{"₹": "ルピー"},
}
_HUNDREDTHS = {"$": "セント", "US$": "セント", "€": "セント", "£": "ペンス"}
_UNITS = {
    **{"mm": "ミリメートル", "cm": "センチメートル", "m": "メートル", "km": "キロメートル"},
    **{"cm2": "平方センチメートル", "m2": "平方メートル", "km2": "平方キロメートル"},
    **{"m3": "立方メートル", "ha": "ヘクタール", "ft": "フィート", "cc": "シーシー"},
    **{"mg": "ミリグラム", "g": "グラム", "kg": "キログラム", "t": "トン", "lb": "ポンド"},
    **{"ml": "ミリリットル", "mL": "ミリリットル", "dL": "デシリットル"},
    **{"l": "リットル", "L": "リットル", "kcal": "キロカロリー", "cal": "カロリー"},
    **{"ms": "ミリ秒", "sec": "秒", "min": "分", "h": "時間", "hPa": "ヘクトパスカル"},
    **{"KB": "キロバイト", "MB": "メガバイト", "GB": "ギガバイト", "TB": "テラバイト"},
    **{"Hz": "ヘルツ", "kHz": "キロヘルツ", "MHz": "メガヘルツ", "GHz": "ギガヘルツ"},
    **{"W": "ワット", "kW": "キロワット", "kWh": "キロワットアワー", "V": "ボルト"},
    **{"dB": "デシベル", "°C": "度", "°": "度", "¢": "セント"},
}
_PREFIXED = {
    **{"km/h": "時速{}キロメートル", "mph": "時速{}マイル", "m/s": "秒速{}メートル"},
    **{"°F": "華氏{}度"},
}
_OPERATORS = {"+": "たす", "-": "ひく", "−": "ひく", "×": "かける", "÷": "わる", "=": "イコール"}
_ORDINALS = {"1st": "ファースト", "2nd": "セカンド", "3rd": "サード"}
_SPAN = rf"(?:マイナス)?{NUMBER}(?:から(?:マイナス)?{NUMBER})?"
_REGNAL = (
    "(?:ヘンリー|エリザベス|ルイ|チャールズ|ジョージ|エドワード|リチャード|ジェームズ|ウィリアム|カール"
    "|フリードリヒ|フェリペ|ナポレオン|ニコライ|ピョートル|エカチェリーナ|パウロ|ラムセス) ?"
)
_SCALE = "[千万億兆]{0,2}"


def _date(match: Match) -> str:
    year, month, day = match.groups()
    if not (1 <= int(month) <= 12 and 1 <= int(day) <= 31):
        return match[0]
    return f"{year}年{int(month)}月{int(day)}日"


def _date_or_fraction(match: Match) -> str:
    whole, above, below = match[1], int(match[2]), int(match[3])
    dated = after(match, r" ?(?:[(（][月火水木金土日]|から|まで|以降| \d)") or before(
        match, rf"(?:日|日付|締め?切り?|期限|予定)[はがの：:] ?|日{DASH}"
    )
    simple = above < below <= 10 or below > 31 or above > 12
    if 1 <= above <= 12 and 1 <= below <= 31 and not whole and (dated or not simple):
        return f"{above}月{below}日"
    return f"{whole + 'と' if whole else ''}{below}分の{above}"


def _time_or_ratio(match: Match) -> str:
    first, second, third = match.groups()
    ratio = after(match, "の(?:割合|比)|で(?:勝|負|混)") or before(match, "(?:比|比率|割合)[はが]?")
    if ratio or len(second) != 2 or int(first) > 29 or int(second) > 59:
        return "対".join(filter(None, match.groups()))
    hour = f"{int(first)}時" if int(first) else "零時"
    rest = ((second, "分"), (third or "0", "秒"))
    return hour + "".join(f"{int(count)}{unit}" for count, unit in rest if int(count))


def _dashed(match: Match) -> str:
    """Two numbers are a range or a score. More are a telephone number or an address."""
    low, high = match.groups()
    code = low[0] in "0０" and low[1:2].isdigit()
    if code or after(match, rf"{DASH}\d") or before(match, rf"\d{DASH}|〒 ?|丁目"):
        return match[0]
    if (len(low), len(high)) == (3, 4) and not high.endswith("00"):
        return match[0]
    return f"{low}{'対' if after(match, 'で(?:勝|負|敗|引き分)|の(?:勝|同点)') else 'から'}{high}"


def _money(match: Match) -> str:
    sign, amount, high = match.groups()
    whole, _, cents = amount.partition(".")
    if sign in _HUNDREDTHS and len(cents) == 2 and cents.isdigit() and not high:
        large = whole + _CURRENCIES[sign] if whole != "0" or not int(cents) else ""
        return large + (f"{int(cents)}{_HUNDREDTHS[sign]}" if int(cents) else "")
    return amount + (f"から{high}" if high else "") + _CURRENCIES[sign]


def _prefixed(match: Match) -> str:
    prefix, _, unit = _PREFIXED[match[2]].partition("{}")
    return ("" if before(match, f"{prefix}[はが約]?|風速[はが約]?") else prefix) + match[1] + unit


def _numeral(match: Match) -> str:
    numeral = match[0]
    counted = before(match, "第") or after(match, "世(?!代)|[章部巻型期級]")
    named = len(numeral) > 1 and "L" not in numeral and before(match, "[ァ-ヶー一-龥] ?")
    if before(match, _REGNAL) and not after(match, "世"):
        return f"{roman(numeral)}世"
    return str(roman(numeral)) if counted or named else numeral


def _equation(match: Match) -> str:
    return "".join(_OPERATORS.get(sign, sign) for sign in match[0].replace(" ", ""))


READINGS = (
    reading(rf"{_START}(\d{{4}})[-/.](\d\d?)[-/.](\d\d?)(?![\d-])", _date),
    reading(rf"{_START}(?:(\d\d?) )?(\d\d?)/(\d{{1,3}})(?![\d/])", _date_or_fraction),
    reading(rf"{_START}(\d{{1,3}}):(\d{{1,3}})(?::(\d\d?))?(?![\d:])", _time_or_ratio),
    reading(r"(?<=[時月年])[0０](?=\d[分日月])", ""),
    reading(
        rf"{_START}(\d\d?(?:時(?:\d\d?分)?)?)(?<=[時分]) ?(?i:([ap])\.?m\.?)(?![A-Za-z])",
        lambda match: ("午前" if match[2] in "aA" else "午後") + match[1],
    ),
    reading(rf"{_START}{NUMBER}(?: ?[-−+×÷] ?{NUMBER}){{1,9}} ?=", _equation),
    reading(r"(?<=\d) ?([+×÷]) ?(?=\d)", lambda match: _OPERATORS[match[1]]),
    reading(rf"{_START}({NUMBER}) ?[-‐–—−] ?({NUMBER})", _dashed),
    reading(r"(?<=\d[時分日月年円度歳個人%])[-‐–—](?=\d)", "から"),
    reading(r"(?<![\dA-Za-z])[-−](?=[$¥€£]?\d)", "マイナス"),
    reading(r"(?<![\dA-Za-z])([+±])(?=\d)", lambda m: "プラス" + "マイナス" * (m[1] == "±")),
    reading(
        r"(?<=[\dA-Za-z%一-龥ァ-ヶ)）]) ?[~〜～] ?(?=[$¥€£]?\d|マイナス\d|午[前後]|.曜)", "から"
    ),
    reading(r"(?:(?<=\d[時分日月円歳])|(?<=\d))[~〜～](?:から)?", "から"),
    # These counters change how their number is read.
    reading(rf"{_START}(\d\d?)から(?=\d\d?([人日月つ]))", r"\1\2から"),
    reading(
        rf"({any_of(_CURRENCIES)}) ?({NUMBER}{_SCALE})(?:から\1?({NUMBER}{_SCALE}))?(?:円|ドル)?",
        _money,
    ),
    reading(rf"{_START}({NUMBER}) ?([$€£])", lambda match: match[1] + _CURRENCIES[match[2]]),
    reading(rf"{_START}({_SPAN}) ?({any_of(_PREFIXED)})(?![A-Za-z])", _prefixed),
    reading(
        rf"{_START}({NUMBER}{_SCALE}) ?({any_of(_UNITS)})(?![A-Za-z\d])",
        lambda match: match[1] + _UNITS[match[2]],
    ),
    reading(rf"{_START}({any_of(_ORDINALS)})(?![a-z])", lambda match: _ORDINALS[match[1]]),
    reading(rf"{_START}((?:\d\d)?\d0)['’]?s(?![a-z])", r"\1年代"),
    reading(r"#(?=\d)", "ナンバー"),
    reading(rf"(?<![A-Za-z]){ROMAN}(?<=[IVXL])(?![A-Za-z])", _numeral),
)
