"""Reading a policy file, and what a bad one is told."""

import ast
import re
from dataclasses import fields

import pytest

from oboete_memory import Budget, OwnKind, Phrases, Policy, PolicyError, Retention, Words
from tests.support.data import TESTS
from tests.support.dialogues import ACCEPT
from tests.support.policies import POLICY, POLICY_FILE, bot_with

GUIDE = (TESTS.parent / "docs" / "policy.md").read_text("utf-8")
SEAT = '[kinds.seat]\ndescription = "their seat"\nvalues = ["window", "aisle"]\n'


@pytest.fixture
def load(tmp_path):
    def load(content):
        (tmp_path / "policy.toml").write_bytes(
            content.encode() if isinstance(content, str) else content
        )
        return Policy.load(tmp_path / "policy.toml")

    return load


def test_an_empty_file_is_the_default_and_one_from_windows_is_read(load):
    assert load("") == Policy()
    assert load("\ufeff" + POLICY_FILE.read_text("utf-8").replace("\n", "\r\n")) == POLICY


async def test_the_guides_examples_work(load, db):
    least, full = map(load, re.findall(r"```toml\n(.*?)```", GUIDE, re.DOTALL))
    code, _ = re.findall(r"```python\n(.*?)```", GUIDE, re.DOTALL)
    exec(code, names := {})
    assert names["policy"] == least
    async with bot_with(least, db) as bot:
        await bot.say("I always sit by the window", ACCEPT)
    async with bot_with(full, db) as bot:
        await bot.say("I always order a flat white", "Add this to my profile")
        assert await bot.saved() == ["a flat white", "window"]


async def test_the_guides_probe_works(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "policy.toml").write_text(re.findall(r"```toml\n(.*?)```", GUIDE, re.DOTALL)[0])
    _, probe = re.findall(r"```python\n(.*?)```", GUIDE, re.DOTALL)
    await eval(compile(probe, "probe", "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT), {})
    assert capsys.readouterr().out.startswith("You prefer the window seat.")


def test_the_guide_has_every_key():
    shapes = (Policy, OwnKind, Words, Phrases, Retention, Budget)
    keys = [each.name for shape in shapes for each in fields(shape)]
    assert [key for key in keys if not re.search(rf"[`.]{key}[`.]", GUIDE)] == []


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (SEAT + "many = yes", "not valid TOML.*line 4"),
        (SEAT.encode("utf-16"), "not UTF-8"),
        ("#" * 300_000, "over 250,000 characters"),
        (SEAT.replace("description", "descripton"), "kinds.seat.descripton: .*'description'"),
        (SEAT.replace("values", "Values"), "kinds.seat.Values: .*Did you mean 'values'"),
        (SEAT.replace("kinds", "kind"), "kind: .*Did you mean 'kinds'"),
        (SEAT + "colour = 1", "kinds.seat.colour: .*The keys here are description, values"),
        (SEAT + "expiry_minutes = 5", "kinds.seat.expiry_minutes: .*top of the file"),
        (SEAT + 'says = "a {}"', r"kinds.seat.says: .*under \[kinds.KEY.wording.LANG\]"),
        (SEAT + 'en.says = "a {}"', r"kinds.seat.en: .*under \[kinds.KEY.wording.LANG\]"),
        (SEAT + 'wording.says = "a {}"', r"kinds.seat.wording.says: .*\[kinds.KEY.wording.LANG\]"),
        (SEAT + 'wording.en.phrases = ["a {}"]', "wording.en.phrases: .*Did you mean 'phrasings'"),
        (SEAT + 'wording.EN.says = "a {}"', "kinds.seat.wording: .*Did you mean 'en'"),
        (SEAT + 'wording.en.says = "a good seat"', "says: .*one {} for the value"),
        (SEAT + 'wording.en.says = "the {value} seat"', "says: .*one {} for the value"),
        (SEAT + 'wording.en.phrasings = ["{}"]', "phrasings: .*needs some words"),
        (SEAT + 'wording.en.cues.isle = ["corridor"]', "cues: .*Did you mean 'aisle'"),
        (SEAT + 'wording.en.cues.aisle = "corridor"', "cues.aisle: it must be a list"),
        (SEAT + 'wording.en.cues.aisle = ["Window"]', "kinds.seat: .*both called 'Window'"),
        (SEAT + 'many = "no"', "kinds.seat.many: it must be true or false"),
        (SEAT.replace('"aisle"', "2"), "kinds.seat.values: each entry must be text"),
        (SEAT.replace('["window", "aisle"]', '"window"'), "values: it must be a list"),
        (SEAT.replace('"window", "aisle"', ""), "values: the list is empty"),
        (SEAT.replace("aisle", "window"), "values: .*both called 'window'"),
        (SEAT.replace("aisle", "<b>"), "values: .*plain words"),
        (SEAT.replace("aisle", "diabetic"), "values: 'diabetic' touches a sensitive subject"),
        (SEAT.replace("kinds.seat", "kinds.religion"), "kinds.religion: .*sensitive subject"),
        (SEAT.replace("kinds.seat", "kinds.Seat"), "kinds.Seat: a key is .*small letters"),
        (SEAT.replace("kinds.seat", "kinds.plan"), "kinds.plan: a built-in kind has this key"),
        ("[kinds.seat]", "kinds.seat.description: it is missing"),
        ('[[kinds]]\nkey = "seat"', "kinds: it must be a table"),
        ('built_in = ["favourite_topic"]', "built_in: .*Did you mean 'favorite_topic'"),
        ("built_in = []", "built_in: .*nothing could be kept"),
        ("expiry_minutes = 0", "expiry_minutes: it must be from 0.5 to 1440"),
        ("expiry_minutes = inf", "expiry_minutes: it must be from 0.5 to 1440"),
        ("expiry_minutes = nan", "expiry_minutes: it must be from 0.5 to 1440"),
        ("expiry_minutes = true", "expiry_minutes: it must be a number"),
        ("expiry_minutes = 00:10:00", "expiry_minutes: it must be a number"),
        ("retention.event_days = 90", "retention.event_days: .*only be shortened"),
        ("retention.plan_days = 1.5", "retention.plan_days: it must be a whole number"),
        ("budget.at_a_goodbye = -1", "budget.at_a_goodbye: it must be from 0 to 5"),
        ("budget.at_goodbye = 1", "budget.at_goodbye: .*Did you mean 'at_a_goodbye'"),
        ('phrases.en.accept = ["yes"]', "phrases.en.accept: 'yes' is a bare yes"),
        ('phrases.accept = ["keep this choice"]', r"phrases.accept: .*under \[phrases.LANG\]"),
        ('phrases.fr.accept = ["garde ce choix"]', "phrases: 'fr' is not one of en, ja"),
    ],
    ids=lambda each: each[-40:] if isinstance(each, str) else "bytes",
)
def test_a_bad_file_is_told_where_and_why(load, content, message):
    with pytest.raises(PolicyError, match=rf"policy\.toml: .*{message}"):
        load(content)


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(PolicyError, match=r"nowhere\.toml: it can't be read"):
        Policy.load(tmp_path / "nowhere.toml")
