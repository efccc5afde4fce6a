"""`blackjack term`, which changes no marks. Read overview.py first: it calls the other files in order."""
