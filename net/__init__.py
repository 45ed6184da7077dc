"""Everything between two players: the protocol, the server, its storage and the client."""
