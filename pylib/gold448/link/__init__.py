"""The host's end of the wire protocol: frames, messages and ports. Knows no cryptography."""
