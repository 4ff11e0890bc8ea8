"""Skip what cannot matter, by text alone: files in `survey.py`, and statements in `leads.py` and `narrow.py`.

A filter is given words, and knows nothing of what they mean. Each may keep too much and never too little, so it changes
the time that a scan takes and nothing else. `tests/scan/whole.py` is the same scanner without them.
"""
