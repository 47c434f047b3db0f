"""The sizes past which input is refused. All are far above any real schema."""

FILE_BYTES = 8 << 20
FILES = 1_000
NESTING = 64
"""Types inside types, as written or once aliases of generics are expanded."""
ARMS = 10_000
"""What one intersection or template literal may expand to."""
GENERIC_DEPTH = 32
"""Generics that instantiate generics."""
INSTANCES = 20_000
"""Types that generics and intersections create, in all."""
FIELDS = 1_000_000
"""Fields in all, counting inherited ones in each heir."""
REPEATED_PARTS = 50_000
"""What one type may grow by when every alias in it is written out."""
