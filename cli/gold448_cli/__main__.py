from gold448_cli.main import main

main(prog_name="gold448")
