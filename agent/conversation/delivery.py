"""How fast, how loud and how soon the agent speaks, as the user has asked for it."""

from dataclasses import dataclass, replace

from agent.lang.talk import Control

_SPEED_STEP, _SLOWEST, _FASTEST = 0.2, 0.5, 2.0
_VOLUME_STEP, _SOFTEST, _LOUDEST = 5, -15, 10
_PATIENCE_STEP, _MOST_PATIENT = 1.0, 3.0


@dataclass(frozen=True)
class Delivery:
    speed: float = 1.0
    volume: int = 0  # decibels
    patience: float = 0.0  # seconds more for the user to go on in

    def after(self, control: Control) -> "Delivery":
        speed = self.speed + _SPEED_STEP * ((control == "faster") - (control == "slower"))
        volume = self.volume + _VOLUME_STEP * ((control == "louder") - (control == "quieter"))
        patience = self.patience + _PATIENCE_STEP * ((control == "later") - (control == "sooner"))
        return replace(
            self,
            speed=round(min(max(speed, _SLOWEST), _FASTEST), 1),
            volume=min(max(volume, _SOFTEST), _LOUDEST),
            patience=min(max(patience, 0.0), _MOST_PATIENT),
        )
