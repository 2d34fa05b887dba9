"""Stage directions in English, told by their grammar and their place in the sentence."""

import re

from audio.tts.directions import Aside

# Stems, which take -s and -ing.
_GESTURE = (
    "sigh|smil|laugh|chuckl|giggl|grin|smirk|nod|shrug|wink|blink|blush|paus|gasp|groan|yawn|cough"
    "|sniff|sniffl|sob|whisper|murmur|mutter|frown|beam|wav|hug|lean|tilt|clap|winc|snort|hum"
    "|inhal|exhal|hesitat|ponder|gulp|pout|snicker|scoff|sip|gestur|squint"
)
_MANNER = (
    "(?:soft|gent|warm|quiet|kind|sad|slow|calm|tender|bright|shy|dry|wry|nervous|excited|happi"
    "|cheerful|playful|thoughtful|wistful|sheepish|sarcastic?al|sympathetical|enthusiastical)ly"
)
_SOUND = "sigh|pause|chuckle|giggle|gasp|ahem|laughter|applause"
_EXPRESSION = (
    f"{_SOUND}|(?:{_GESTURE})e?|silence|beat|breath|voice|tone|expression|look|music|static"
)
_GRAMMAR = (
    "i|you|we|they|he|she|it|that|this|who|which|an?|the|my|your|his|her|our|their|its|to|of|for"
    "|with|in|is|are|was|were|be|do|don't|not|no|just|please|and|or|can|will|always|never|keep"
    "|take|try|say|says|means?|word|called|love|like|some|more"
)
_SPEECH = re.compile(
    r"(?i)\b(?:is|are|was|were|am|can|will|would|should|may|might|helps?|counts?|too)\b|n['’]t\b"
)
_NO_VERB = (
    "always|sometimes|perhaps|thanks|cheers|oops|congrats|congratulations|apologies|besides|lots"
    r"|tons|loads|depends|sounds|seems|works|means|includes|serves|yes|\w*(?:ss|us|is)|as"
)
_ADVERB = r"(?:\w+ly,? )?"
_ACTS = re.compile(rf"{_ADVERB}(?:(?:{_GESTURE})e?s|clears \w* ?throat|takes a \w* ?breath)\b.*")
_SOUNDS = re.compile(rf"(?:an? )?(?:(?!(?:{_GRAMMAR}) )\w+,? ){{0,2}}(?:{_SOUND})")
_SETS_SCENE = re.compile(
    rf"{_ADVERB}(?:(?:{_GESTURE})\w?ing|thinking|thinks|listens|cries|crying|speaking)\b.*"
    rf"|(?:i|he|she|oboete) {_ADVERB}(?:{_GESTURE})e?s?\b.*"
    rf"|(?:(?:with|in|after) )?(?:an? )?(?:(?!(?:{_GRAMMAR}) )\w+,? ){{0,2}}(?:{_EXPRESSION})s?"
    r"(?:,.*| (?:of|then) .*)?"
    rf"|{_MANNER}(?:,.*| and .*)?|(?:eyes|voice|face) \w+.*"
)
_NARRATES = re.compile(rf"{_ADVERB}(?!(?:{_NO_VERB}) )[a-z]+s (?!and |or |of |like )\w.*")
_NEEDS_A_WORD = re.compile(rf"(?i)\b(?:{_GRAMMAR}) \Z")
_NEXT_SENTENCE = re.compile(r" ?[^\sa-z,.:;!?(–—-]| ?\n")


def is_direction(aside: Aside) -> bool:
    words = aside.words.lower().rstrip(".…!")
    lower_case = aside.words[0].islower()
    heading = len(aside.mark) > 1 and not aside.bracketed and not lower_case
    if heading or _SPEECH.search(words):
        return False
    if aside.opens_sentence and _NEXT_SENTENCE.match(aside.after):
        title = aside.words.istitle() and " " in words
        shapes = (_ACTS, _SOUNDS) if title else (_ACTS, _SETS_SCENE, _NARRATES)
        return any(shape.fullmatch(words) for shape in shapes)
    # Inside a sentence, the words may be stressed, or a title, or a gloss.
    if not aside.bracketed and (not lower_case or _NEEDS_A_WORD.search(aside.before)):
        return False
    return any(shape.fullmatch(words) for shape in (_ACTS, _SOUNDS))
