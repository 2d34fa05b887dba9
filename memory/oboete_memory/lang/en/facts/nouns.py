"""The people, animals and jobs that facts are about, as patterns."""

import re


def either(words: str) -> str:
    return f"(?:{'|'.join(words.split())})"


ONLY_ONE = either("wife husband spouse partner fianc[eé]e? [a-z]{3,4}friend mother father boss")

COMPANION = either(
    f"""{ONLY_ONE} mum mom dad (?:step|grand|god)?(?:son|daughter|mother|father|mum|mom|dad|child)
    sister brother twin sibling aunt auntie uncle cousin niece nephew grandma grandpa gran granny
    grandad nan nana baby kid boy girl eldest oldest youngest friend roommate flatmate neighbou?r
    law dog puppy pup cat kitten rabbit bunny hamster gerbil pig rat mouse ferret horse pony goat
    bird parrot budgie cockatiel fish goldfish turtle tortoise snake lizard gecko dragon beagle
    labrador lab retriever terrier spaniel poodle pug collie husky dachshund corgi greyhound
    chihuahua bulldog shepherd chinchilla hedgehog canary hen chicken duck cow donkey"""
)

# "I'm a nurse" tells of a job, and "I'm a runner" does not.
JOB = re.compile(
    either(
        r"""\w+ologist \w*therapist accountant actor actress analyst architect assistant attendant
        attorney baker banker barber barista bartender builder butcher carer carpenter cashier chef
        chemist cleaner clerk consultant contractor cook dentist designer developer director doctor
        driver editor electrician engineer farmer firefighter fisherman florist guard hairdresser
        hygienist instructor janitor joiner journalist judge lawyer lecturer librarian lifeguard
        locksmith manager mechanic midwife nanny nurse officer operator optician paramedic
        pharmacist physician physicist pilot plumber policeman postman professor programmer ranger
        realtor receptionist reporter researcher roofer salesman scientist secretary soldier
        solicitor surgeon tailor teacher technician translator vet veterinarian waiter waitress
        welder worker retired unemployed"""
    )
)
