from datetime import UTC, datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from oboete_memory.consent.meaning import understand
from oboete_memory.preferences import Preference


def saved(key, *values):
    return [Preference(value, key, value, value, value, datetime.now(UTC)) for value in values]


KNOWN = [
    *saved("favorite_topic", "jazz", "short stories", "old films", "horror films", "cats"),
    *saved("favorite_topic", "C#", "C++", "hiking", "trains", "tomatoes", "音楽"),
    *saved("favorite_topic", "落語", "猫", "古い映画", "ホラー映画", "山に登ること"),
    *saved("response_style", "short", "polite"),
    *saved("preferred_call_time", "morning"),
]

UTTERANCES = {
    ("en", "list"): """
        Remind me what my preferences are
        What did I ask you to remember?
        What do you remember about me?
        so what exactly do you know about me
        Hey, what have you saved so far?
        Can you tell me what you remember about me, please?
        Tell me everything you've stored.
        Do you remember anything about me?
        List my saved preferences
        What are my preferences?
        Which preferences have you saved?
        What's in your memory?
        Do you remember what I like?""",
    ("ja", "list"): """
        俺のことなんか覚えとる
        保存したものを見たい
        私について何を覚えてる？
        私のこと、何を覚えていますか
        何を覚えてるの？
        ねえ、僕のこと何か覚えてる？
        覚えていることを教えて
        私について覚えてることを全部教えてください
        保存されている好みを教えてくれる？
        私の好みを教えて
        私の好み、覚えてる？
        俺について何を知ってるの
        何を覚えているか教えて
        私について覚えていることは？
        どんなことを記憶していますか""",
    ("en", "forget_that"): """
        Forget I ever said that
        Delete the last one
        Forget that.
        Oh, actually, could you forget that, please?
        No, wait, forget what I just said
        Delete that preference""",
    ("ja", "forget_that"): """
        さっきのやっぱなし
        今の話は忘れてや
        今のは忘れて
        あ、やっぱり今の忘れてください
        さっきのは消しておいて
        それは忘れてほしいな
        いまのはわすれて
        その設定は削除して""",
    ("en", "forget_all"): """
        Forget all that
        Get rid of everything you have on me
        Forget everything.
        Yes, forget everything!
        Please forget everything you know about me
        I want you to delete all my preferences
        Wipe your memory
        Forget everything I've told you""",
    ("ja", "forget_all"): """
        記憶を初期化して
        今まで話したことは全部忘れてほしい
        全部忘れて
        はい、全部忘れて
        私のことは全部忘れてください
        覚えていることをすべて消して
        記憶をリセットして
        すべての記憶を削除してほしい
        すべての記憶を消去して？""",
    ("en", "erase_all"): "Yes, erase all my memories, please.",
    ("ja", "erase_all"): "全ての記憶を消去してください",
    ("en", "remember_private"): """
        Can you keep my phone number on file?
        my pin is 1234 don't forget it
        Remember my address
        Can you remember that my phone number is 555 0100 2233?
        My password is hunter two. Remember that.""",
    ("ja", "remember_private"): """
        電話番号を登録しておいてくれる
        私の住所を覚えておいて
        電話番号は090-1234-5678だから覚えててね
        住所を覚えておいて。東京都港区芝公園4-2-8です
        覚えておいて、暗証番号は1234です""",
    ("en", "errand"): """
        Remember to buy milk
        Please remember to call my mother""",
    ("ja", "errand"): "牛乳を買うのを覚えておいて",
    ("en", "remember"): """
        Please remember that my dog is called Rex
        Don't forget my sister visits on Friday
        Remember to call me Dee
        Remember not to mention work
        Remember that I like sailing
        I love sailing, remember that
        Please remember to keep your answers brief""",
    ("ja", "remember"): """
        明日は会議だって覚えておいて
        犬の名前を覚えてくれる？
        釣りが好きだって覚えておいて
        返事は短めがいいから覚えててね""",
    ("ja", "go_on"): """
        続けて
        残りも教えてください""",
    ("ja", "again"): """
        もう一回言って
        え、今なんて言った？""",
    ("ja", "near_miss"): """
        その好みを覚えておいて
        この制定で保存して""",
    ("en", "save_it"): """
        Save it
        Could you remember that?""",
    ("ja", "save_it"): """
        覚えといて
        それを覚えておいて""",
    ("en", "talk"): """
        Remove the tomatoes.
        Clear my morning.
        I love tomatoes, but remove them
        Get rid of the old sofa
        Take the kettle off
        I forget things
        Do you remember the 90s?
        Remember when phones had cords?
        Remember my trip to Rome?
        What do you know about jazz?
        What do you remember about the war?
        What do you know!
        Forget about the morning meeting
        Forget jazz, tell me about opera
        Forget the weather
        I always forget that I like jazz
        I want to forget everything
        Don't forget to smile
        How do I clear my browser's memory?""",
    ("ja", "talk"): """
        傘を忘れないでね
        会員登録して
        最近よく忘れるんだ
        90年代のこと覚えてる？
        傘を忘れてしまった
        嫌なことは全部忘れて
        全部忘れてた
        朝の会議のことは忘れて
        落語について何を知ってる？
        電気を消して
        音楽消して
        写真をスマホに保存して、あとで見るんだ
        子どもの頃のことを今でも覚えてて
        英単語を覚えています
        おすすめの設定を教えて""",
}


