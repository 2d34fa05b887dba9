"""English text as the words that can name a preference."""

import re

from oboete_memory.lang.phrasebook import Names, Word, listed
from oboete_memory.text import folded

_GRAMMAR = listed(
    """|, a, an, the, to, of, and, my, some, in, on, at, with, for, about, play, playing, watch,
    watching, listen, listening, do, doing, go, going, eat, eating, drink, drinking"""
)
_FRAME = listed(
    """i, im, ive, id, me, mine, you, youve, youd, your, ur, u, it, its, that, thats, this, these,
    those, them, they, theyre, there, one, ones, what, whatever, where, when, which, how, all, any,
    anything, everything, is, am, are, was, were, be, been, being, have, has, had, got, get, can,
    could, would, will, should, dont, not, no, so, but, or, as, if, from, off, out, up, down, away,
    into, by, over, than, much, lot, more, anymore, longer, ever, really, just, still, too, also,
    now, then, again, already, right, very, big, huge, whole, entire, little, last, old, earlier,
    before, yesterday, today, ago, once, good, altogether, completely, entirely, totally, forever,
    permanently, immediately, asap, actually, anyway, though, please, pls, kindly, thanks, thank,
    cheers, ok, okay, alright, yeah, yes, um, uh, er, oh, well, hey, mate, dear, man, dude, oboete,
    damn, stupid, bloody, silly, stuff, thing, things, bit, part, fact, idea, line, item, entry,
    detail, details, info, information, data, note, notes, record, records, memory, memories, mind,
    brain, head, database, system, file, files, profile, list, mention, reference, said, say, says,
    saying, told, tell, mentioned, made, wrote, written, think, know, remember, remembered, saved,
    stored, kept, noted, recorded, like, likes, liked, liking, love, loves, loved, loving, enjoy,
    enjoyed, enjoying, adore, prefer, want, fond, fondness, keen, partial, interested, interest,
    interests, passion, obsession, obsessed, hobby, hobbies, fan, lover, person, buff, nut, guy,
    girl, favorite, favorites, favourite, favourites, faves, topic, topics, subject, preference,
    preferences, preferred, setting, settings, something, answer, answers, reply, replies, response,
    responses, tone, style, call, calls, calling, called, talk, talking, chat, chatting, speak,
    time, lets, someone, who, needs, need, must, may, might, ought, shouldnt, doesnt, never, didnt,
    sure, addiction, phase, habit, weakness, enthusiast, nerd, geek, addict, fanatic, mad, crazy,
    dig, fancy, used, supposedly, rather, quite, both, back, bud, buddy, pal, bro, darling, hon,
    honey, sweetheart, lol, business, nonsense, malarkey, crap, shit, fucking, freaking, whatsoever,
    forward, onward, future, straight, quick, quickly, soon, forget, delete, remove, erase, wipe,
    take, clear, drop, scratch, name, named, nickname, plan, plans, facts, hate, dislike, avoid"""
)

_SPOKEN = str.maketrans({"#": " sharp ", "+": " plus ", "&": " and ", "'": "", "’": ""})
_BREAK = re.compile(
    r"[,;:!?—–]|\.(?!\w)|\s-\s|\b(?=(?:but|because|cause|cos|since|except|instead|though)\b)"
    r"|(?<!that )(?<!im )(?<!am )\b(?=so\b(?! much| kind| good))"
)


def _plain(text: str) -> str:
    clauses = _BREAK.split(folded(text).translate(_SPOKEN))
    return " | ".join(filter(None, (" ".join(re.findall(r"[^\W_]+", each)) for each in clauses)))


def _word(text: str) -> Word:
    if text in _GRAMMAR:
        return Word(text, "grammar", frozenset({text}), frozenset())
    return Word(text, "frame" if text in _FRAME else "noun", frozenset({text}), _bases(text))


def _bases(word: str) -> frozenset[str]:
    """Guesses. Two words match only if one is a base of the other, so trains are not training."""
    if len(stem := word.removesuffix("ing")) >= 3 and stem != word:
        return frozenset({stem, f"{stem}e", stem[:-1] if stem[-1] == stem[-2] else stem})
    if word.endswith("s") and len(word) > 3:
        return frozenset(
            {word[:-1], re.sub("(?<=[sxzho])es$", "", word), re.sub("ies$", "y", word)}
        )
    return frozenset()


NAMES = Names(
    plain=_plain,
    words=lambda plain: [_word(text) for text in plain.split()],
    links=frozenset({"and", "of"}),
)
