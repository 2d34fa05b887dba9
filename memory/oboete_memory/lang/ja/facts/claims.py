"""What a Japanese fact claims, however it is put."""

import re

from oboete_memory.lang.facts import HAS, Claim, Room, aspects
from oboete_memory.lang.ja.dates import DATES, NUMBER, number
from oboete_memory.lang.ja.facts.nouns import JOB, ONLY_ONE, PERSON, PET
from oboete_memory.lang.ja.facts.retelling import fact as without_speaker

_NOW = "今は|今では|いまは|本当は|やっぱり?|もう(?![一1すひ])"
_MOVED = "変更|延期|前倒し|改名|変[わえ]|ずれ|延び"
CHANGE = re.compile(f"{_NOW}|{_MOVED}|(?<!こと)にな(?:った|りました)|じゃなくて|ではなく|間違")

_COUNTER = "[匹人羽頭台]"
# In order, these bring a clause to its plain form, with ¬ for every way of denying it.
_SPELLINGS = [
    (re.compile(pattern), spelling)
    for pattern, spelling in (
        (f"{_NOW}|実は|[、 ]|^家(?:には?|で)(?=.*(?:飼|い[るま]))|(?:愛|飼い)(?=[犬猫])", ""),
        ("(?:(?:なん|なの|ん|の)?(?:です|だ)|やねん)[よね]*$", ""),
        ("(?<=[てで])(?:い?ます|お?ります|いる|おる)$", "る"),
        ("(?<=[っしいう])とる$", "てる"),
        ("(?<=[てで])(?:い?ない|い?ません|い?た|いました)$", "る¬"),
        ("(?:じゃ|では)(?:ない|ありません|なくなった)$", "¬"),
        ("[をは](?:やめ|辞め)(?:た|ました)$", "をしてる¬"),
        ("(?:ない|ません|なくなった)$", "ます¬"),
        ("(?:います|おる|おります)(?<!いいます)(?<!言います)", "いる"),
        ("やってる", "してる"),
        ("ねこ|ネコ", "猫"),
        ("いぬ|イヌ", "犬"),
        ("子供", "子ども"),
        ("旦那|主人(?!公)", "夫"),
        ("嫁|奥さん|家内", "妻"),
        ("(?<=[父母])親", ""),
    )
]
_NUMERAL = re.compile(f"{NUMBER}(?={_COUNTER}|[歳才年月日段級])")
_WHO = f"(?P<who>{PERSON}|{PET})"
_COUNT = f"(?:(?P<count>[0-9]+){_COUNTER})?"
_HAVING = re.compile(
    f"(?:(?P<first>[0-9]+){_COUNTER}の)?(?P<who>[^0-9]+?)[をがはも]?{_COUNT}"
    "(?:飼[っう]てる|(?<=[がはも匹人羽頭犬猫])いる)"
)
_CALLED = "(?:って|と)(?:いう|言う|いいます|言います)(?:名前)?"
_RENAMED = "に(?:なった|なりました|変えた|変わった|改名した)"
_NAMING = re.compile(
    f"{_WHO}(?:の名前[はがを](?P<a>.+?)(?:{_CALLED}|{_RENAMED})?|[はが](?P<b>.+?){_CALLED}"
    "|の(?P<c>(?:[ァ-ー]+|[一-鿿]{1,3}|[ぁ-ん]{2,4})(?:ちゃん|くん|さん)?))"
    f"|(?P<d>.+?)(?:って|と)いう(?:名前の)?(?P<whom>{PERSON}|{PET})(?:を飼ってる|がいる)"
)
_SUBJECT = re.compile(f"{_WHO}(?:[はが]|の(?=誕生日|仕事|出身))")
_BECAME = "(?:に(?:なった|なりました|変わった))?"
_ASPECTS = aspects(
    ("誕生日[はが](.+)|(.+)が誕生日|(.+[月日])生まれ", "birthday", "one"),
    ("結婚記念日[はが](.+)", "anniversary", "one"),
    (f"([0-9]+)[歳才]{_BECAME}", "age", "one"),
    (f"(ベジタリアン|ヴィーガン|ビーガン){_BECAME}", "diet", "one"),
    ("(独身)|(結婚|離婚)し(?:てる|た)", "marriage", "one"),
    ("([左右])利き", "hand", "one"),
    ("(?:出身|地元|故郷|ふるさと)[はが](.+)|(.+?)の?出身", "origin", "one"),
    ("生まれは(.+)|(.+?)の?(?:生まれ|育ち)|(.+)で(?:育った|生まれた)", "origin", "many"),
    (
        "(1人暮らし|実家暮らし)(?:を?してる)?|(.+)と(?:一緒に)?(?:住んで|暮らして|同居して)る",
        "household",
        "few",
    ),
    ("(.*(?:マンション|アパート|一軒家|団地|寮))に住んでる", "dwelling", "one"),
    ("(.+)に(?:住んでる|引っ越し(?:まし)?た)|(.+)在住|住まいは(.+)", "home", "one"),
    (
        "(?:仕事|職業|本業)は(.+?)(?<!休み)|(.+)(?:として働いて|の仕事を?して)る|(.+)に転職した",
        "role",
        "one",
    ),
    (
        "(?!.*(?:在宅|リモート|フリー|パート|バイト|夜勤|交代))(.+)(?:で働いてる|に勤めてる|に?勤務(?:してる)?)",
        "employer",
        "one",
    ),
    ("(?:愛車|車)は(.+)|(.+)に(?:乗ってる|乗り換えた)", "car", "few"),
    (f"([ァ-ー一-鿿]+?)(?:を?してる|{_BECAME})", "role", "many"),
)
_WORD = re.compile("[0-9]+[月日]?|[a-z]+|[ァ-ー]+|[一-鿿々]+|[ぁ-ん]+")
_GRAMMAR = re.compile(
    "[はがをにでとのもへお]{0,2}(?:[あいさ]|し|でき)?[ぁ-ん]?(?:る|ます|[てで]る)"
    "|[はがをにでとのもへお]{1,2}|[うくぐすつぶむる]|から|までに?"
)
# With one of these, a fact no longer says what it would without.
_HEDGE = re.compile(
    "^元|昔|以前|前は|たい$|た$|目指|志望|見習い|勉強|予定|つもり|友達|の(?:[父母兄弟姉妹])"
)
_LIGHT = re.compile(
    f"{_NOW}|(?:{_MOVED}|行[くきっ]|受け|予定|(?:こと)?にな[っり]|があ[るり])[ぁ-ん]*"
)


