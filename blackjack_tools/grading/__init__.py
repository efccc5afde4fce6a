"""`blackjack grade`. Read run.py first: it calls the other files in the order of the evening."""
