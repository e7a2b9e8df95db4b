#!/bin/sh
# A tour of gold448 on the emulated Cortex-M4, in a temporary folder. `make demo` runs it.
set -eu

folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
cd "$folder"

say() { printf '\n# %s\n' "$*"; }
run() {
    printf '$ %s\n' "$*"
    "$@"
}

say "The device is the real STM32F407 firmware, in an emulator. The host cross-checks its results."
run gold448 device info --device sim

say "Make a signing key, sign a file and verify it."
echo "Release 1.0" >notes.txt
run gold448 keygen --device sim -o signer.pem
run gold448 pubkey --device sim signer.pem
run gold448 sign --device sim -k signer.pem notes.txt
run gold448 verify --device sim -k signer.pem.pub notes.txt

say "Change the file, and verification fails with exit status 1."
echo "Release 6.6" >notes.txt
status=0
run gold448 verify --device sim -k signer.pem.pub notes.txt || status=$?
test "$status" -eq 1

say "Agree a secret: Alice computes on the device, and Bob on the host."
run gold448 keygen --device sim --type x448 -o alice.pem
run gold448 keygen --type x448 -o bob.pem
run gold448 derive --device sim -k alice.pem --peer bob.pem.pub -o alice.secret
run gold448 derive -k bob.pem --peer alice.pem.pub -o bob.secret
run cmp alice.secret bob.secret

say "The same with X25519."
run gold448 keygen --type x25519 -o carol.pem
run gold448 keygen --type x25519 -o dave.pem
run gold448 derive --device sim -k carol.pem --peer dave.pem.pub -o carol.secret
run gold448 derive -k dave.pem --peer carol.pem.pub -o dave.secret
run cmp carol.secret dave.secret

say "Each pair holds the same secret. To go on: . .venv/bin/activate && gold448 --help"
