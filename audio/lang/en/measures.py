"""Money and units in English: the sign moves behind the number, and agrees with it."""

import re

from audio.lang.en.numbers import START
from audio.tts.notation import NUMBER, Match, after, any_of, before, reading

# One, several; then the same for a hundredth.
_CURRENCIES = {
    "$": ("dollar", "dollars", "cent", "cents"),
    "US$": ("US dollar", "US dollars", "cent", "cents"),
    "A$": ("Australian dollar", "Australian dollars", "cent", "cents"),
    "C$": ("Canadian dollar", "Canadian dollars", "cent", "cents"),
    "£": ("pound", "pounds", "penny", "pence"),
    "€": ("euro", "euros", "cent", "cents"),
    "₹": ("rupee", "rupees", "paisa", "paise"),
    "¥": ("yen", "yen"),
    "₩": ("won", "won"),
}
_CODES = {"USD": "US$", "AUD": "A$", "CAD": "C$", "GBP": "£", "EUR": "€", "JPY": "¥", "INR": "₹"}
_SCALES = {"k": "thousand", "m": "million", "b": "billion", "bn": "billion", "t": "trillion"}
_SCALE = r" (?:thousand|[mb]illion|trillion)\b|(?i:bn|[kmbt])\b"

# A singular, and after a comma its plural, if that takes more than an s.
_UNITS = {
    **{"mm": "millimeter", "cm": "centimeter", "m": "meter", "km": "kilometer", "mi": "mile"},
    **{"ft": "foot,feet", "yd": "yard", "in.": "inch,inches", "″": "inch,inches"},
    **{"m2": "square meter", "km2": "square kilometer", "cm2": "square centimeter"},
    **{"m3": "cubic meter", "sq ft": "square foot,square feet", "sq km": "square kilometer"},
    **{"mcg": "microgram", "mg": "milligram", "g": "gram", "kg": "kilogram", "oz": "ounce"},
    **{"lb": "pound", "lbs": "pound", "fl oz": "fluid ounce", "gal": "gallon"},
    **{"ml": "milliliter", "mL": "milliliter", "l": "liter", "L": "liter"},
    **{"tsp": "teaspoon", "tbsp": "tablespoon", "Tbsp": "tablespoon"},
    **{"ms": "millisecond", "sec": "second", "secs": "second", "min": "minute", "mins": "minute"},
    **{"h": "hour", "hr": "hour", "hrs": "hour", "yr": "year", "yrs": "year"},
    **{"mph": "mile per hour,miles per hour", "kph": "kilometer per hour,kilometers per hour"},
    **{"mpg": "mile per gallon,miles per gallon", "bpm": "beat per minute,beats per minute"},
    **{"KB": "kilobyte", "MB": "megabyte", "GB": "gigabyte", "TB": "terabyte"},
    **{"Mbps": "megabit per second,megabits per second", "kcal": "kilocalorie", "cal": "calorie"},
    **{"Hz": "hertz,hertz", "kHz": "kilohertz,kilohertz", "MHz": "megahertz,megahertz"},
    **{"GHz": "gigahertz,gigahertz", "W": "watt", "kW": "kilowatt", "kWh": "kilowatt hour"},
    **{"V": "volt", "dB": "decibel", "hPa": "hectopascal", "°": "degree", "¢": "cent"},
    **{"°C": "degree Celsius,degrees Celsius", "°F": "degree Fahrenheit,degrees Fahrenheit"},
    **{"° C": "degree Celsius,degrees Celsius", "° F": "degree Fahrenheit,degrees Fahrenheit"},
}
_PER = {
    **{symbol: names.partition(",")[0] for symbol, names in _UNITS.items()},
    **{"s": "second", "mo": "month", "wk": "week"},
    **{word: word for word in ("hour", "day", "night", "week", "month", "year", "person")},
}
_RATE = rf"(?:/(?P<per>{any_of(_PER)})\b)?"
_SIGN = any_of([*_CURRENCIES, *_CODES])
_MEASURE = r"(?:cup|teaspoon|tablespoon|pound|mile|inch|hour|ounce)\b"
_FRACTION = r"\b(?:half|(?:third|quarter|eighth)s?)"


