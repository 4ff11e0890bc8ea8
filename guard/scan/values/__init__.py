"""What a name or an expression may hold. `evaluator.py` is the way in, and `model.py` has the answers."""
