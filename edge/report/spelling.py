"""Quantities as a person reads them."""


def length(metres: float | None, signed: bool = False) -> str:
    if metres is None:
        return "\N{EN DASH}"
    sign, size = "+" if signed else "", abs(metres)
    if size < 0.9995:
        text = f"{round(100 * metres, 1) + 0:{sign}.1f} cm"
    else:
        text = f"{metres:{sign},.{2 if size < 10 else 1 if size < 100 else 0}f} m"
    return text.replace("-", "\N{MINUS SIGN}").replace(" ", "\N{NO-BREAK SPACE}")


def round_length(metres: float) -> str:
    return f"{metres / 1000:g} km" if metres >= 1000 else f"{metres:g} m" if metres >= 1 else f"{100 * metres:g} cm"


def area(square_metres: float) -> str:
    return f"{square_metres / 1e4:,.2f} ha" if square_metres >= 1e4 else f"{square_metres:,.0f} m²"


def share(fraction: float) -> str:
    """Neither all nor nothing, unless it is."""
    return "under 1%" if 0 < fraction < 0.01 else "over 99%" if 0.99 < fraction < 1 else f"{fraction:.0%}"


def duration(seconds: float) -> str:
    if seconds < 59.5:
        return f"{seconds:.{1 if seconds < 10 else 0}f} s"
    minutes, rest = divmod(round(seconds), 60)
    return f"{minutes} min {rest} s" if minutes < 60 else f"{minutes // 60} h {minutes % 60} min"


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
