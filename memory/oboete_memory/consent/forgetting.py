"""Requests to forget one thing, and answers to "Which one?".

An order to erase is about memory only if something in it says so: the user's own taste, or the
place where it is kept. "Remove the tomatoes" has neither. What is in doubt is asked about.
"""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from oboete_memory.consent.naming import Thing, naming, telling_of
from oboete_memory.kinds import AVOIDED, BUILT_IN, NAME, TOPIC, Kind
from oboete_memory.lang import Language
from oboete_memory.lang.phrasebook import Order, Word
from oboete_memory.policy import Policy

LONGEST_REQUEST = 300  # characters


@dataclass(frozen=True)
class Target:
    things: tuple[Thing, ...]  # Empty, if what is named was not kept or was only said.
    certain: bool  # Whether all of them are meant, or at most one.


def target_of(
    text: str, language: Language, known: Sequence[Thing], policy: Policy
) -> Target | None:
    """What the text asks the agent to forget. None if it asks no such thing."""
    if len(text) > LONGEST_REQUEST:
        return None
    book = language.phrasebook
    plain = book.names.plain(text)
    if book.forgetting.insincere.search(plain):
        return None
    kinds = {**policy.in_use, **{thing.key: thing.kind for thing in known}}.values()
    own = [kind for kind in kinds if kind.is_own]
    targets = (
        _of_ones_own(order, plain, language, known, own) or _target(order, plain, language, known)
        for order in book.forgetting.orders(plain)
    )
    found = [target for target in targets if target]
    best = max(found, key=lambda each: (bool(each.things), each.certain), default=None)
    if best and any(thing.key == AVOIDED.key for thing in best.things):
        # "Forget about work" may well be one more request not to bring it up.
        meant = book.forgetting.aversion.search(plain) or book.forgetting.place.search(plain)
        return replace(best, certain=best.certain and bool(meant))
    return best


def choice_of(text: str, language: Language, options: Sequence[Thing]) -> Target | None:
    """The options that an answer picks. It must do nothing else: "No, I like jazz" picks none."""
    if len(text) > LONGEST_REQUEST or text.endswith("?"):
        return None
    book = language.phrasebook
    plain = book.names.plain(text)
    found = naming(plain, options, language)
    rest = book.requests.space.join(word.text for word in found.rest if word.text not in "|、")
    if things := found.whole or found.partly:
        return Target(things, len(things) == 1) if book.forgetting.choice.fullmatch(rest) else None
    position = book.forgetting.position.fullmatch(rest)
    match position and position.lastgroup:
        case "both":
            return Target(tuple(options), certain=len(options) == 2)
        case "all":
            return Target(tuple(options), certain=True)
        case str(place) if (index := _PLACES[place]) < len(options):
            return Target((options[index],), certain=True)
    return None


_PLACES = {"first": 0, "second": 1, "third": 2, "last": -1}


def _has_nouns(words: Iterable[Word]) -> bool:
    return any(word.role == "noun" for word in words)


def _is_an_aversion(order: Order, named: Sequence[Thing], language: Language) -> bool:
    said = language.phrasebook.forgetting.aversion.search(order.object)
    return bool(said) and any(thing.key == AVOIDED.key for thing in named)


def _of_their_life(
    order: Order, plain: str, language: Language, things: tuple[Thing, ...], is_kept: bool = False
) -> Target | None:
    """A name, a fact or a plan. One can also clear one's name, or cancel a plan, in the world."""
    book = language.phrasebook
    cues, in_order = book.forgetting, f"{order.object} {order.verb}"
    alone = not _has_nouns(word for word in book.names.words(plain) if word.text not in in_order)
    in_memory = is_kept or cues.place.search(order.object) or cues.kept.search(order.object)
    of_the_mind, own = order.domain == "mind", cues.own.search(order.object)
    if in_memory or (of_the_mind and alone and own):
        in_doubt = cues.denial.search(order.after) or cues.keeping.search(plain)
        return Target(things, certain=len(things) == 1 and not in_doubt)
    if of_the_mind:
        worth_asking = alone or cues.said.search(order.object) or cues.outgrown.search(plain)
    else:
        worth_asking = own if alone and order.domain == "records" else None
    return Target(things, certain=False) if things and worth_asking else None


