"""Word classes that several Japanese rules share."""

import re

from memory.morphology import Token
from memory.rules.grammar import Pattern, either


def any_of(alternatives: str) -> Pattern:
    return re.compile(either(alternatives))


SELF = either("""
    私 | わたくし | わたし | ワタシ | あたし | 僕 | ぼく | ボク | 俺 | おれ | オレ | 自分 | うち(?!の) | ウチ(?!の)
    わし | ワシ | わい | おいら | おら | 個人的
""")

_OTHER_PERSON = any_of("""
    お?(?:父|母|兄|姉|祖父|祖母|じい|ばあ|じ|ば|とう|かあ)(?:さん|ちゃん|親|貴)? | 弟 | 妹 | 兄弟 | 姉妹 | 両?親 | 親父
    おとん | おかん | おやじ | おふくろ | パパ | ママ | 妻 | 夫 | 嫁 | 旦那 | 主人 | 家内 | 奥(?:さん|様) | かみさん | 女房
    息子 | 娘 | [長次三][男女] | 孫 | 甥っ?子? | 姪っ?子? | いとこ | [叔伯][父母] | 親戚 | 家族 | お?子(?:供|ども|さん)? | こども
    友達 | 友だち | ともだち | 友人 | 親友 | ママ友 | 知り合い | 知人 | 彼[女氏ら]? | 恋人 | 相方 | パートナー | 連れ | ツレ
    上司 | 部下 | 同僚 | 先輩 | 後輩 | 先生 | 生徒 | 社長 | 部長 | 課長 | 店長 | 店員 | お?客(?:さん|様)? | 取引先 | 同級生
    あなた | 貴方 | あんた | 君 | きみ | お前 | そちら | あいつ | みんな | みなさん | 皆(?:さん)? | 誰 | 人 | 人たち | 人々
    若者 | 女性 | 男性 | 女子 | 男子 | [男女]の子 | 日本人 | 主人公 | ルームメイト | 相手 | さん | ちゃん | くん | たち | 達
""")


def is_other_person(token: Token) -> bool:
    return token.pos[0] in ("名詞", "代名詞", "接尾辞") and bool(
        _OTHER_PERSON.fullmatch(token.surface)
    )


def is_gap(token: Token) -> bool:
    return token.pos[0] == "空白" or token.surface in ("、", ",", "…")


def is_predicate(token: Token) -> bool:
    return token.pos[0] in ("動詞", "形容詞", "助動詞")
