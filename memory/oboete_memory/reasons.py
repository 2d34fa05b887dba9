"""Why something typed or imported is not kept, in words."""

from oboete_memory.kinds import MAX_EVIDENCE, MAX_VALUE
from oboete_memory.policy import DEFAULT, Policy

_EXPLANATIONS = {
    "sensitive": "it touches a sensitive subject, which is never kept",
    "switched_off": "the policy has switched its kind off",
    "value_not_allowed": f"its value is empty, over {MAX_VALUE} characters, or wrong for its key",
    "evidence_too_long": f"its evidence is over {MAX_EVIDENCE} characters",
    "evidence_not_in_transcript": "its evidence is empty",
    "value_not_in_evidence": "its value does not occur in its evidence",
    "not_a_topic": "its value reads as markup or an instruction",
    "date_unclear": "it is a plan, and names no clear day to come",
    "already_saved": "already saved",
    "contradicts_saved": "it contradicts what is saved",
    "past": "its day is too long past",
}


def explained(reason: str, policy: Policy = DEFAULT) -> str:
    if reason == "unknown_key":
        keys = ", ".join(policy.in_use)
        return f"its key is not one of {keys}, and another kind needs the policy that has it"
    return _EXPLANATIONS.get(reason, reason)
