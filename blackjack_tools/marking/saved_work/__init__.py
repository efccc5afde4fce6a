"""What a student does with a saved notebook: `hand_in`, `blackjack check` and `blackjack script`."""
