"""Whether a programme worked, with the ratio E of Kutikova and colleagues (CEUR-WS 1638:902-908, 2016)."""

from medsel_core.methods.effectiveness.result import Effect, analyse, effectiveness
from medsel_core.methods.effectiveness.settings import EffectSettings

__all__ = ["Effect", "EffectSettings", "analyse", "effectiveness"]
