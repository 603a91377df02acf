"""The `overflight` command: one thin file per subcommand."""
