"""The answer that is printed: the program's account of the results, the model's words where they may stand, or both."""
