"""What a core's ROMs imply, to compare with the hardware."""


def cycles(image):
    """The cycles of all the calls of a run."""
    total = head = 0
    for call in image.calls[: image.reset]:
        if call.opens:
            head, start = total, call.start
        total += len(image.routine(call))
        if call.closes:
            total += (total - head) * (start - call.stop)
    return total