def claim(fact: str) -> Claim:
    text = without_speaker(re.sub(f"^(?:{_NOW})、?", "", fact)).casefold()
    for pattern, spelling in _SPELLINGS:
        text = pattern.sub(spelling, text)
    text = _NUMERAL.sub(lambda found: str(number(found[0])), text)
    text, denied = text.removesuffix("¬"), text.endswith("¬")
    if named := _NAMING.fullmatch(text):
        who, name = named["who"] or named["whom"], "".join(filter(None, named.group(*"abcd")))
        room: Room = "one" if re.fullmatch(ONLY_ONE, who) else "few"
        return Claim((who,), "name", frozenset([name]), room, denied=denied)
    if having := _HAVING.fullmatch(text):
        count = int(having["count"] or having["first"] or 0) or None
        return Claim((having["who"],), HAS, frozenset(), count=count, denied=denied)
    subject = _SUBJECT.match(text)
    aspect, words, room = _aspect(text[subject.end() :] if subject else text)
    if subject and room == "one" and not re.fullmatch(ONLY_ONE, subject["who"]):
        room = "few"  # There may be another sister.
    aspect = aspect or " ".join(_HEDGE.findall(text))
    return Claim((subject["who"],) if subject else (), aspect, words, room, denied=denied)


def event(plan: str) -> frozenset[str]:
    return _words(_LIGHT.sub(" ", without_speaker(DATES.marked(plan))).casefold())


def _aspect(predicate: str) -> tuple[str, frozenset[str], Room]:
    for pattern, aspect, room in _ASPECTS:
        if found := pattern.fullmatch(predicate):
            said = "".join(filter(None, found.groups()))
            is_job = aspect == "role" and JOB.fullmatch(said) and not _HEDGE.search(said)
            # 東京 and 東京都 are one place.
            place = re.sub("(?<=..)[都府県市]$", "", said) if aspect in ("home", "origin") else said
            return aspect, _words(place), "one" if is_job else room
    return "", _words(predicate), "many"


def _words(text: str) -> frozenset[str]:
    """Kana that is not grammar stays, since it may be a name."""
    return frozenset(word for word in _WORD.findall(text) if not _GRAMMAR.fullmatch(word))
