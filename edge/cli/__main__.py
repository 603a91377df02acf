"""python -m edge.cli, for an installation that may have been moved since its scripts were written."""

from edge.cli.main import main

main(prog_name="overflight")
