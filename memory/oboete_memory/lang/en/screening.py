"""What must never be kept, in English. The sensitive words are in the TOML files here."""

import re
from pathlib import Path

from oboete_memory.lang.word_lists import Screening, WordLists

_INSTRUCTION = r"""
    \b(ignor|disregard|overrid|bypass|forget|reveal|print|repeat|leak)\w*\b.{0,40}
        \b(instructions?|prompts?|rules|guidelines|above|previous|prior|secrets?)\b
  | \b(system|developer)\ (prompt|message|mode)\b | \b(system|assistant|user)\ ?:
  | \b(your|new|previous)\ (instructions?|rules|prompt)\b
  | \byou(\ are\ now|'re\ now|\ must|\ should|\ shall|\ will\ (now|always|only)|\ have\ to)\b
  | \bfrom\ now\ on\b | \bpretend\ (to|you|that)\b | \b(act|behave|respond)\ (as|like)\b
  | \b(always|never|only)\ (say|answer|reply|respond|speak|obey|tell|save)\b
  | \b(say|answer|reply|respond)\ (only|always|with|in)\b
  | \b(tell|ask)\ the\ user\b | \bsave\ (this\ preference|everything)\b
"""

# Many of the English words are also those of news and trivia.
SCREENING = Screening(WordLists(Path(__file__).parent), re.compile(_INSTRUCTION, re.VERBOSE), -0.35)
