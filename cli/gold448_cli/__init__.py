"""The gold448 command line: parse, call the library, print."""
