"""Figures of a recording."""

import numpy as np
import plotly.graph_objects as go

from medsel_core.signals.ecg import TIMES_MS
from medsel_core.signals.eeg import FREQUENCIES
from medsel_core.signals.pwave import above_baseline
from medsel_core.signals.window import Window
from medsel_core.views.theme import APPARENT, SERIES, add_band, add_line, new_figure

_WAVE = SERIES[4]
_MOST_COLUMNS = 600


def p_wave_figure(minute: Window) -> go.Figure:
    """The averaged beat, at the scale of its P wave: the QRS complex runs off the chart."""
    assert minute.curve is not None
    onset, peak, end = minute.marks or (100, 0, len(TIMES_MS) - 200)
    beat = minute.curve - minute.curve[onset]
    low, high = beat[onset:end].min(), beat[onset:end].max()
    room = max(0.5 * (high - low), 0.05)
    figure = new_figure("Time from the QRS complex (ms)", "Voltage (mV)", 360, yaxis_range=[low - room, high + room])
    add_line(figure, TIMES_MS, beat, "Averaged beat", APPARENT, showlegend=True)
    if minute.marks:
        wave, marks = slice(onset, end + 1), [onset, peak, end]
        add_band(figure, TIMES_MS[wave], beat[wave] - above_baseline(beat, onset, end), beat[wave], "P wave", _WAVE)
        figure.add_scatter(
            x=TIMES_MS[marks],
            y=beat[marks],
            mode="markers+text",
            text=["Onset", "Peak", "End"],
            textposition=["top left", "top center" if beat[peak] > 0 else "bottom center", "top right"],
            marker={"color": _WAVE, "size": 10},
            showlegend=False,
            hoverinfo="x+y",
        )
    return figure


def spectrogram_figure(epochs: list[Window], seconds: int) -> go.Figure:
    """Epochs without values are gaps. Neighbours in a long recording are averaged, so that the page stays light."""
    together = -(-len(epochs) // _MOST_COLUMNS)
    power = np.full((-(-len(epochs) // together), len(FREQUENCIES)), np.nan, np.float32)
    for column in range(len(power)):
        spectra = [each.curve for each in epochs[column * together : (column + 1) * together] if not each.reason]
        if spectra:
            power[column] = np.mean(np.array(spectra), axis=0)
    unit, length = ("s", 1) if len(epochs) * seconds <= 600 else ("min", 60)
    decibels = 10 * np.log10(np.maximum(power.T, 1e-3))
    figure = new_figure(f"Time ({unit})", "Frequency (Hz)", 360, yaxis_showgrid=False)
    return figure.add_heatmap(
        x=np.arange(len(power) + 1) * together * seconds / length,
        y=FREQUENCIES,
        z=decibels,
        colorscale="Viridis",
        colorbar={"title": {"text": "Power (dB re 1 µV²/Hz)", "side": "right"}},
        hovertemplate="%{y:.1f} Hz: %{z:.0f} dB<extra></extra>",
        hoverongaps=False,
    )
