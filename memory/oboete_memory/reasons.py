"""Why something typed or imported is not kept, in words."""

from oboete_memory.kinds import KINDS, MAX_EVIDENCE, MAX_VALUE

_EXPLANATIONS = {
    "sensitive": "it touches a sensitive subject, which is never kept",
    "unknown_key": f"its key is not one of {', '.join(KINDS)}",
    "value_not_allowed": f"its value is empty, over {MAX_VALUE} characters, or wrong for its key",
    "evidence_too_long": f"its evidence is over {MAX_EVIDENCE} characters",
    "evidence_not_in_transcript": "its evidence is empty",
    "value_not_in_evidence": "its value does not occur in its evidence",
    "not_a_topic": "its value reads as markup or an instruction",
    "date_unclear": "it is a plan, and names no clear day to come",
    "already_saved": "already saved",
    "contradicts_saved": "it contradicts what is saved",
    "past": "its day was over a week ago",
}


def explained(reason: str) -> str:
    return _EXPLANATIONS.get(reason, reason)
