"""The `blackjack` command, with one folder for each job."""
