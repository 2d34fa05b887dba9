"""Stage directions in Japanese, told by their last word and their place in the sentence."""

import re

from audio.tts.directions import Aside

_GESTURE = (
    "笑|ほほえ|ほほ笑|にっこり|ニッコリ|にこ|ニコ|にやり|ニヤリ|くす[っりく]|クス[ッリク]|ため息|溜め?息"
    "|うなず|頷|相[づ槌]|沈黙|無言|深呼吸|咳払い|拍手|ウ[イィ]ンク|お辞儀|照れ|泣|涙|汗|あくび"
    "|ささや|囁|つぶや|呟|かしげ|傾げ|すくめ|見つめ|考え込|一呼吸|間を[置お空あ]|手を振|息を[つ吐吸]"
)
_ACTS = re.compile(rf".*(?:{_GESTURE})[ぁ-んァ-ヶー]{{0,7}}")
_SETS_SCENE = re.compile(
    rf".*(?:{_GESTURE}).*"
    r"|.*(?:ながら|つつ|そうに|げに|(?:声|口調|表情|顔|様子|トーン)[でに]?)"
    r"|.*(?:優しく|やさしく|静かに|穏やかに|明るく|そっと|ゆっくりと?|しみじみと?)"
    r"|(?:少しの?|しばらくの?|長い|短い)?間|(?:少し|ちょっと|しばらく).*[るくむて]|驚[きくい]て?"
    r"|.*[をに].*[うくぐすつぶむるて]"  # narration, in the plain form
)
_SPEECH = re.compile(
    r".*(?:です|でした|ません|ください|ましょう|[よねかなだ]|こと|意味|など|ある|いる|よる|なる|限る"
    rf"|除く|含む|いう|言う|思う|ついて|として)|(?!.*(?:{_GESTURE})).*ます"
)
_PARTICLE = re.compile(
    "は(?![いじ])|が(?!ん)|[をのにへ]|と(?![てこ])|で(?![もは])|も(?![ちうしっ])|こと|って"
)
_GLOSSED = re.compile(r"[A-Za-z」] ?\Z")


def is_direction(aside: Aside) -> bool:
    words = aside.words.rstrip("。…！")
    if _SPEECH.fullmatch(words):
        return False
    if not (aside.bracketed and aside.opens_sentence) and _PARTICLE.match(aside.after):
        return False  # The sentence goes on, and needs these words.
    if aside.opens_sentence and aside.mark != "**":
        return _SETS_SCENE.fullmatch(words) is not None
    return _ACTS.fullmatch(words) is not None and not _GLOSSED.search(aside.before)
