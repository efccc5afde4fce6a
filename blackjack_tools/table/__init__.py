"""The shared table: its server, its page, and the client that plays a strategy."""
