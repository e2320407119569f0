"""The options of `medsel effect` that give a result again."""

from medsel_core.methods.effectiveness import Effect, EffectSettings
from medsel_core.settings import declared, typed


def command_options(result: Effect) -> list[str]:
    """The design and settings, not yet quoted for a shell."""
    options = []
    for name, value in vars(result.design).items():
        if name == "pairs":
            options += [part for pair in value for part in ("--pair", *pair)]
        elif name == "visits" and value:
            options += ["--visits", typed(value)]
        elif value is True:
            options.append(f"--{name}")
        elif value:
            flag = "covariate" if name == "covariates" else name
            options += _repeated(flag, value if isinstance(value, tuple) else (value,))
    for name, setting in declared(EffectSettings).items():
        value = getattr(result.settings, name)
        if setting.is_list:
            options += _repeated(name, value)
        elif value != setting.default:
            options += [f"--{name}"] if value is True else ["--set", f"{name}={value}"]
    return options


def _repeated(name: str, values: tuple[str, ...]) -> list[str]:
    return [part for value in values for part in (f"--{name.replace('_', '-')}", value)]
