"""One command to a module, each under the name `command`."""
