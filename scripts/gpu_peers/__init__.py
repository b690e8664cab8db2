"""The GPU table of scripts/peers.

`rows` says what is compared, and `targets` what is asked of each row. `table` has `viewer` time the built-ins, and has
`workers` time the peers in other processes. Each library's peers are in a module whose name ends in `_peers`.
"""
