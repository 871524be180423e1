"""The team's door onto the engine: MCP tools, the gateway, the remote judge and the review page."""
