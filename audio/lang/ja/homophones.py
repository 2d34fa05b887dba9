"""Words that sound the same, where Whisper writes the commoner and the context needs the other."""

import re

_PET = (
    "(?:ペット|動物|生き物|[犬猫鳥亀]|いぬ|ねこ|イヌ|ネコ|うさぎ|ウサギ|ハムスター|モルモット|フェレット"
    "|インコ|金魚|メダカ|熱帯魚|カメ|チワワ|プードル|ダックス|コーギー|ビーグル|レトリバー)"
)
_ONGOING = "って(?:い?る|い?ま[すし]|い?た|い?て|い?な|おり)"
# One buys a cat once, and keeps it.
_KEEPS = re.compile(
    rf"({_PET}[をもは]?、?(?:\w{{1,2}}[匹羽頭]、?)?)[買勝](?={_ONGOING})"
    rf"|[買勝](?={_ONGOING}\w?{_PET}(?![ァ-ヶ一-龠]|の(?!名前)))"
)


def respell(text: str) -> str:
    return _KEEPS.sub(lambda match: f"{match[1] or ''}飼", text)
