"""The emulated board: the real firmware in Unicorn, behind a pyserial URL handler.

Unicorn's core is under the GPL, so nothing imports it until a sim is opened.
"""
