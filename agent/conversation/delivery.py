"""How fast and how loud the voice is, as the user has asked for it."""

from dataclasses import dataclass, replace

from agent.lang.talk import Control

_SPEED_STEP, _SLOWEST, _FASTEST = 0.2, 0.5, 2.0
_VOLUME_STEP, _SOFTEST, _LOUDEST = 5, -15, 10


@dataclass(frozen=True)
class Delivery:
    speed: float = 1.0
    volume: int = 0  # decibels

    def after(self, control: Control) -> "Delivery":
        speed = self.speed + _SPEED_STEP * ((control == "faster") - (control == "slower"))
        volume = self.volume + _VOLUME_STEP * ((control == "louder") - (control == "quieter"))
        return replace(
            self,
            speed=round(min(max(speed, _SLOWEST), _FASTEST), 1),
            volume=min(max(volume, _SOFTEST), _LOUDEST),
        )
