"""How large input may be. docs/input.md states these."""

MIB = 2**20
MAX_RECORD_BYTES = 8 * MIB  # after decompression
MAX_SKIPPED_CHARS = 128 * MIB  # a record that goes on even longer ends its file, which may be a compression bomb
MAX_NESTING = 64
MAX_ID_CHARS = 300  # two of them, at four bytes a character, still fit a Postgres index entry
MAX_FEED_BYTES = 32 * MIB
MAX_FEEDS = 2000
TOO_LONG = f"longer than the limit of {MAX_RECORD_BYTES // MIB} MiB"
