"""Talking to memory in Japanese. Answers are compared by reading, so they are listed in kana."""

import re

from oboete_memory.lang.ja import morphology
from oboete_memory.lang.ja.changes import CHANGES
from oboete_memory.lang.ja.forgetting import FORGETTING
from oboete_memory.lang.ja.names import NAMES
from oboete_memory.lang.phrasebook import Answers, Phrasebook, Requests, listed

_HIRAGANA = {code: code - ord("ァ") + ord("ぁ") for code in range(ord("ァ"), ord("ヶ") + 1)}


def _in_hiragana(text: str) -> str:
    return morphology.reading(text).translate(_HIRAGANA)


_NEGATIONS = listed(
    """ほぞんしないで, ほぞんしてほしくない, ほぞんしてほしくないです, ほぞんしなくていい,
    ほぞんしなくていいです, おぼえないで, おぼえておかないで, おぼえておいてほしくない,
    おぼえなくていい, おぼえておかなくていい, きおくしないで, とうろくしないで, きろくしないで"""
)
_ITS_VERB = re.compile("[でおはに](?:ほぞん|おぼえ|きおく|とうろく|きろく|めも|ついか|のこし).*")
_SAVE = "保存|記憶|登録|記録|メモ|追加|覚え|おぼえ|残"


def _negated(phrase: str) -> list[str]:
    this = _ITS_VERB.sub("", phrase)
    particles = listed("で, では, は, お, に, には")
    return [f"{this}{particle}{negation}" for particle in particles for negation in _NEGATIONS]


_ANSWERS = Answers(
    sounds=_in_hiragana,
    first_word=lambda text: "".join(token.surface for token in morphology.tokens(text)[:1]),
    respellings={
        # The same sounds, written another way. 気をくしないで is 記憶しないで.
        "を": "お",
        "せってー": "せってい",
        "(?<=この)[しせ]っ?てぃー?(?=で)": "せってい",  # Said quickly, it is taken for a loanword.
        "こーほ": "こうほ",
        "こうほわ": "こうほは",
        # A drawn-out vowel changes nothing, except that うーん is not a yes.
        "うーん": "ん",
        "ー": "",
    },
    negated=_negated,
    orders=frozenset(
        f"{that}{verb}"
        for that in ("", "それ", "それお")
        for verb in listed("ほぞんして, ほぞんしといて, おぼえておいて, おぼえといて, おぼえてて")
    ),
    bare_orders=listed("おぼえておいて, ほぞんして, ほぞんする"),
    quoted_orders=listed("ほぞんして, ほぞんする"),
    dont_save=listed("ほぞんしない, ほぞんしないで"),
    fillers=listed(
        """あ, あっ, ああ, あの, あのう, え, えっ, えと, えっと, ええと, ええっと, ん, んと, その,
        まあ, じゃ, じゃあ, では, それでは, それじゃ, それじゃあ, なら, それなら, やっぱ, やっぱり,
        そうだな, そうね, んじゃ"""
    ),
    yes=listed(
        """はい, うん, ええ, そう, そうです, そうだね, そうですね, そうだよ, いいよ, いいね,
        いいです, いいですよ, いいですね, それでいい, どうぞ, ぜひ, もちろん, おけ, おっけ, おけい,
        ok, よし, りょうかい, りょうかいです, わかった, わかりました, おねがい, おねがいします,
        よろしく"""
    ),
    no=listed(
        """いいえ, いえ, いや, ううん, だめ, ちがう, ちがいます, まって, ちょっとまって, やめて,
        やめる, やめます, なし, なしで, きゃんせる, いらない, けっこうです"""
    ),
    second_thoughts=listed(
        """いやまって, いやちょっとまって, あまって, あっまって, いややめて, いやちがう,
        やっぱやめて, やっぱりやめて, やっぱやめる, やっぱりやめる, やっぱりやめます, やっぱなし,
        やっぱりなし, やめとく, やめておく, やめといて, やめておいて, きゃんせるして, けして,
        さくじょして, まちがえた, まちがえました"""
    ),
    retractions=listed(
        """いまのなし, いまのはなし, ほぞんしないで, ほぞんしなくていい, おぼえないで,
        おぼえなくていい, わすれて"""
    ),
    undo=listed("とりけし, とりけして, もどして, もとにもどして, もとにもどす, ふっかつさせて"),
    protests=listed("わすれないで, けさないで, わすれんといて, のこして"),
    asking_endings=listed("くれる, くれますか, もらえる, もらえますか, いただけますか"),
    endings=listed(
        """ね, よ, ください, くださいませ, ちょうだい, おいて, ほしい, ほしいな, ほしいです, くれ,
        くれる, くれますか, もらえる, もらえますか, いただけますか, おねがい, おねがいします,
        ありがとう"""
    ),
    saving=re.compile(f".{{3,}}?(?P<verb>{_SAVE})し?(?:て|といて)(?:おいて)?(?:ください)?。?$"),
    dropping=re.compile(
        f".{{3,}}(?:(?:{_SAVE})[しさ]?ないで|(?:削除し|消去し|破棄し|消し|捨て|忘れ)て)(?:ください)?。?$"
    ),
    what_is_kept=re.compile("設定|好み|内容|候補|希望|選択|情報|プロフィール|アカウント|次回|今後"),
    refusing=re.compile(f"(?:(?:それ|これ|今の)[はを]?)?(?:{_SAVE})[しさ]?ないで(?:ください)?。?$"),
    negation=re.compile(
        "ない|なく|ません|ずに|なし|無し|以外|やめ|いいえ|いや|消|削除|忘れ|まま|[前元今]の|保留"
    ),
)

