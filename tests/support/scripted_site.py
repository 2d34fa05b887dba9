"""The real server and a real memory file, around an agent that does what the test tells it."""

from contextlib import AsyncExitStack, asynccontextmanager
from datetime import UTC, datetime, timedelta

from yarl import URL

from audio.pcm import SPEAKING_FRAME, frames_of, silence
from oboete_memory.extract.extractor import Extraction, Item
from oboete_memory.policy import DEFAULT
from oboete_memory.preferences import OWNER
from oboete_memory.service import Memory
from tests.support.echo_service import tone, until
from web.config import ServerConfig
from web.http.server import serve
from web.protocol.call import Backend, Hold, Readiness, Say, Status
from web.protocol.events import CallStarted, Transcript


class ScriptedCall:
    settled = True

    def __init__(self, caller, send):
        self.caller, self.send = caller, send
        self.peaks = []  # of each frame heard
        self.messages = []
        self.over = False
        self.takes_typed_text = True
        self._sound = iter(())

    def hum(self, seconds):
        self._sound = iter(frames_of(tone(seconds), SPEAKING_FRAME))

    def hear(self, frame):
        self.peaks.append(float(abs(frame).max()))

    def speak(self):
        return next(self._sound, silence(SPEAKING_FRAME))

    def receive(self, message):
        self.messages.append(message)
        if isinstance(message, Say) and self.takes_typed_text:
            self.take(message)

    @property
    def typed(self):
        return [message for message in self.messages if isinstance(message, Say)]

    @property
    def holds(self):
        return [message.held for message in self.messages if isinstance(message, Hold)]

    def take(self, say):
        self.send(
            Transcript(
                event="transcript_final",
                turn_id=f"typed-{say.id}",
                text=say.text,
                message_id=say.id,
            )
        )


class ScriptedService:
    def __init__(self):
        self.calls, self.prepared = [], []
        self.readiness = {"en": Readiness(state="ready"), "ja": Readiness(state="ready")}
        self.chat_model = Readiness(state="ready")
        self.chat = Backend(kind="embedded", model="Small-Model")
        self.extractor = Backend(kind="embedded", model="rules")
        self.resumes = True

    def status(self, lang):
        return Status(
            lang=lang,
            name="Oboete",
            readiness=self.readiness[lang],
            chat_model=self.chat_model,
            chat=self.chat,
            extractor=self.extractor,
        )

    async def prepare(self, lang):
        self.prepared.append(lang)

    @asynccontextmanager
    async def connect(self, caller, send):
        call = ScriptedCall(caller, send)
        self.calls.append(call)
        resumed = self.resumes and caller.conversation_id is not None
        conversation_id = caller.conversation_id if resumed else f"c{len(self.calls)}"
        send(CallStarted(conversation_id=conversation_id, resumed=resumed))
        try:
            yield call
        finally:
            call.over = True

    def dismiss(self, user_id):
        """A scripted agent keeps no conversation to dismiss."""


class Site:
    def __init__(self):
        self.service = ScriptedService()
        self.time_skipped = timedelta()
        self.url = self.memory = self._item = None
        self._server = AsyncExitStack()
        self._tokens = {}

    def now(self):
        return datetime.now(UTC) + self.time_skipped

    async def extract(self, turn):
        return Extraction(items=[self._item])

    async def start(self, **settings):
        """Start the server, or start it again on the same port with these settings."""
        await self.stop()
        config = ServerConfig(port=URL(self.url).port if self.url else 0, **settings)
        server = serve(config, self.service, self.memory)
        self.url = await self._server.enter_async_context(server)

    async def stop(self):
        await self._server.aclose()

    async def token(self, user=OWNER):
        if user not in self._tokens:
            self._tokens[user] = await self.memory.accounts.add_user(user)
        return self._tokens[user]

    async def link(self, user=OWNER):
        return f"{self.url}/#token={await self.token(user)}"

    async def sign_in(self, context, user=OWNER):
        """Give a browser profile this user's cookie, without any of its pages knowing."""
        body = {"token": await self.token(user)}
        assert (await context.request.post(f"{self.url}/api/session", data=body)).ok

    async def call(self, number=1):
        await until(lambda: len(self.service.calls) >= number, seconds=20)
        return self.service.calls[number - 1]

    async def propose(self, evidence, value, key="favorite_topic", user=OWNER):
        self._item = Item(key=key, value=value, evidence=evidence, sensitive=False)
        outcome = await self.memory.propose(user, "turn", evidence, "en")
        return outcome.proposed[0].candidate_id

    async def save(self, evidence, value, key="favorite_topic", user=OWNER):
        await self.memory.accept(user, await self.propose(evidence, value, key, user))

    async def saved(self, user=OWNER):
        return [preference.value for preference in (await self.memory.snapshot(user)).saved]


@asynccontextmanager
async def scripted_site(db, policy=DEFAULT):
    site = Site()
    async with Memory.open(db, site, clock=site.now, policy=policy) as site.memory:
        await site.start()
        try:
            yield site
        finally:
            await site.stop()
