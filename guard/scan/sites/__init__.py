"""Which calls are sites, and their verdicts. `finder.py` is the way in, and `verdicts.py` alone decides."""