_ME = "(?:私|わたし|あたし|僕|ぼく|俺|おれ|自分|うち|わし)"
_OF_ME = f"(?:{_ME}(?:について|に関して|の(?:こと|事|好み|好きなもの|情報)?)(?:は|を|で|って)?)"
_WHAT = "(?:何|なに|なん|どんな(?:こと|事|好み|設定)|どこまで|どれくらい)(?:を|か|が)?"
_STORE = "(?:覚え|おぼえ|憶え|(?:記憶|保存|記録|登録)(?:し|され))"
_ING = "(?:て(?:くれて)?(?:い?る|い?ます|ある|ん)|と[るん])"
_KEEPS = f"(?:{_STORE}(?:{_ING}|た))"
_KNOWS = f"(?:知っ{_ING})"
_ASKING = "(?:の|ん(?:だ|です)?|んだっけ|っけ)?(?:か|かな)?"
_MEMORIES = (
    f"(?:{_KEEPS}(?:こと|事|もの|の|内容|好み|設定|情報)|記憶|メモリー?|{_ME}の(?:好み|設定))"
)
_TELL = "(?:教えて|おしえて|言って|見せて|聞かせて|読み上げて|(?:見|聞き|知り|確認し)たい)"
_ALL = "(?:全部|ぜんぶ|全て|すべて|何もかも|まるごと|丸ごと|残らず)"
_DO = "(?:て|といて|とって|ちゃって)"
_ERASURE = "(?:削除|消去|リセット|クリア|初期化)"
_ERASE = (
    f"(?:(?:忘れ|わすれ|消し|けし|{_ERASURE}し|取り消し|なかったことにし){_DO}"
    f"|{_ERASURE}で?|取り消しで?)"
)
_KEEP = f"(?:(?:覚え|おぼえ|憶え|(?:記憶|保存|記録|メモ)し|メモっ|頭に入れ)(?:てて|ていて|{_DO}))"
_DETAIL = "(?:住所|番号|アドレス|メアド|パスワード|誕生日|記念日|名前)"
_DONT_FORGET = "(?:(?:忘れ|わすれ)(?:ないで|んといて|んで))"
_THAT = (
    "(?:(?:今|いま|さっき)(?:の|言った|保存した)(?:こと|話|好み|設定|やつ|の)?|それ|これ|そのこと)"
)