def _is_adjective(match: Match) -> bool:
    """As in "a 5 km run"."""
    return before(match, r"\b[Aa]n? ") and after(match, " [a-z]")


def _rate(match: Match) -> str:
    return f" per {_PER[match['per']]}" if match["per"] else ""


def _scaled(amount: str, scale: str | None) -> str:
    return f"{amount} {_SCALES.get(scale.lower(), scale.strip())}" if scale else amount


def _money(match: Match) -> str:
    one, several, *small = _CURRENCIES[_CODES.get(match["sign"], match["sign"])]
    amount = _scaled(match["amount"], match["scale"])
    if match["high"]:
        amount += " to " + _scaled(match["high"], match["high_scale"])
    cents = ""
    if small and (price := re.fullmatch(r"([\d,]+)\.(\d\d)", amount)):
        amount, count = price[1], int(price[2])
        cents = f"{count} {small[count > 1]}" if count else ""
    whole = f"{amount} {one if amount == '1' or _is_adjective(match) else several}"
    words = cents if cents and amount == "0" else f"{whole} and {cents}" if cents else whole
    return words + _rate(match)


def _unit(match: Match) -> str:
    one, _, several = _UNITS[match["unit"]].partition(",")
    amount = match["amount"]
    singular = amount == "1" or match["gap"] == "-" or _is_adjective(match)
    if not amount[0].isdigit():
        singular = not before(match, r"\d and \w+ ")
        amount += "" if not singular else " of an" if one[0] in "aeiouh" else " of a"
    return f"{amount} {one if singular else several or one + 's'}{_rate(match)}"


READINGS = (
    reading(rf"{START}({NUMBER}) ?([€£₹])(?!\d)", r"\2\1"),
    reading(rf"{START}\$?({NUMBER}(?:{_SCALE})?) ({any_of(_CODES)})\b", r"\2\1"),
    reading(
        rf"(?<![A-Za-z])(?P<sign>{_SIGN}) ?(?P<amount>{NUMBER})(?P<scale>{_SCALE})?"
        rf"(?: to (?P=sign)?(?P<high>{NUMBER})(?P<high_scale>{_SCALE})?)?"
        rf"(?: (?:dollars?|euros|yen)\b)?{_RATE}",
        _money,
    ),
    reading(rf"{START}(\d)['’′] ?(\d\d?)(?:[\"”″]|''|\b)", r"\1 foot \2"),
    reading(rf"{START}(\d ?ft\.? \d\d?) ?in\b", r"\1″"),
    reading(rf"{START}({NUMBER})in\b", r"\1″"),
    reading(rf"{START}(\d\d?h)(?=\d)", r"\1 "),
    reading(r"(?<=\dh )(\d\d?)m\b", r"\1min"),
    reading(
        rf"(?P<amount>{START}{NUMBER}|{_FRACTION}(?= ))(?P<gap>[ -]?)"
        rf"(?P<unit>(?!in\.(?! [a-z]))(?:{any_of(_UNITS)}))(?![\w'’]|[.&-][A-Z])"
        rf"(?:\.(?= [a-z\d]))?{_RATE}",
        _unit,
    ),
    reading(r"\bone half (?:of (an?) |(?=(hour|inch|ounce)\b))", lambda m: f"half {m[1] or 'an'} "),
    reading(rf"\bone half (?={_MEASURE})", "half a "),
    reading(rf"({_FRACTION})(?<!half) (?={_MEASURE}(?<=cup|oon))", r"\1 of a "),
    reading(r"(?<=degrees )[CF]\b", lambda match: "Celsius" if match[0] == "C" else "Fahrenheit"),
)
