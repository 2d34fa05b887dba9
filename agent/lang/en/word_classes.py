"""English words, sorted by what they lead a listener to expect."""

from agent.lang.matching import words


def _inflected(stems: str) -> frozenset[str]:
    """Regular forms of the verbs, along with misspellings that nobody will say."""
    return frozenset(
        form
        for stem in stems.split()
        for root in (stem, stem.removesuffix("e"), stem + stem[-1], stem.removesuffix("y") + "i")
        for form in (stem, f"{stem}s", f"{root}es", f"{root}ed", f"{root}ing")
    )


FILLERS = words("um umm uh uhh uhm er erm em ehm eh")
OPENERS = FILLERS | words(
    "and but so well oh okay ok yeah yes no now then also actually honestly anyway hey hmm ah"
)
ANSWERS = words("yes yeah yep no nope sure course certainly definitely really indeed too")

CONJUNCTIONS = words(
    """and but or nor whether than cause cuz plus except if when whenever although because unless
    until whereas"""
)
DETERMINERS = words("a an the my your our their its every")
# These can also stand alone: "I like that".
PRONOUN_DETERMINERS = words("this that these those his her some any another one each many most")
SUBJECTS = words("i he she we they")
PRONOUNS = SUBJECTS | words("you it there")
QUESTION_WORDS = words("what who whom which where when why how whose whatever")
FRONTED = words("what who whom which where whatever how than")
HALF_PHRASES = words("which whose some any another each so just especially however")
PREPOSITIONS = words(
    """about across against along among around as at behind beside between by despite during for
    from in including into like near of on onto per regarding through till to toward towards under
    upon versus via with within without after"""
)
# Verbs that make a whole with "on", "in", "by", "around" and so on.
PHRASAL_VERBS = words("come came go hold hang carry move moving log sign stop drop fit give")
BEFORE_STRANDED_TO = words("listen listening talk talking speak speaking forward up been go belong")
PARTICLES = words("on in by around along through across behind")

BE = words("am is are was were be been being isn't aren't wasn't weren't")
AUXILIARIES = BE | words(
    """have has had do does did can could will would shall should may might must cannot can't
    couldn't won't wouldn't shouldn't don't doesn't didn't haven't hasn't hadn't"""
)
# Adverbs that come before what they modify, wherever they stand.
DEGREE = words("very quite such rather fairly extremely super kinda sorta gonna wanna gotta")
ADVERBS = words(
    """not really just also always never usually often sometimes still even only ever already
    actually probably definitely finally basically honestly mostly almost totally completely
    absolutely recently currently normally generally simply especially maybe so pretty all both"""
)
# Said alone, these only set the scene.
SCENE_SETTERS = words(
    """yesterday today tomorrow tonight lately recently last next every sometimes usually on in at
    during for with as back ever even speaking apart according"""
)
LEAD_INS = words(
    "so well actually honestly basically anyway also then however personally apparently besides"
)

ADJECTIVES = words(
    """good bad great nice big small little large huge tiny new old young long short high low best
    worst better worse favorite favourite first second third last next other same different whole
    entire main only few several real important interesting amazing beautiful lovely wonderful funny
    weird strange cool hot cold warm easy hard difficult simple quick quiet busy cheap expensive
    special certain local recent early late older younger bigger biggest most more own red blue
    green black white yellow brown cute fun terrible awful delicious famous popular fresh perfect
    typical usual previous particular crazy happy sad tough rough strong healthy"""
)
ADJECTIVE_ENDINGS = ("ous", "ful", "less", "est", "able", "ible", "ish", "ical", "onal", "ly")
ADJECTIVES_AS_NOUNS = frozenset(
    (
        *(("the", word) for word in ("best", "worst", "same", "most", "rest", "forest", "table")),
        *(("a", word) for word in ("little", "few", "cold", "rest", "test", "fish", "family")),
        *(("my", word) for word in ("best", "own", "family")),
    )
)

# Verbs that seldom end a sentence, since an object or a complement is due.
TRANSITIVE = _inflected(
    """like love enjoy prefer hate want need make take get give bring buy find put use tell say ask
    visit watch see meet keep feel become seem think wonder guess suppose hope wish believe realize
    realise notice decide plan consider try start name call mention include involve recommend
    suggest describe discuss pick choose spend send wear build create order finish miss remind mean
    let have go learn play fix catch carry hold add check own expect discover receive remember
    imagine explain share avoid figure look sound hear borrow invite adopt listen rely belong
    contain require cause allow prepare bake grab suspect assume adore dislike collect"""
) | words(
    """made took taken got gotten gave given brought bought found told said saw seen met kept felt
    became thought chose spent sent wore built meant went caught held heard ate"""
)
# Some of those may end a sentence after all: "I'd like to try", "it's time to go".
OPTIONALLY_TRANSITIVE = words("go start imagine playing learning asking sharing listening")
# "Tell me" still lacks what is to be told.
DITRANSITIVE = _inflected("tell give show ask remind make let send teach bring") | words(
    "told gave made sent taught brought"
)
VERBS = (
    AUXILIARIES
    | TRANSITIVE
    | _inflected(
        """know forget live work come run eat drink sleep read write speak talk sit stand walk help
        hurt open close stop end change win lose cost taste smell rock suck matter happen move stay
        leave drive sing cook teach grow fall break pay rise bark rain show agree depend"""
    )
    | words(
        """knew came ran drank slept wrote spoke sat stood won lost left drove sang taught grew fell
    broke paid rose shook began flew threw woke forgot sold hit quit cut set beat blew"""
    )
)

BACKCHANNELS = words(
    """yeah yea ye yay ya yah yep yup yes right alright okay ok k kay sure true totally exactly
    indeed absolutely definitely cool nice great good fine neat awesome amazing interesting wow whoa
    woah really gotcha gosh oh ah aw uh um er m hm mhm nhm hum aha uhuh ahuh ha hah he heh ho hu o
    lol laugh laughs laughter laughing chuckles giggles sighs"""
) | frozenset(
    (
        *("uh huh", "ah huh", "a huh", "a ha", "i see", "i know", "got it", "all right", "go on"),
        *("of course", "for sure", "makes sense", "that makes sense", "fair enough", "oh my"),
        *("oh my god", "oh dear", "that's right", "that's true", "that's nice", "that's cool"),
        *("that's great", "that's good", "that's funny", "that's interesting", "sounds good"),
    )
)