_REQUESTS = Requests(
    space="",
    opening=re.compile(
        "^(?:えー?っ?と|あのー|あっ|ねえ|ねぇ|じゃあ|では|はい|うん|いや(?!な)|やっぱり?|ところで"
        "|ちなみに|そういえば|ごめん|すみません|もう|本当に|"
        "あ(?=今|それ|さっき|やっぱ|ごめん)|あの(?=私|今))*"
    ),
    closing=re.compile(
        "(?:(?<=て)(?:おいて|しまって))?"
        "(?:ください|下さい|ちょうだい|(?<=て)(?:お?くれ|も?(?:いい|ええ)(?:です)?)"
        "|(?:くれ|もらえ|いただけ)(?:る|ない|へん|ん|ますか|ませんか|ると(?:助かる|嬉しい|うれしい))"
        "|(?:ほしい|欲しい)(?:です|な|ん[だや]けど|んですが)?)?"
        "(?:ね|よ|(?<=て)[なや])?(?:お願い(?:します)?)?$"
    ),
    listing=re.compile(
        f"(?:今|いま|今までに?)?{_OF_ME}?{_WHAT}{_KEEPS}{_ASKING}{_TELL}?"
        f"|{_OF_ME}{_WHAT}{_KNOWS}{_ASKING}{_TELL}?|{_WHAT}{_OF_ME}{_KEEPS}{_ASKING}"
        f"|{_ME}の(?:好み|設定|好きなもの)(?:は|を)?{_KEEPS}{_ASKING}"
        f"|(?:今|いま)?{_OF_ME}?(?:{_MEMORIES}|{_KNOWS}こと)(?:の一覧|のリスト)?(?:を|は|って)?{_ALL}?"
        f"(?:{_TELL}|(?:何|なに|なん)(?:です|だっけ)?か?|(?:何か)?(?:ある|あります){_ASKING}|(?<=は))"
    ),
    go_on=re.compile(
        f"続けて|つづけて|それから|それで|次|もっと{_TELL}?"
        f"|(?:続き|つづき|残り|のこり|ほかに?|他に?|ほかの|他の)[はをも]?{_TELL}?"
    ),
    again=re.compile(  # A leading もう has gone with the courtesies.
        "(?:[一1]度|いちど|[一1]回|いっかい|もっかい)(?:言って|いって)?|(?:え|えっ)?(?:今|いま)?"
        "(?:なんて|何て)(?:言った|いった|言いました)?[のか]?|(?:よく)?聞こえ(?:なかった|ませんでした)"
    ),
    forget_that=re.compile(
        f"(?:{_THAT}|(?:その|この)(?:好み|設定))(?:は|を)?(?:やっぱり?)?(?:{_ERASE}|覚えんといて)"
        "|(?:今|いま|さっき)のは?(?:やっぱり?)?なしで?"
    ),
    forget_all=re.compile(
        f"(?:(?:今|これ)まで[のに]?)?{_OF_ME}?"
        f"(?:{_MEMORIES}|(?:話した|言った)?こと|好み|設定|データ|情報)?(?:は|を|も)?"
        f"{_ALL}(?:を)?{_ERASE}|{_ALL}の(?:記憶|好み|設定|データ)(?:は|を)?{_ERASE}"
        f"|(?:{_OF_ME}|{_OF_ME}?{_MEMORIES}(?:は|を)?){_ERASE}"
    ),
    save_it=re.compile(f"(?:{_THAT}(?:は|を|で)?)?{_KEEP}"),
    remember=re.compile(
        f".+(?<!よく|まだ|でも|全部){_KEEP}|{_ME}の.+{_DONT_FORGET}"
        f"|{_KEEP}(?:おいて)?(?:ほしい|欲しい)(?:ん[だや]けど|んですが).+"
        f"|.*{_DETAIL}.{{0,30}}(?:{_DONT_FORGET}|(?:登録し|控え){_DO})|.+(?:なの|ってこと)[をは]?{_DONT_FORGET}"
    ),
    asks_nicely=re.compile("くれ|もらえ|いただけ|ください"),
    errand=re.compile(
        "(?:買う|買っておく|払う|送る|(?:予約|注文|連絡|電話|メール)する)(?:の|こと|ように?)を?(?:覚え|おぼえ|忘れ)"
    ),
)

PHRASEBOOK = Phrasebook(_ANSWERS, _REQUESTS, NAMES, FORGETTING, CHANGES)
