"""ROC, intervals, diagnostic tables and calibration."""