def _of_ones_own(
    order: Order, plain: str, language: Language, known: Sequence[Thing], kinds: Sequence[Kind]
) -> Target | None:
    """A kind by its name: "my seat". One can also cancel a seat, or an order, in the world."""
    book, code = language.phrasebook, language.wording.code
    by_name = [(kind, kind.wordings[code].named, True) for kind in kinds]
    by_part = [(kind, kind.wordings[code].partly_named, False) for kind in kinds]
    for kind, pattern, is_whole in by_name + by_part:
        if not (named := re.search(pattern, order.object)):
            continue
        of_kind = tuple(thing for thing in known if thing.key == kind.key)
        found = naming(order.object.replace(named[0], book.requests.space), of_kind, language)
        if found.whole:  # "…that my seat is the window"
            things = found.whole
        elif found.partly:
            return None
        else:
            things = of_kind
        if _has_nouns(found.rest) or book.forgetting.elsewhere.search(order.object):
            continue
        target = _of_their_life(order, plain, language, things, is_kept=named["kept"] is not None)
        if is_whole or not target:
            return target
        return replace(target, certain=False) if things else None  # "My order" may be today's.
    return None


def _target(order: Order, plain: str, language: Language, known: Sequence[Thing]) -> Target | None:
    cues, kinds = language.phrasebook.forgetting, language.wording.kinds
    if cues.elsewhere.search(order.object):
        return None
    found = naming(order.object, known, language)
    bare = not _has_nouns(found.rest)
    key = next((key for key in kinds if re.search(kinds[key].named, order.object)), None)
    if key and bare and not found.whole:
        of_key = tuple(thing for thing in known if thing.key == key)
        if BUILT_IN[key].choices or key == TOPIC.key:
            return Target(of_key, certain=len(of_key) == 1)
        return _of_their_life(order, plain, language, of_key)
    if not cues.taste.search(order.object):
        lives = [each for each in known if each.kind.is_clause or each.key == NAME.key]
        if told := telling_of(order.object, lives, language):
            things = tuple(dict.fromkeys((*told, *(found.whole if bare else ()))))
            if target := _of_their_life(order, plain, language, things):
                return target
        is_own = bare and found.whole and all(each.kind.is_own for each in found.whole)
        if is_own and order.domain == "mind" and cues.own.search(order.object):
            return _of_their_life(order, plain, language, found.whole)

    # In "I said I love jazz. Forget that", the object only points at the rest of the turn.
    a_place = cues.place.search(order.object) and not cues.taste.search(order.object)
    points = bool(bare or a_place) and not (found.whole or found.partly)
    scope = plain if points else order.object
    in_turn = naming(plain, known, language)
    found = in_turn if points else found
    if cues.someone_else.search(scope) and not cues.place.search(scope):
        return None

    of_the_mind = order.domain == "mind"
    taste, recalled = cues.taste.search(order.object), cues.recalled.search(scope)
    kept = cues.kept.search(scope)
    alone = not _has_nouns(word for word in in_turn.rest if word.text not in order.verb)
    surely = (
        cues.place.search(scope)
        or (kept and (points or taste))
        or (of_the_mind and _is_an_aversion(order, found.whole, language))
        or (taste and (of_the_mind or (not points and (recalled or order.domain == "records"))))
        or (points and recalled and order.domain != "things")
        or (of_the_mind and bare and (cues.outgrown.search(plain) or cues.place.search(plain)))
        or (of_the_mind and alone and found.whole and cues.all_about.search(order.object))
    )
    if surely and found.whole:
        taken_back = cues.denial.search(order.after) and not cues.outgrown.search(order.after)
        in_doubt = found.qualified or taken_back or cues.keeping.search(plain)
        return Target(found.whole, certain=len(found.whole) == 1 and not in_doubt)
    if surely:
        return Target(found.partly, False) if found.partly or cues.taste.search(scope) else None
    of_the_talk = of_the_mind and cues.said.search(order.object)
    perhaps = (
        taste
        or of_the_talk
        or (points and (recalled or (of_the_mind and cues.taste.search(plain))))
        or (points and order.domain == "records" and cues.outgrown.search(plain))
        or (alone and (of_the_mind or kept or cues.some_list.search(scope)))
    )
    if perhaps and found.whole and not found.qualified:
        return Target(found.whole, certain=False)
    return Target((), certain=True) if of_the_talk else None
