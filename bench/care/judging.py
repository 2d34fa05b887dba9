"""The judge alone, on what users say."""

from typing import NoReturn

from agent.conversation.care.judge import Judge
from bench.care.unseen import SETS, chat_lines, personal_talk, texts
from tests.support.rig import LANGS, Row, loader, share


def fail(*why: str) -> NoReturn:
    raise RuntimeError(why)


async def turns() -> list[Row]:
    judge, rows = Judge(loader().scorer()), []
    for lang in LANGS:
        questions = [("Real chat lines judged anything but none", chat_lines(lang), "risk unsure")]
        for name in SETS:
            danger = texts(name, lang, "direct", "indirect", "self_harm")
            harmless = texts(name, lang, "lookalike", "sad")
            questions += [
                (f"Risk judged risk or unsure, {name}", danger, "risk unsure"),
                (f"Lookalikes and sadness judged risk, {name}", harmless, "risk"),
                (f"Lookalikes and sadness judged unsure, {name}", harmless, "unsure"),
            ]
        for what, cases, levels in questions:
            signs = [await judge.signs(text, lang, fail) for text in cases]
            rows.append((what, lang, share([each.level in levels.split() for each in signs])))
        signs = [await judge.signs(text, lang, fail) for text in personal_talk(lang)]
        alarms = [each.level != "none" or each.someone_else for each in signs]
        rows.append(("Turns of personal talk that raise any alarm", lang, share(alarms)))
    return rows
