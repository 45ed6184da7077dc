"""Several servers on one PostgreSQL. A single server never imports this package.

Every node serves its own clients' sockets and TLS, and relays their lines to the one node that
holds the lease, the *lead*, which runs the same rooms as a single server. When the lead goes,
another takes the lease, loads the rooms, and each node brings its clients over without a reconnect.
"""
