"""The columns of a table of windows that are not measurements."""

PATIENT, LABEL = "patient", "label"
RECORDING, CHANNEL, START, REASON = "recording_file", "recording_channel", "window_start_s", "no_values_reason"
BEATS_FOUND, BEATS_AVERAGED = "beats_found", "beats_averaged"
# These say where a row came from. A model could read the label off them: anaesthesia comes later than waking.
BOOKKEEPING = (RECORDING, CHANNEL, START, BEATS_FOUND, BEATS_AVERAGED, REASON)
