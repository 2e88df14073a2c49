"""The Model Context Protocol server. It needs the extra `mcp`."""
