"""The models behind a language, found by name or path, and loaded once for the process."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path

from agent.chat.backends import Backends
from agent.chat.model import ChatModel
from agent.chat.persona import Persona, load_persona
from agent.conversation.loader import TextLoader, UnknownModel
from agent.models.library import Progress
from agent.settings import Settings
from agent.voice.mishearing import lookalikes
from audio.lang import LANGUAGES, OPEN_JTALK
from audio.pcm import HEARING_FRAME, HEARING_RATE, SPEAKING_RATE, Pcm, resample, silence
from audio.stt.reader import Recognisers
from audio.stt.whisper import WhisperRecogniser
from audio.tts.streaming import StreamingPiperVoice
from audio.tts.voices import OpenJTalkVoice, PiperVoice, RehearsedVoice, Voice
from audio.vad import silero_session
from audio.worker import Worker
from oboete_memory.consent.wording import fixed_parts
from oboete_memory.lang import Lang

_QUICK_WHISPERS = ("tiny", "base")  # These write their own captions. The first does it for others.


@dataclass(frozen=True)
class Engines:
    recognisers: Recognisers
    voice: Voice
    chat: ChatModel
    persona: Persona


class EngineLoader(TextLoader):
    """Builds engines, sharing the models that languages have in common. Its methods block."""

    def __init__(self, settings: Settings, worker: Worker) -> None:
        super().__init__(settings, worker)
        self._recognisers: dict[str, WhisperRecogniser] = {}
        self._speech: dict[Lang, tuple[Recognisers, Voice]] = {}

    def fetch(self, lang: Lang, backends: Backends, progress: Progress) -> list[str]:
        """Install whatever the language needs, and return the names."""
        names = self.needs(lang, backends)
        for name in names:
            self.library.path(name, progress)
        return names

    def missing(self, lang: Lang, backends: Backends) -> list[str]:
        return [name for name in self.needs(lang, backends) if not self.library.has(name)]

    def needs(self, lang: Lang, backends: Backends) -> list[str]:
        """The library's models without which there is no call. The chat model is not one."""
        self.check_chat_model(backends, lang)
        wanted = [
            self._whisper_source(self._partials_name(lang)),
            self._whisper_source(self._whisper_name(lang)),
            self._voice_source(self._voice_name(lang)),
        ]
        return [name for name in dict.fromkeys(wanted) if isinstance(name, str)]

    def load_speech(self, lang: Lang) -> None:
        """Load and warm the models, so that the first turn is as quick as any other."""
        if lang not in self._speech:
            self._speech[lang] = self._warm_speech(lang)

    def build(self, lang: Lang, backends: Backends) -> Engines:
        self.load_speech(lang)
        persona = load_persona(self._settings.persona, lang)
        self.load_chat_model(lang, backends)
        return Engines(*self._speech[lang], backends.chat(lang, self._embedder), persona)

    def recognisers(self, lang: Lang, progress: Progress = lambda *_: None) -> Recognisers:
        """Enough to hear recordings, which need no cheaper model for partials."""
        final = self._recogniser(self._whisper_name(lang), progress)
        policy = self._settings.policy
        return Recognisers(final, final, self._worker, lambda text: lookalikes(text, lang, policy))

    def speak_as_caller(
        self, lines: list[str], lang: Lang, progress: Progress = lambda *_: None
    ) -> dict[str, Pcm]:
        """Each line as a microphone would give it."""
        if not lines:
            return {}
        voice = self._voice(LANGUAGES[lang].caller_voice, progress, steady=True)
        return {
            line: resample(voice.synthesise(line), SPEAKING_RATE, HEARING_RATE) for line in lines
        }

    def _voice(
        self, name: str, progress: Progress = lambda *_: None, steady: bool = False
    ) -> Voice:
        source = self._voice_source(name)
        if source is None:
            return OpenJTalkVoice()
        file = source
        if isinstance(source, str):
            file = self.library.path(source, progress) / f"{source}.onnx"
        with self._loading(source):
            if steady or isinstance(source, Path):
                return PiperVoice(Path(file), self._threads, steady)
            return StreamingPiperVoice(Path(file), self._threads)

    def _warm_speech(self, lang: Lang) -> tuple[Recognisers, Voice]:
        def warm_voice() -> Voice:
            voice = self._voice(self._voice_name(lang))
            if not isinstance(voice, StreamingPiperVoice):  # which has spoken, to set its level
                voice.synthesise(parts[0])
            return RehearsedVoice(voice, parts)

        parts = fixed_parts(lang, self._settings.policy)
        with ThreadPoolExecutor(1) as beside:
            voice = beside.submit(warm_voice)
            partial = self._recogniser(self._partials_name(lang))
            recognisers = replace(self.recognisers(lang), partial=partial)
            for recogniser in {recognisers.final, partial}:
                recogniser.transcribe(silence(HEARING_FRAME), lang, "", lambda: True, lambda _: {})
            silero_session()
        return recognisers, voice.result()

    def _recogniser(self, name: str, progress: Progress = lambda *_: None) -> WhisperRecogniser:
        if name not in self._recognisers:
            source = self._whisper_source(name)
            folder = self.library.path(source, progress) if isinstance(source, str) else source
            with self._loading(source):
                self._recognisers[name] = WhisperRecogniser(
                    folder, self._threads, self._settings.device
                )
        return self._recognisers[name]

    def _whisper_name(self, lang: Lang) -> str:
        return self._settings.stt_model or LANGUAGES[lang].whisper

    def _partials_name(self, lang: Lang) -> str:
        name = self._whisper_name(lang)
        return name if name.lower() in _QUICK_WHISPERS else _QUICK_WHISPERS[0]

    def _voice_name(self, lang: Lang) -> str:
        # A voice speaks one language, so `--voice` does not follow a call into another.
        chosen = self._settings.voice if lang == self._settings.lang else None
        return chosen or load_persona(self._settings.persona, lang).voice or LANGUAGES[lang].voice

    def _whisper_source(self, name: str) -> str | Path:
        """A model of the library, or a folder of the user's."""
        known = [model.removeprefix("whisper-") for model in self.library.names("whisper")]
        if name.lower() in known:
            return f"whisper-{name.lower()}"
        if (Path(name).expanduser() / "model.bin").is_file():
            return Path(name).expanduser()
        raise UnknownModel(
            f"--stt-model {name} is not one of {', '.join(known)}, "
            "nor a folder with a CTranslate2 Whisper model."
        )

    def _voice_source(self, name: str) -> str | Path | None:
        """A voice of the library, a file of the user's, or None for Open JTalk."""
        known = self.library.names("piper")
        if name.lower() == OPEN_JTALK:
            return None
        if match := next((voice for voice in known if voice.lower() == name.lower()), None):
            return match
        if Path(name).expanduser().is_file():
            return Path(name).expanduser()
        raise UnknownModel(
            f"The voice {name} is not one of {', '.join([*known, OPEN_JTALK])}, "
            "nor the path of a Piper .onnx file."
        )