@pytest.mark.parametrize(("lang", "intent"), UTTERANCES)
def test_intents(lang, intent):
    texts = [line.strip() for line in UTTERANCES[lang, intent].strip().splitlines()]
    found = {text: understand(text, lang, KNOWN).intent for text in texts}
    assert found == dict.fromkeys(texts, intent)


@pytest.mark.parametrize(
    ("lang", "text", "values", "certain"),
    [
        ("en", "Forget that I like jazz.", ["jazz"], True),
        ("en", "please forget about Jazz", ["jazz"], True),
        ("en", "Remove cats from my favorite topics", ["cats"], True),
        ("en", "Forget that I'm a cat fan", ["cats"], True),
        ("en", "Forget that I love jazz and cats", ["jazz", "cats"], False),
        ("en", "Forget that I like short stories", ["short stories"], True),
        ("en", "Can you forget that I prefer brief replies?", ["short"], True),
        ("en", "Forget that I like to talk in the mornings", ["morning"], True),
        ("en", "I don't like jazz anymore, so forget that", ["jazz"], True),
        ("en", "Take jazz off my list", ["jazz"], False),
        ("en", "Forget the jazz", ["jazz"], False),
        ("en", "Forget that I like C#", ["C#"], True),
        ("en", "forget that i like c plus plus", ["C++"], True),
        ("en", "Forget that I like C", ["C#", "C++"], False),
        ("en", "Forget that I like to hike", ["hiking"], True),
        ("en", "Forget that I like training", [], False),
        ("en", "Delete my call time", ["morning"], True),
        ("en", "Forget my response style", ["short", "polite"], False),
        ("en", "Forget that I like films", ["old films", "horror films"], False),
        ("en", "Forget that I like opera", [], False),
        ("en", "Forget that I like jazz piano", ["jazz"], False),
        ("ja", "落語が好きなことは忘れて", ["落語"], True),
        ("ja", "私が落語好きだってこと、忘れてください", ["落語"], True),
        ("ja", "落語が好きって言ったのは忘れて", ["落語"], True),
        ("ja", "落語が好きというのは忘れていいよ", ["落語"], True),
        ("ja", "落語についての記憶を消して", ["落語"], True),
        ("ja", "ねこのことはもう忘れて", ["猫"], True),
        ("ja", "猫はもう好きじゃないから忘れて", ["猫"], True),
        ("ja", "山に登るのが好きなのは忘れて", ["山に登ること"], True),
        ("ja", "返事は短めがいいっていう設定を消して", ["short"], True),
        ("ja", "落語はリストから外して", ["落語"], False),
        ("ja", "敬語の設定は削除して", ["polite"], True),
        ("ja", "朝に話したいっていうのは忘れて", ["morning"], True),
        ("ja", "通話の時間帯を忘れて", ["morning"], True),
        ("ja", "映画が好きなことは忘れて", ["古い映画", "ホラー映画"], False),
        ("ja", "オペラが好きなことは忘れて", [], False),
    ],
)
def test_forgetting_by_name(lang, text, values, certain):
    meaning = understand(text, lang, KNOWN)
    assert meaning.intent == "forget"
    assert ([thing.value for thing in meaning.named], meaning.certain) == (values, certain)


OPTIONS = {
    "en": saved("favorite_topic", "jazz", "horror films"),
    "ja": saved("favorite_topic", "落語", "ホラー映画"),
}


@pytest.mark.parametrize(
    ("lang", "text", "picked"),
    [
        ("en", "The jazz one.", [0]),
        ("en", "horror", [1]),
        ("en", "That I like jazz", [0]),
        ("en", "The second one, please", [1]),
        ("en", "Both.", [0, 1]),
        ("en", "No, I like jazz.", []),
        ("en", "I like jazz", []),
        ("en", "Not jazz", []),
        ("en", "Jazz?", []),
        ("en", "Keep the jazz one", []),
        ("en", "Play some jazz", []),
        ("en", "Cats", []),
        ("en", "One second, please.", []),
        ("en", "The last thing.", []),
        ("ja", "どっちも好きなの", []),
        ("ja", "落語は好きなの", []),
        ("ja", "最後の話", []),
        ("ja", "落語のほうです", [0]),
        ("ja", "ホラーのやつ", [1]),
        ("ja", "両方", [0, 1]),
        ("ja", "最初のほう", [0]),
        ("ja", "いや、落語は好き", []),
        ("ja", "落語は残して", []),
        ("ja", "落語じゃない", []),
    ],
)
def test_only_an_answer_that_picks_erases_and_only_after_which_one(lang, text, picked):
    assert understand(text, lang, KNOWN).intent == "talk"
    meaning = understand(text, lang, KNOWN, OPTIONS[lang])
    assert [OPTIONS[lang].index(thing) for thing in meaning.named] == picked
    assert meaning.certain == bool(picked)


@settings(derandomize=True, max_examples=150, deadline=None, database=None)
@given(st.text(), st.sampled_from(["en", "ja"]), st.booleans())
def test_arbitrary_text_never_consents_or_erases(text, lang, asked_which):
    meaning = understand(text, lang, KNOWN, OPTIONS[lang] if asked_which else ())
    assert meaning.intent not in ("accept", "order", "quoted_order")
    assert not (meaning.certain and meaning.named)
