"""A loaded key that is damaged in RAM signs nothing, in the plain mode too."""

from support.raw_host import RawHost


def test_a_flipped_bit_in_the_public_half_is_a_fault():
    host = RawHost()
    public = host.ask(id=9, load_signer={"secret": bytes(range(57))}).public_key
    cpu, ram = host.machine.cpu, host.machine.board.ram
    damaged = bytes([public[0] ^ 1]) + public[1:]
    cpu.mem_write(ram.start, bytes(cpu.mem_read(ram.start, len(ram))).replace(public, damaged))
    assert host.tell(sign={"operation": 9, "content": {"message": b"abc"}}) == "FAULT"
